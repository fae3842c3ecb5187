// Has the kernel enforce the guard against side effects, as far as it can. Neither means can be undone, and
// threads and forks inherit both.
#pragma once

#include "runtime/base/system.hpp"

namespace heddle::rt::inline kernel {

/// With Landlock (Linux 5.19): only the scratch folder can be changed, even by the runtime's own calls.
void confine_writes();

/// With seccomp: a call from outside the runtime raises SIGSYS, unless it cannot reach beyond the process.
/// This holds where the trap of base/trap.hpp does not: while libraries are loaded, in the threads that they
/// start, and on machines that forbid that trap.
void trap_outward_calls();

/// Whether `trap_outward_calls` lets the call through.
bool is_inward_call(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
