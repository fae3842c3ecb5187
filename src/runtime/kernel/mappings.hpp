// Memory that the program maps for itself. It is unmapped when the run ends.
//
// A call that unmaps pages, empties them or changes their protection races with the accesses whose result it
// changes. Bytes that can be reached both through a mapping and in another way are a gap.
#pragma once

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

struct File;

/// Pages of one `mmap` that have one protection.
struct Mapping {
  Range range;
  /// It may hold pointers, and can be read.
  bool holds_data;
  int protection;
  bool is_shared;
  /// Null if it is anonymous.
  File* file;
  /// In the file.
  Word offset;
  /// The address that the `mmap` returned.
  Word origin;
  /// The thread that made it, and that thread's tick at the time.
  ThreadId maker;
  std::uint32_t tick;
  /// A change of protection releases it.
  ClockId clock;
  /// Of a mapping that writes to its file: a digest of the bytes when they were last looked at.
  Word digest = 0;
};

struct Mappings : RunPart<Mappings> {
  struct OfThread {
    Word bytes_used = 0;
  };

  /// Unmaps them all.
  ~Mappings();

  /// In no order. None overlaps another.
  RunBuffer<Mapping, 1 << 20> all;
  PerThread<OfThread> threads;
};

/// The file has been read or written through a descriptor, which is a gap if a mapping could tell.
void check_mappings_of(const File& file, Mode mode, bool has_inputs);

/// Gives the file a new time if a mapping has written to it since the last look.
void notice_mapped_writes(const File& file);

// System calls.
long map_memory(const SystemCall& call);
long unmap_memory(const SystemCall& call);
long protect_memory(const SystemCall& call);
long advise_on_memory(const SystemCall& call);
long synchronize_memory(const SystemCall& call);
/// `mlock` and `munlock`.
long lock_memory(const SystemCall& call);
long lock_all_memory(const SystemCall& call);
long move_break(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
