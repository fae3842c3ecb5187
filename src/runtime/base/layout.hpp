// Where things are in the program's address space. Each thread has a region of its own, so its addresses
// depend on nothing that other threads do, and are the same in both back ends.
#pragma once

#include "runtime/abi.hpp"
#include "runtime/base/system.hpp"
#include "trace/ids.hpp"

namespace heddle::rt::inline base::layout {

inline constexpr Word kilobyte = 1024;
inline constexpr Word megabyte = kilobyte * kilobyte;
inline constexpr Word gigabyte = megabyte * kilobyte;

inline constexpr Word regions = 0x0100'0000'0000;
inline constexpr Word region_size = 4 * gigabyte;
/// The region after the threads' holds what was allocated before the first run.
inline constexpr unsigned startup_region = max_threads;
inline constexpr unsigned region_count = max_threads + 1;

// Within a region. Instrumented frames are larger than plain ones, hence the large stack.
inline constexpr Range stack = {megabyte, 64 * megabyte};
inline constexpr Range signal_stack = {66 * megabyte, 256 * kilobyte};
/// The stack of the real thread, at whose top libc puts the thread-local block.
inline constexpr Range host_stack = {68 * megabyte, 60 * megabyte};
inline constexpr Range locals = {128 * megabyte, 384 * megabyte};
inline constexpr Range small_blocks = {512 * megabyte, 1024 * megabyte};
inline constexpr Range large_blocks = {1536 * megabyte, 2559 * megabyte};

inline constexpr Word line_size = 64;
inline constexpr Word line_index = abi::tag_base + abi::tag_mask + 1;
inline constexpr Word line_index_size = (abi::tag_mask + 1) / line_size * sizeof(std::uint32_t);

/// Each thread maps memory into a part of its own, so that these addresses are as stable as the heap's.
inline constexpr Word mappings = 0x1110'0000'0000;
inline constexpr Word mappings_of_thread = gigabyte;

/// Names for the loaded files' memory, which address randomisation may move: 4 GB for each file.
inline constexpr Word file_names = 0x4800'0000'0000;
/// Footprints of steps that touch no memory of the program's.
inline constexpr Word pseudo_objects = 0x4c00'0000'0000;
/// Each name above, plus this, stands for the order of the accesses to it; see schedule/cells.hpp.
inline constexpr Word ordered_names = Word{1} << 48;
/// The name of a futex's word, plus one of these, stands for its lock or its queue; see sync/futex.cpp.
inline constexpr Word futex_buckets = Word{4} << 47;
inline constexpr Word futex_queues = Word{5} << 47;

constexpr Word region(unsigned number) { return regions + number * region_size; }
constexpr bool in_regions(Word address) { return address - regions < region_count * region_size; }
constexpr unsigned region_of(Word address) { return (address - regions) / region_size; }
constexpr Range within(unsigned number, Range part) { return {region(number) + part.address, part.size}; }
constexpr bool holds(Range range, Word address) { return address - range.address < range.size; }

enum class Pseudo : Word {
  spurious_budget,
  atomic_sections,
  library,
  thread_end,
  cancellation,
  input_graph,
  thread_result,
  targets,
  /// All files and descriptors.
  kernel,
  /// Once watched: the arrivals at a barrier conflict, or the threads of a group are no twins.
  barrier,
  twins,
  /// Which thread runs the exit handlers.
  program_exit,
  /// See kernel/signal_queues.hpp.
  pending_signals,
  expected_signals,
  /// The first is watched once a run forks among threads, and the second is the list of `pthread_atfork`.
  forks,
  /// See kernel/descriptor_steps.hpp.
  descriptors,
  descriptor_link,
  openmp,
  /// Which thread gets a freed block again.
  freed_blocks,
  /// What threads can set and ask about each other, such as their names.
  thread_settings,
  /// By the site of a loop; see schedule/counted_spins.hpp.
  skipped_rounds,
  kept_rounds,
};

inline constexpr Word pseudo_objects_of_a_kind = (Word{1} << 32) / 8;

constexpr bool is_pseudo_object(Word name) { return holds({pseudo_objects, Word{1} << 40}, name); }

constexpr Range pseudo_object(Pseudo kind, Word number = 0) {
  return {pseudo_objects + (static_cast<Word>(kind) << 32) + number * 8, 1};
}

}  // namespace heddle::rt::inline base::layout
