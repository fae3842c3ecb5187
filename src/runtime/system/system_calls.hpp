// The kernel cannot be rewound, so every system call of the program is trapped (syscall user dispatch,
// Linux 5.11), even those made inside libc. Each is then modelled, undone after the run, passed on, or
// refused.
#pragma once

#include <ucontext.h>

#include <array>

#include "runtime/core/state.hpp"

namespace heddle::rt {

struct SystemCall {
  long number;
  std::array<Word, 6> arguments;

  Word operator[](unsigned position) const { return arguments[position]; }
  [[nodiscard]] long pass_on() const {
    return system_call(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                       arguments[5]);
  }
};

/// For the calling kernel thread. Returns false if the machine forbids it.
bool trap_system_calls();

/// While it lives, libc's system calls go straight to the kernel.
class UntrappedSystemCalls {
 public:
  UntrappedSystemCalls();
  ~UntrappedSystemCalls();
  UntrappedSystemCalls(const UntrappedSystemCalls&) = delete;
  UntrappedSystemCalls& operator=(const UntrappedSystemCalls&) = delete;

 private:
  char before_;
};

/// Sets the trap again after a call that had to be let through.
void rearm_trap();

void on_trapped_call(ucontext_t& context);

/// Ends the run unless side effects are allowed. `what` completes "the program would ...".
void require_side_effects(GapKind refusal, const char* subject = "");

}  // namespace heddle::rt
