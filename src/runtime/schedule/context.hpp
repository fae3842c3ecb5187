// The one place where the two back ends differ: how control passes from thread to thread.
//
// In both, a thread of the program runs on a stack in its region, with the thread-local block of a real
// thread, its *host*. On fibers the host exits at once and leaves the block behind; one kernel thread then
// switches stacks and thread pointers. In the plain back end the hosts live on and hand over one token.
#pragma once

#include "runtime/base/rewind.hpp"
#include "runtime/base/threads.hpp"

namespace heddle::rt::inline schedule {

/// Null, but while a host is being started. libc allocates then, and that memory must outlast the run and
/// leave the program's addresses alone.
Arena* memory_for_host();

/// Makes libc and the C++ library take their multi-threaded paths from the start of every run.
void become_multi_threaded();

/// The thread pointer, and so the `pthread_t`, of a thread that is about to be made.
Word host_for(ThreadId thread);

/// Gives a new thread its thread pointer and a stack on which `entry` is called.
void prepare_context(Thread& thread, void (*entry)());

/// Returns when some thread switches back.
void switch_to(Thread& next);

/// Starts the main thread. On fibers, returns after `leave_program` or `pause_program`.
void enter_program(void (*entry)());
[[noreturn]] void leave_program();

/// Only on fibers: goes back to the server, and returns after its `resume_program`.
void pause_program();
/// Returns as `enter_program` does.
void resume_program();

/// Whether the thread's frames have gone deeper than a usual stack allows, in this run or an earlier one.
bool has_passed_usual_stack(const Thread& thread);

/// During a pause. A thread may be on a stack of the program's own, or on one for signals.
bool are_threads_on_own_stacks();
/// The threads' stacks and thread-local blocks.
void add_contexts(MemoryImage& image);

}  // namespace heddle::rt::inline schedule
