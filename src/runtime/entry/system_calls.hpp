// Each trapped system call is modelled, undone after the run, passed on, or refused.
#pragma once

#include <csignal>

namespace heddle::rt::inline entry {

/// The handler of SIGSYS.
void on_trapped_call(int signal, siginfo_t* details, void* context);

}  // namespace heddle::rt::inline entry
