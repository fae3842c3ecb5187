// What a signal does to the thread that takes it. A handler is an ordinary call on that thread's stack.
#pragma once

#include "runtime/kernel/signal_queues.hpp"
#include "runtime/schedule/interruptions.hpp"

namespace heddle::rt::inline kernel {

/// Right after a step that covers the running thread's signals: acts on each that the thread does not block.
Handling deliver_signals(abi::Site site);

/// After the model of a system call. Runs the handlers that have interrupted it, puts back a mask that it has
/// replaced, and corrects `result`. Returns false if the call is to be made again.
bool finish_system_call(long& result);

/// Gives the program a `siginfo_t`.
void store_details(Word address, const Signal& signal);

[[noreturn]] void fail_on_signal(abi::Site site, int signal);

}  // namespace heddle::rt::inline kernel
