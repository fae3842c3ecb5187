// The threads that a child process creates. They take turns in one fixed order behind the child's one proxy,
// so the child runs to its end and its failures replay. Their other orders are not searched, which is a gap.
#pragma once

#include "runtime/kernel/processes.hpp"

namespace heddle::rt::inline kernel {

inline bool child_has_threads() { return part<Processes>().has_threads; }

/// The running thread is about to create one.
void admit_thread_in_child(abi::Site site);

/// Whether the thread stayed behind in the parent.
bool is_left_behind(const Thread& thread);

/// With no regard for `Sleeps::order`, which the proxy applies. It brings the pending step up to date.
Readiness readiness_in_child(const Thread& thread);

/// The thread whose step is the child's next: one that can go on, or else the first to time out, or else the
/// one that best shows why the child waits. Null if all have ended.
Thread* next_in_child();

/// Returns when the running thread has the turn again, which may be at once.
void give_turn_in_child(Thread& next);

}  // namespace heddle::rt::inline kernel
