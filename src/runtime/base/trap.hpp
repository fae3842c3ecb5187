// The kernel cannot be rewound, so every system call of the program is trapped, even those made inside libc.
// The means is syscall user dispatch (Linux 5.11), which raises SIGSYS for a call from outside the runtime.
#pragma once

namespace heddle::rt::inline base {

/// For the calling kernel thread. Returns false if the machine forbids it.
bool trap_system_calls();

/// Lets all calls through, until `rearm_trap`.
void open_trap();
void rearm_trap();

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

/// Gives the calling kernel thread a stack on which to report that its own has overflowed.
void use_signal_stack(unsigned region);

}  // namespace heddle::rt::inline base
