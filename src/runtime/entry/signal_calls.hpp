// For the rows of library/signals.def that need more than a system call.
#pragma once

#include <pthread.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <csignal>

#include "runtime/entry/forks.hpp"
#include "runtime/kernel/signal_queues.hpp"

namespace heddle::rt::inline entry {

// Each does as its libc namesake. `wrapper` is the function that has been called.

int kill_thread(pthread_t handle, int signal, int code = SI_TKILL, Value value = {});
int queue_to_process(pid_t process, int signal, Value value);
int wait_for_signal_number(int (*wrapper)(const sigset_t*, int*), const sigset_t* set, int* number);

/// The argument of the type `sigval`.
inline Value value_of(sigval value, Shadow shadow) {
  return Value::from_register(address_of(value.sival_ptr), shadow, word_width);
}

}  // namespace heddle::rt::inline entry
