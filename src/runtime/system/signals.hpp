// The real signals are the runtime's: faults, trapped system calls and the engine's interruption.
// The program's handlers are only recorded, and called when a thread signals itself.
#pragma once

#include <optional>

#include "runtime/system/system_calls.hpp"

namespace heddle::rt {

void install_signal_handlers();
/// Gives the calling kernel thread a stack on which to report that its own has overflowed.
void use_signal_stack(unsigned region);

void reset_signals();
std::optional<long> signal_call(const SystemCall& call);

}  // namespace heddle::rt
