#pragma once

#include <chrono>

namespace heddle::runner {

/// Keeps the calling thread on one core while it lives, for a loop that makes run after run.
///
/// The thread and the program take turns, and a turn passes several times faster within one core than between
/// two. The runner keeps the program on the thread's core, but Linux would wake the thread on any idle one.
/// Every few milliseconds the lease lapses for one run, so that searches that share a core can spread out.
class CoreLease {
 public:
  CoreLease() = default;
  ~CoreLease() { let_go(); }
  CoreLease(const CoreLease&) = delete;
  CoreLease& operator=(const CoreLease&) = delete;

  /// After each run.
  void renew(std::chrono::steady_clock::time_point now);
  /// Until the next renewal. A new process would inherit the one core.
  static void let_go();

 private:
  std::chrono::steady_clock::time_point end_;
};

}  // namespace heddle::runner
