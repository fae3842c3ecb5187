#pragma once

#include <sys/types.h>

#include <chrono>

namespace heddle::runner {

/// Process 0 is the calling thread.
void bind_to_core(pid_t process, int core);
/// Lets the process run wherever the calling thread may.
void allow_own_cores(pid_t process);

/// Keeps the calling thread on one core while the lease lives, for a loop that makes run after run.
///
/// The thread and the program take turns, and a turn passes several times faster within one core than between
/// two. The runner keeps the program on the thread's core, but Linux would wake the thread on any idle one.
/// Every few milliseconds the lease lapses for one run, so that searches that share a core can spread out.
class CoreLease {
 public:
  CoreLease() = default;
  ~CoreLease() { release(); }
  CoreLease(const CoreLease&) = delete;
  CoreLease& operator=(const CoreLease&) = delete;

  /// Call this after each run.
  void renew(std::chrono::steady_clock::time_point now);
  /// Frees the thread until the next renewal. Call this before starting a process, which would inherit the
  /// binding.
  static void release();

 private:
  std::chrono::steady_clock::time_point end_;
};

}  // namespace heddle::runner
