// The calls that wait for a signal, or ask which are pending. Each returns what its system call does.
#pragma once

#include "runtime/kernel/signals.hpp"

namespace heddle::rt::inline kernel {

/// `pause` and `sigsuspend`.
long await_handler(Word mask_address);
/// `sigtimedwait`.
long await_signal(const SystemCall& call);
/// `sigpending`.
long get_pending_signals(Word result);

}  // namespace heddle::rt::inline kernel
