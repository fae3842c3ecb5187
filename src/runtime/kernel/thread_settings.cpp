#include "runtime/kernel/thread_settings.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "runtime/kernel/machine.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using OfThread = ThreadSettings::OfThread;

constexpr int least_nice = -20;
constexpr int most_nice = 19;
/// The kernel gives this minus the niceness, so that no result is negative.
constexpr int niceness_base = 20;
constexpr Word usual_timer_slack = 50 * microsecond;

/// `struct sched_attr`, which glibc declares only from 2.41.
struct SchedulingAttributes {
  static constexpr std::uint64_t reset_on_fork = 1;

  std::uint32_t size;
  std::uint32_t policy;
  std::uint64_t flags;
  std::int32_t niceness;
  std::uint32_t priority;
  std::uint64_t for_deadlines[3];
};

static_assert(sizeof(SchedulingAttributes) == scheduling_attributes_size);

Range name_of(const Thread& thread) {
  return layout::pseudo_object(layout::Pseudo::thread_settings, index(thread.id));
}

OfThread& record_of(const Thread& thread) {
  OfThread*& record = part<ThreadSettings>().threads[thread.rank];
  if (record == nullptr) record = &run_arena().copy(OfThread{});
  return *record;
}

OfThread& access_settings(const Thread& thread, Mode mode) {
  const bool is_own = &thread == &current();
  if (!is_own) ask_to_watch(name_of(thread));
  OfThread& settings = record_of(thread);
  perform(calling_site(), {.visibility = is_own ? Visibility::if_watched : Visibility::always,
                           .accesses = {bookkeeping(name_of(thread), mode, &settings.changes)},
                           .is_progress = mode != Mode::read});
  return settings;
}

const OfThread& read(const Thread& thread) {
  const OfThread& settings = access_settings(thread, Mode::read);
  // Twins may have inherited different settings.
  if (settings.changes != 0) reveal_identity(thread);
  return settings;
}

OfThread& change(const Thread& thread) {
  OfThread& settings = access_settings(thread, Mode::write);
  settings.changes++;
  return settings;
}

int niceness_in(const OfThread& settings) {
  if (settings.niceness) return *settings.niceness;
  add_assumption(AssumptionKind::same_surroundings);
  return niceness_base - static_cast<int>(system_call(SYS_getpriority, PRIO_PROCESS, 0));
}

cpu_set_t all_processors() {
  cpu_set_t all = {};
  for (int processor = 0; processor < processor_count(); processor++) CPU_SET(processor, &all);
  return all;
}

int plain_policy(int policy) { return policy & ~SCHED_RESET_ON_FORK; }
bool is_real_time(int policy) {
  return plain_policy(policy) == SCHED_FIFO || plain_policy(policy) == SCHED_RR;
}

/// Null if the first argument is none of the three kinds.
const Thread* thread_for_priority(const SystemCall& call) {
  const int which = call.integer(0);
  if (which == PRIO_PROCESS) return &thread_with_id(call.integer(1));
  if (which != PRIO_PGRP && which != PRIO_USER) return nullptr;
  cut_run(calling_site(), GapKind::not_followed, {"the priority of a group of processes"});
}

long set_death_signal(Word signal) {
  if (signal >= NSIG) return -EINVAL;
  change(current()).death_signal = static_cast<int>(signal);
  return 0;
}

long get_death_signal(int* signal) {
  if (signal == nullptr) return -EFAULT;
  *signal = read(current()).death_signal;
  return 0;
}

long set_timer_slack(Word slack) {
  change(current()).timer_slack = slack != 0 ? slack : usual_timer_slack;
  return 0;
}

}  // namespace

std::optional<OfThread> settings_to_inherit() {
  const bool may_be_set = part<ThreadSettings>().threads.get(current().rank) != nullptr;
  if (!may_be_set && !is_watched_name(name_of(current()))) return std::nullopt;
  OfThread settings = access_settings(current(), Mode::read);
  settings.death_signal = 0;
  if ((settings.policy & SCHED_RESET_ON_FORK) == 0) return settings;
  settings.policy = is_real_time(settings.policy) ? SCHED_OTHER : plain_policy(settings.policy);
  settings.priority = 0;
  if (settings.niceness.value_or(0) < 0) settings.niceness = 0;
  return settings;
}

void inherit_settings(const Thread& child, const OfThread& settings) { record_of(child) = settings; }

Thread& thread_with_id(int id) {
  if (id == 0) return current();
  const bool may_exist = id >= process_id && id - process_id < max_threads;
  Thread* thread = may_exist ? thread_named(static_cast<ThreadId>(id - process_id)) : nullptr;
  if (thread == nullptr) cut_run(calling_site(), GapKind::not_followed, {"the settings of another process"});
  return *thread;
}

long set_name(const Thread& thread, const char* name) {
  if (name == nullptr) return -EFAULT;
  std::strncpy(change(thread).name.emplace().data(), name, thread_name_size - 1);
  return 0;
}

long get_name(const Thread& thread, char* name) {
  if (name == nullptr) return -EFAULT;
  const OfThread& settings = read(thread);
  zero_result(address_of(name), thread_name_size);
  std::strncpy(name, settings.name ? settings.name->data() : program_invocation_short_name,
               thread_name_size - 1);
  return 0;
}

cpu_set_t granted_processors(const cpu_set_t& wanted) {
  cpu_set_t present = all_processors();
  CPU_AND(&present, &present, &wanted);
  // A program that names only other processors is written for a machine that has them.
  return CPU_COUNT(&present) != 0 ? present : wanted;
}

long set_affinity(const Thread& thread, Word size, const void* mask) {
  if (mask == nullptr) return -EFAULT;
  cpu_set_t wanted = {};
  std::memcpy(&wanted, mask, std::min<Word>(size, sizeof wanted));
  if (CPU_COUNT(&wanted) == 0) return -EINVAL;
  add_assumption(AssumptionKind::requests_granted);
  change(thread).processors = granted_processors(wanted);
  return 0;
}

long get_affinity(const Thread& thread, Word size, void* mask) {
  if (size == 0 || size % sizeof(Word) != 0) return -EINVAL;
  if (mask == nullptr) return -EFAULT;
  const OfThread& settings = read(thread);
  const cpu_set_t processors = settings.processors ? *settings.processors : all_processors();
  const Word count = settings.processors ? std::min<Word>(size, sizeof processors) : sizeof(Word);
  std::memcpy(mask, &processors, count);
  return static_cast<long>(count);
}

int current_processor() {
  add_assumption(AssumptionKind::no_migration);
  const std::optional<cpu_set_t>& processors = read(current()).processors;
  int first = 0;
  while (processors && !CPU_ISSET(first, &*processors)) first++;
  return first;
}

bool is_valid_scheduling(int policy, const sched_param* parameters) {
  const long lowest = system_call(SYS_sched_get_priority_min, plain_policy(policy));
  const long highest = system_call(SYS_sched_get_priority_max, plain_policy(policy));
  if (parameters == nullptr || lowest < 0 || plain_policy(policy) == SCHED_DEADLINE) return false;
  return parameters->sched_priority >= lowest && parameters->sched_priority <= highest;
}

long set_scheduler(const Thread& thread, int policy, const sched_param* parameters) {
  if (!is_valid_scheduling(policy, parameters)) return -EINVAL;
  add_assumption(AssumptionKind::requests_granted);
  OfThread& settings = change(thread);
  settings.policy = policy;
  settings.priority = parameters->sched_priority;
  return 0;
}

long set_scheduling_parameters(const Thread& thread, const sched_param* parameters) {
  OfThread& settings = change(thread);
  if (!is_valid_scheduling(settings.policy, parameters)) return -EINVAL;
  add_assumption(AssumptionKind::requests_granted);
  settings.priority = parameters->sched_priority;
  return 0;
}

long get_scheduler(const Thread& thread) {
  add_assumption(AssumptionKind::same_surroundings);
  return read(thread).policy;
}

long get_scheduling_parameters(const Thread& thread, sched_param* parameters) {
  if (parameters == nullptr) return -EINVAL;
  add_assumption(AssumptionKind::same_surroundings);
  parameters->sched_priority = read(thread).priority;
  return 0;
}

long set_scheduling_attributes(const SystemCall& call) {
  if (call[1] == 0 || call.integer(2) != 0) return -EINVAL;
  SchedulingAttributes wanted = {};
  std::memcpy(&wanted, pointer_to(call[1]), sizeof wanted);
  if (wanted.size != 0 && wanted.size < sizeof wanted) return -E2BIG;
  if (wanted.policy == SCHED_DEADLINE || (wanted.flags & ~SchedulingAttributes::reset_on_fork) != 0)
    cut_run(calling_site(), GapKind::not_followed, {"scheduling by deadlines, or with special flags"});
  const int policy = static_cast<int>(wanted.policy) | (wanted.flags != 0 ? SCHED_RESET_ON_FORK : 0);
  const sched_param parameters = {static_cast<int>(wanted.priority)};
  const Thread& thread = thread_with_id(call.integer(0));
  if (const long error = set_scheduler(thread, policy, &parameters)) return error;
  const bool takes_niceness = wanted.policy == SCHED_OTHER || wanted.policy == SCHED_BATCH;
  if (takes_niceness) record_of(thread).niceness = std::clamp(wanted.niceness, least_nice, most_nice);
  return 0;
}

long get_scheduling_attributes(const SystemCall& call) {
  const auto size = static_cast<std::uint32_t>(call[2]);
  if (call[1] == 0 || size < sizeof(SchedulingAttributes) || size > page_size || call.integer(3) != 0)
    return -EINVAL;
  const OfThread& settings = read(thread_with_id(call.integer(0)));
  const bool resets = (settings.policy & SCHED_RESET_ON_FORK) != 0;
  const SchedulingAttributes result = {.size = sizeof result,
                                       .policy = static_cast<std::uint32_t>(plain_policy(settings.policy)),
                                       .flags = resets ? SchedulingAttributes::reset_on_fork : 0,
                                       .niceness = is_real_time(settings.policy) ? 0 : niceness_in(settings),
                                       .priority = static_cast<std::uint32_t>(settings.priority)};
  std::memcpy(pointer_to(call[1]), &result, sizeof result);
  return 0;
}

long set_priority(const SystemCall& call) {
  const Thread* thread = thread_for_priority(call);
  if (thread == nullptr) return -EINVAL;
  add_assumption(AssumptionKind::requests_granted);
  change(*thread).niceness = std::clamp(call.integer(2), least_nice, most_nice);
  return 0;
}

long get_priority(const SystemCall& call) {
  const Thread* thread = thread_for_priority(call);
  return thread != nullptr ? niceness_base - niceness_in(read(*thread)) : -EINVAL;
}

long get_processor(const SystemCall& call) {
  const int processor = current_processor();
  if (call[0] != 0) *pointer_to<int>(call[0]) = processor;
  return zero_result(call[1], sizeof(unsigned));
}

std::optional<long> control_thread(const SystemCall& call) {
  switch (call.integer(0)) {
    case PR_SET_NAME: return set_name(current(), pointer_to<const char>(call[1]));
    case PR_GET_NAME: return get_name(current(), pointer_to<char>(call[1]));
    case PR_SET_PDEATHSIG: return set_death_signal(call[1]);
    case PR_GET_PDEATHSIG: return get_death_signal(pointer_to<int>(call[1]));
    case PR_SET_TIMERSLACK: return set_timer_slack(call[1]);
    case PR_GET_TIMERSLACK: return read(current()).timer_slack.value_or(usual_timer_slack);
    default: return std::nullopt;
  }
}

}  // namespace heddle::rt::inline kernel
