// System calls on file descriptors. Those that a run opens are closed when it ends.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

struct Descriptors : RunPart<Descriptors> {
  enum class Target : std::uint8_t { unchanged, printed, file };

  /// Closes those that are still open.
  ~Descriptors();

  RunBuffer<int, 1 << 20> opened;
  /// Where each descriptor that is a duplicate writes.
  RunMap<Target> targets;
  bool is_flushing_output = false;
};

/// Notes the result of a call that makes a descriptor, and returns it.
long track(long descriptor);
long close_descriptor(int descriptor);

/// Whether the descriptor leads to what standard output or standard error was when the run began.
bool is_printed_to(int descriptor);

/// `read`, `pread64` and `readv`.
long read_file(const SystemCall& call);
/// `write`, `pwrite64` and `writev`.
long write_file(const SystemCall& call);
/// `fsync` and `fdatasync`.
long seek_in_file(const SystemCall& call);
long synchronize_file(const SystemCall& call);
long duplicate(const SystemCall& call);
long control_file(const SystemCall& call);
/// `flock`.
long lock_whole_file(const SystemCall& call);
long control_device(const SystemCall& call);
long make_pipe(const SystemCall& call);
long make_eventfd(const SystemCall& call);

/// Waiting on no descriptors is an old way to sleep. Any other use of these ends the run.
long poll_nothing(const SystemCall& call);
long select_nothing(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
