// What it means when no thread is chosen.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline schedule {

/// Works out the outcome, reporting a deadlock or a hang if that is what it is, and ends the run.
[[noreturn]] void conclude_run();
/// The same, when the running thread has stopped inside an atomic section and so holds up all others.
[[noreturn]] void conclude_inside_section();

/// As `_exit`: the thread stops, and the run ends when the others can do no more.
[[noreturn]] void exit_at_once(int status);

void list_pending_threads();

/// The holder of the lock that a blocked thread wants, or the thread that it joins.
ThreadId blocker_of(const Thread& thread);

}  // namespace heddle::rt::inline schedule
