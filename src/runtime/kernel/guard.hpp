// The guard against side effects, for system calls that would reach the world outside the run.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

constexpr bool starts_process(long number) {
  return number == SYS_fork || number == SYS_vfork || number == SYS_clone || number == SYS_clone3;
}

/// The gap for refusing a call that heddle has no model of.
GapKind refusal_of(const SystemCall& call);

/// The effect of a system call on files, descriptors or signal handlers, which all threads share. It is a
/// step, unless the library call that makes it was one.
void change_kernel_state();
/// The effect of one that no other thread can notice. It is no step.
void change_own_kernel_state();

/// For a call that heddle has no model of: the guard refuses it, or it is passed on and is a gap. A call that
/// starts a process is left for the caller to make.
long unknown_call(const SystemCall& call);

/// For a call that may write to a buffer on a page that is still protected.
long pass_on_with_buffers(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
