// `pthread_once` and the guards of function-local statics.
//
// Both are an atomic flag and a lock, in the bytes where glibc and the C++ ABI keep their own.
#pragma once

namespace heddle::rt::inline sync {

int run_once(void* control, void (*routine)());

/// Returns whether the running thread is to initialise the static. If so, it then calls one of the others.
bool claim_guard(void* guard);
void complete_guard(void* guard);
void give_up_guard(void* guard);

}  // namespace heddle::rt::inline sync
