// Every heap block, escaped local and global, and the memory that they are made from.
//
// Heap addresses are never used twice in a run, and a local's only after a long quarantine. So the record
// of a dead object is still there when a dangling pointer reaches it.
#pragma once

#include <array>
#include <span>

#include "runtime/base/layout.hpp"
#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {
class MemoryImage;
}

namespace heddle::rt::inline memory {

/// What `malloc` promises, and the least that any object gets.
inline constexpr Word default_alignment = 16;

enum class Origin : std::uint8_t {
  heap,
  library,  ///< heap, asked for by a binary library
  input,    ///< heap, made by heddle
  startup,  ///< heap, from before the first run
  local,
  global,
  constant,
  thread,  ///< all the thread-local variables of a thread
};

enum class Life : std::uint8_t { alive, out_of_scope, ended };

/// The functions that allocate a heap block, and whose counterparts alone may release it.
enum class Allocator : std::uint8_t { unknown, malloc, scalar_new, array_new };

struct Object {
  Word address;
  Word size;
  /// Where it was declared or allocated.
  SiteId site;
  SiteId ended_at;
  ThreadId ended_by;
  Origin origin;
  Life life;
  /// Unused bytes follow, so a pointer just past its end belongs to it.
  bool padded;
  /// For walks over the heap, which leave it false.
  bool marked;
  Allocator allocator;
  /// For a block that the program allocated among other threads: its thread's rank and tick then. Else 0.
  std::uint16_t birth_rank;
  std::uint32_t birth_tick;

  [[nodiscard]] Range range() const { return {address, size}; }
  [[nodiscard]] bool contains(Range part) const {
    return part.address - address <= size && part.size <= size - (part.address - address);
  }
  [[nodiscard]] bool on_heap() const {
    return origin == Origin::heap || origin == Origin::library || origin == Origin::input ||
           origin == Origin::startup;
  }
};

/// The records themselves lie with the memory that they describe, which stays mapped from run to run.
struct Objects : RunPart<Objects> {
  /// Gives back all that the run allocated.
  ~Objects();

  RunBuffer<unsigned, layout::region_count> regions_in_use;
  /// The objects behind input pointers, by address, with the name of their type. Each stands for an unknown
  /// number of elements and holds one, so going past its end is a gap and no finding.
  RunMap<const char*> element_types;
  /// The thread-local variables of the threads that have ended, by the address of the thread's region.
  RunMap<Object> ended_thread_locals;
  /// For freed_pages.hpp: those that wait to be given back, and the size of all so far.
  RunBuffer<const Object*, 1 << 20> freed_small_blocks;
  Word freed_small_bytes = 0;
  /// The main thread has ended, and now stands in for whichever thread ends last and runs the exit handlers.
  bool main_stands_in = false;
};

/// Once, before the first run.
void register_globals();

/// A heap block in a thread's region, or in `layout::startup_region`; null if that is used up. Its content is
/// unspecified, but for that of a large block, which is zero.
Object* new_block(unsigned region, Word size, Word alignment, Origin origin);
bool is_large_block(const Object& block);
/// Whether a snapshot has the heap block, so that later runs need its content.
bool is_kept_by_image(const Object& block);

/// Null if the thread's room for locals is used up.
Object* new_local(ThreadId thread, Word size, Word alignment, SiteId site);
/// Lets the memory of an ended local be used again, much later.
void quarantine_local(Object& local);

struct LiveLocal {
  Object* object;
  /// The address of its place in the frame that owns it.
  Word slot;
  /// The size of this local and the older ones together.
  Word total_size;
};

inline constexpr Word max_objects = 1 << 23;

/// The thread's locals whose function has not returned, oldest first.
Buffer<LiveLocal, max_objects>& live_locals(ThreadId thread);

/// The object, dead or alive, that starts at or most closely before `address` in the same part of memory.
Object* object_before(Word address);
/// The object that `pointer` points into or just past.
Object* object_meant_by(Word pointer);

/// Whether the address lies where only objects that heddle knows can be.
bool in_managed_memory(Word address);

/// The blocks of one thread's region, small and large.
std::array<std::span<Object>, 2> heap_blocks(unsigned region);
/// The used parts of the heap from before the first run.
std::array<Range, 2> startup_heap();

/// The run's heap blocks and locals, and their records. The blocks' pages are kept from then on, even
/// when the blocks are freed or the run ends.
void add_objects(MemoryImage& image);
/// As a run starts, after an image has been discarded: gives back the kept blocks that the run does not have.
void release_unkept_blocks();

}  // namespace heddle::rt::inline memory
