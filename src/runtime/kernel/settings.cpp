#include "runtime/kernel/settings.hpp"

#include <sys/prctl.h>

#include <cerrno>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/thread_settings.hpp"

// Linux names this from 5.17.
#ifndef PR_SET_VMA
#define PR_SET_VMA 0x53564d41
#endif

namespace heddle::rt::inline kernel {
namespace {

long set_flag(bool ProcessSettings::* flag, Word value) {
  if (value > 1) return -EINVAL;
  change_kernel_state();
  part<ProcessSettings>().*flag = value != 0;
  return 0;
}

long get_flag(bool ProcessSettings::* flag) {
  change_kernel_state();
  add_assumption(AssumptionKind::same_surroundings);
  return part<ProcessSettings>().*flag ? 1 : 0;
}

rlimit limit_on(Word resource) {
  if (const std::optional<rlimit> kept = part<ProcessSettings>().limits[resource]) return *kept;
  rlimit real = {};
  system_call(SYS_getrlimit, resource, &real);
  return real;
}

/// Whether the limit makes calls fail that always succeed under heddle.
bool makes_calls_fail(Word resource) {
  return resource == RLIMIT_FSIZE || resource == RLIMIT_AS || resource == RLIMIT_DATA ||
         resource == RLIMIT_NPROC;
}

long set_limit(Word resource, rlimit wanted) {
  const rlimit old = limit_on(resource);
  if (wanted.rlim_cur > wanted.rlim_max) return -EINVAL;
  // As for a process with no privileges.
  if (wanted.rlim_max > old.rlim_max) return -EPERM;
  if (makes_calls_fail(resource) && wanted.rlim_cur < old.rlim_cur)
    cut_run(calling_site(), GapKind::not_followed, {"a limit on memory, threads or the size of files"});
  if (resource == RLIMIT_CPU) add_assumption(AssumptionKind::no_timer_fires);
  if (resource == RLIMIT_STACK) {
    add_assumption(AssumptionKind::stack_suffices);
    thread_named(ThreadId::main)->stack_size = wanted.rlim_cur;
  }
  part<ProcessSettings>().limits[resource] = wanted;
  return 0;
}

}  // namespace

ProcessSettings::~ProcessSettings() {
  if (initial_creation_mask) system_call(SYS_umask, *initial_creation_mask);
}

void check_descriptor_limit(long descriptor) {
  const std::optional<rlimit> limit = part<ProcessSettings>().limits[RLIMIT_NOFILE];
  if (limit && descriptor >= 0 && static_cast<rlim_t>(descriptor) >= limit->rlim_cur)
    cut_run(calling_site(), GapKind::not_followed, {"a program that reaches its own limit on descriptors"});
}

long set_creation_mask(const SystemCall& call) {
  const long old = call.pass_on();
  std::optional<long>& initial = part<ProcessSettings>().initial_creation_mask;
  if (!initial) initial = old;
  return old;
}

long get_or_set_limit(int process, Word resource, const rlimit* wanted, rlimit* old) {
  if (process != 0 && process != process_id)
    cut_run(calling_site(), GapKind::not_followed, {"the limits of another process"});
  if (resource >= RLIM_NLIMITS) return -EINVAL;
  const rlimit before = limit_on(resource);
  const long result = wanted != nullptr ? set_limit(resource, *wanted) : 0;
  if (result == 0 && old != nullptr) *old = before;
  return result;
}

long control_process(const SystemCall& call) {
  if (const std::optional<long> result = control_thread(call)) return *result;
  switch (call.integer(0)) {
    // Only /proc, debuggers and profilers can tell these.
    case PR_SET_VMA:
    case PR_SET_PTRACER:
    case PR_TASK_PERF_EVENTS_DISABLE:
    case PR_TASK_PERF_EVENTS_ENABLE: return 0;
    case PR_SET_DUMPABLE: return set_flag(&ProcessSettings::is_dumpable, call[1]);
    case PR_GET_DUMPABLE: return get_flag(&ProcessSettings::is_dumpable);
    case PR_SET_THP_DISABLE: return set_flag(&ProcessSettings::has_no_huge_pages, call[1] != 0 ? 1 : 0);
    case PR_GET_THP_DISABLE: return get_flag(&ProcessSettings::has_no_huge_pages);
    case PR_SET_KEEPCAPS: return set_flag(&ProcessSettings::keeps_capabilities, call[1]);
    case PR_GET_KEEPCAPS: return get_flag(&ProcessSettings::keeps_capabilities);
    case PR_SET_NO_NEW_PRIVS:
      return call[1] == 1 ? set_flag(&ProcessSettings::gains_no_privileges, 1) : -EINVAL;
    case PR_GET_NO_NEW_PRIVS: return get_flag(&ProcessSettings::gains_no_privileges);
    case PR_CAPBSET_READ: return call.pass_on();
    default: return unknown_call(call);
  }
}

}  // namespace heddle::rt::inline kernel
