#include "runtime/kernel/settings.hpp"

#include <sched.h>

#include <algorithm>
#include <cerrno>
#include <span>

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"

namespace heddle::rt::inline kernel {
namespace {

ProcessSettings::Dropped& state_of(Setting setting) {
  return part<ProcessSettings>().dropped[static_cast<unsigned>(setting)];
}

const char* subject_of(Setting setting) {
  switch (setting) {
    case Setting::thread_name: return "a thread's name that is set and read back";
    case Setting::affinity: return "a processor affinity that is set and read back";
    case Setting::process_option: return "an option of prctl that is set and read back";
    default: return "a priority that is set and read back";
  }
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

long drop_setting(Setting setting) {
  ProcessSettings::Dropped& state = state_of(setting);
  state.was_set = true;
  // Neither call is a step, so the search would not try the other thread's read after this.
  const bool other_has_read = state.reader != ThreadId::none && state.reader != current().id;
  if (other_has_read || state.has_more_readers)
    add_gap(calling_site(), GapKind::not_followed, {subject_of(setting)});
  return 0;
}

void before_reading(Setting setting) {
  ProcessSettings::Dropped& state = state_of(setting);
  if (state.was_set) cut_run(calling_site(), GapKind::not_followed, {subject_of(setting)});
  if (alone()) return;
  if (state.reader == ThreadId::none) state.reader = current().id;
  if (state.reader != current().id) state.has_more_readers = true;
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

long get_priority(const SystemCall& call) {
  before_reading(Setting::priority);
  return call.pass_on();
}

long set_priority(const SystemCall& call) {
  const int which = call.integer(0);
  if (which != PRIO_PROCESS && which != PRIO_PGRP && which != PRIO_USER) return -EINVAL;
  return drop_setting(Setting::priority);
}

long set_affinity(const SystemCall& call) {
  if (call[2] == 0) return -EFAULT;
  const std::span<const std::uint8_t> mask(pointer_to(call[2]), call[1]);
  if (std::ranges::all_of(mask, [](std::uint8_t processors) { return processors == 0; })) return -EINVAL;
  return drop_setting(Setting::affinity);
}

long set_scheduler(int policy, const sched_param* parameters) {
  const int plain_policy = policy & ~SCHED_RESET_ON_FORK;
  const long lowest = system_call(SYS_sched_get_priority_min, plain_policy);
  const long highest = system_call(SYS_sched_get_priority_max, plain_policy);
  if (parameters == nullptr || lowest < 0) return -EINVAL;
  if (parameters->sched_priority < lowest || parameters->sched_priority > highest) return -EINVAL;
  add_assumption(AssumptionKind::requests_granted);
  return drop_setting(Setting::scheduling);
}

long set_scheduling_parameters(const sched_param* parameters) {
  // Which priorities are valid depends on the policy.
  return set_scheduler(static_cast<int>(get_scheduler()), parameters);
}

long get_scheduler() {
  before_reading(Setting::scheduling);
  return SCHED_OTHER;
}

long get_scheduling_parameters(const SystemCall& call) {
  before_reading(Setting::scheduling);
  return zero_result(call[1], sizeof(sched_param));
}

}  // namespace heddle::rt::inline kernel
