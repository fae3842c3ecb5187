// The real signals are the runtime's: faults, trapped system calls and the runner's interruption.
#pragma once

#include <csignal>

namespace heddle::rt::inline kernel {

using SignalHandler = void (*)(int signal, siginfo_t* details, void* context);

/// For SIGSYS alone.
void install_trap_handler(SignalHandler on_trapped_call);
void install_signal_handlers(SignalHandler on_trapped_call);

}  // namespace heddle::rt::inline kernel
