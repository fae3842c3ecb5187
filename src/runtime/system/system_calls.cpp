#include "runtime/system/system_calls.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <optional>
#include <utility>

#include "runtime/base/interpose.hpp"
#include "runtime/core/checkpoints.hpp"
#include "runtime/core/program.hpp"
#include "runtime/core/rewind.hpp"
#include "runtime/core/run.hpp"
#include "runtime/sync/futex.hpp"
#include "runtime/system/files.hpp"
#include "runtime/system/machine.hpp"
#include "runtime/system/mappings.hpp"
#include "runtime/system/signals.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

constinit volatile char selector = SYSCALL_DISPATCH_FILTER_ALLOW;
constinit bool trapping = false;

std::optional<long> time_call(const SystemCall& call) {
  switch (call.number) {
    case SYS_clock_gettime:
      return clock_gettime(static_cast<clockid_t>(call[0]), pointer_to<timespec>(call[1]));
    case SYS_time: return time(pointer_to<time_t>(call[0]));
    case SYS_nanosleep: return -clock_nanosleep(CLOCK_MONOTONIC, 0, pointer_to<timespec>(call[0]), nullptr);
    case SYS_clock_nanosleep:
      return -clock_nanosleep(static_cast<clockid_t>(call[0]), static_cast<int>(call[1]),
                              pointer_to<timespec>(call[2]), nullptr);
    case SYS_sched_yield: return sched_yield();
    case SYS_futex: return futex(call);
    default: return std::nullopt;
  }
}

bool starts_process(long number) {
  return number == SYS_fork || number == SYS_vfork || number == SYS_clone || number == SYS_clone3;
}

long unmodelled_call(const SystemCall& call) {
  if (starts_process(call.number) || call.number == SYS_execve || call.number == SYS_execveat)
    require_side_effects(GapKind::process_refused);
  else if (call.number == SYS_socket || call.number == SYS_socketpair)
    require_side_effects(GapKind::socket_refused);
  else if (!channel->setup.allow_side_effects)
    cut_run(calling_site(), GapKind::unknown_system_call, {.number = static_cast<Word>(call.number)});
  spoil_process();
  unprotect({0, UINT64_MAX});
  add_gap(calling_site(), GapKind::side_effect);
  return starts_process(call.number) ? 0 : call.pass_on();
}

long perform(const SystemCall& call) {
  if (call.number == SYS_exit_group || call.number == SYS_exit) exit_at_once(static_cast<int>(call[0]));
  if (const std::optional<long> result = time_call(call)) return *result;
  if (const std::optional<long> result = machine_call(call)) return *result;
  note_progress();
  const bool only_prints =
      (call.number == SYS_write || call.number == SYS_writev) && (call[0] == 1 || call[0] == 2);
  if (!only_prints) forbid_checkpoints();
  for (const auto handler : {file_call, mapping_call, signal_call})
    if (const std::optional<long> result = handler(call)) return *result;
  return unmodelled_call(call);
}

}  // namespace

bool trap_system_calls() {
  const Range own_code = file_holding(address_of(&selector))->code;
  trapping = kernel(SYS_prctl, PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, own_code.address,
                    own_code.size, &selector) == 0;
  rearm_trap();
  return trapping;
}

void rearm_trap() { selector = SYSCALL_DISPATCH_FILTER_BLOCK; }

UntrappedSystemCalls::UntrappedSystemCalls() : before_(selector) { selector = SYSCALL_DISPATCH_FILTER_ALLOW; }
UntrappedSystemCalls::~UntrappedSystemCalls() { selector = before_; }

void on_trapped_call(ucontext_t& context) {
  greg_t* registers = context.uc_mcontext.gregs;
  SystemCall call = {registers[REG_RAX], {}};
  unsigned position = 0;
  for (const int name : {REG_RDI, REG_RSI, REG_RDX, REG_R10, REG_R8, REG_R9})
    call.arguments[position++] = registers[name];

  const int error_before = errno;
  const long result = running() ? perform(call) : call.pass_on();
  errno = error_before;
  if (!starts_process(call.number)) {
    registers[REG_RAX] = result;
    return;
  }
  // A child cannot start inside a signal handler, so the instruction runs again with the trap open.
  constexpr greg_t instruction_size = 2;
  registers[REG_RIP] -= instruction_size;
  selector = SYSCALL_DISPATCH_FILTER_ALLOW;
}

void require_side_effects(GapKind refusal, const char* subject) {
  if (!channel->setup.allow_side_effects) cut_run(calling_site(), refusal, {subject});
}

}  // namespace heddle::rt

using namespace heddle::rt;

/// Saves the trap, and lets futexes work where there is none.
HEDDLE_EXPORT long syscall(long number, ...) noexcept {
  SystemCall call = {number, {}};
  std::va_list arguments;
  va_start(arguments, number);
  for (Word& argument : call.arguments) argument = va_arg(arguments, Word);
  va_end(arguments);
  if (!running() || starts_process(number))
    return HEDDLE_REAL(syscall)(number, call[0], call[1], call[2], call[3], call[4], call[5]);
  const long result = perform(call);
  if (result >= 0 || result < -4095) return result;
  errno = static_cast<int>(-result);
  return -1;
}
