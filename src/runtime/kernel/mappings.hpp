// Memory that the program maps for itself. It is unmapped when the run ends.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline kernel {

struct Mapping {
  Range range;
  /// All of it is still there to be read, and may hold pointers.
  bool holds_data;
};

struct Mappings : RunPart<Mappings> {
  struct OfThread {
    Word bytes_used = 0;
  };

  /// Unmaps them all.
  ~Mappings();

  RunBuffer<Mapping, 1 << 20> all;
  PerThread<OfThread> threads;
};

// System calls.
long map_memory(const SystemCall& call);
/// `munmap`, `mprotect` and `madvise`.
long change_mapping(const SystemCall& call);
long move_break(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
