// System calls on file descriptors. Those that a run opens are closed when it ends.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

struct Descriptors : RunPart<Descriptors> {
  /// Closes those that are still open.
  ~Descriptors();

  RunBuffer<int, 1 << 20> opened;
  /// Reads from these get the thread's own fixed sequence.
  RunMap<bool> is_random;
};

/// Notes the result of a call that makes a descriptor, and returns it.
long track(long descriptor);
long close_descriptor(int descriptor);

long read_file(const SystemCall& call);
long read_into_parts(const SystemCall& call);
long write_file(const SystemCall& call);
long duplicate(const SystemCall& call);
long control_file(const SystemCall& call);
long control_device(const SystemCall& call);
long make_pipe(const SystemCall& call);

/// Waiting on no descriptors is an old way to sleep. Any other use of these ends the run.
long poll_nothing(const SystemCall& call);
long select_nothing(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
