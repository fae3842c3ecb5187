// Each trapped system call is modelled, undone after the run, passed on, or refused.
#pragma once

#include <csignal>

#include "runtime/kernel/arguments.hpp"

namespace heddle::rt::inline entry {

/// Returns the result, or the negated error number.
long model_call_by(Caller by, const SystemCall& call);

/// The handler of SIGSYS.
void on_trapped_call(int signal, siginfo_t* details, void* context);

}  // namespace heddle::rt::inline entry
