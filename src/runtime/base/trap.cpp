#include "runtime/base/trap.hpp"

#include <sys/prctl.h>

#include <csignal>

#include "runtime/base/layout.hpp"
#include "runtime/base/modules.hpp"

namespace heddle::rt::inline base {
namespace {

/// The kernel reads this byte at each system call.
constinit volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;

}  // namespace

bool trap_system_calls() {
  const Range own_code = file_holding(address_of(&selector))->code;
  const long result = system_call(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON,
                                  own_code.address, own_code.size, &selector);
  rearm_trap();
  return result == 0;
}

void open_trap() { selector = SYSCALL_DISPATCH_FILTER_ALLOW; }
void rearm_trap() { selector = SYSCALL_DISPATCH_FILTER_BLOCK; }

UntrappedSystemCalls::UntrappedSystemCalls() : before_(selector) { open_trap(); }
UntrappedSystemCalls::~UntrappedSystemCalls() { selector = before_; }

void use_signal_stack(unsigned region) {
  const Range range = layout::within(region, layout::signal_stack);
  const stack_t stack = {reserve(range.size, range.address), 0, range.size};
  system_call(SYS_sigaltstack, &stack, nullptr);
}

}  // namespace heddle::rt::inline base
