// `abort`, and the uncaught exceptions that end in it.
#pragma once

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline kernel {

struct Terminations : RunPart<Terminations> {
  struct OfThread {
    /// `std::terminate` has been called.
    bool is_terminating = false;
    SiteId last_throw = SiteId::none;
  };

  PerThread<OfThread> threads;
};

/// Once, before the first run. Lets `abort_program` tell an uncaught exception from a plain abort.
void watch_termination();

/// The running thread is about to throw an exception.
void note_throw();
/// Where the running thread last threw one, if it has.
SiteId last_throw();

/// The program called `abort`, or raised its signal.
[[noreturn]] void abort_program();

}  // namespace heddle::rt::inline kernel
