#include "runtime/entry/thread_calls.hpp"

#include <cerrno>
#include <cstring>
#include <optional>

#include "runtime/base/recorder.hpp"
#include "runtime/sync/lifetime.hpp"

namespace heddle::rt::inline entry {
namespace {

struct Scheduling {
  int policy = SCHED_OTHER;
  sched_param parameters = {};
};

int error_in(long result) { return result < 0 ? static_cast<int>(-result) : 0; }

/// Empty if the new thread is to inherit its creator's.
std::optional<Scheduling> scheduling_in(const pthread_attr_t& attributes) {
  int inheritance = PTHREAD_INHERIT_SCHED;
  pthread_attr_getinheritsched(&attributes, &inheritance);
  if (inheritance == PTHREAD_INHERIT_SCHED) return std::nullopt;
  Scheduling wanted;
  pthread_attr_getschedpolicy(&attributes, &wanted.policy);
  pthread_attr_getschedparam(&attributes, &wanted.parameters);
  return wanted;
}

}  // namespace

int set_thread_name(pthread_t handle, const char* name) {
  const Thread& thread = thread_behind(handle);
  return std::strlen(name) < thread_name_size ? error_in(set_name(thread, name)) : ERANGE;
}

int get_thread_name(pthread_t handle, char* name, std::size_t size) {
  const Thread& thread = thread_behind(handle);
  return size >= thread_name_size ? error_in(get_name(thread, name)) : ERANGE;
}

int set_thread_affinity(pthread_t handle, std::size_t size, const cpu_set_t* processors) {
  return error_in(set_affinity(thread_behind(handle), size, processors));
}

int get_thread_affinity(pthread_t handle, std::size_t size, cpu_set_t* processors) {
  const long filled = get_affinity(thread_behind(handle), size, processors);
  if (filled > 0) std::memset(reinterpret_cast<char*>(processors) + filled, 0, size - filled);
  return error_in(filled);
}

int set_thread_scheduler(pthread_t handle, int policy, const sched_param* parameters) {
  return error_in(set_scheduler(thread_behind(handle), policy, parameters));
}

int get_thread_scheduler(pthread_t handle, int* policy, sched_param* parameters) {
  const Thread& thread = thread_behind(handle);
  *policy = static_cast<int>(get_scheduler(thread));
  return error_in(get_scheduling_parameters(thread, parameters));
}

int set_thread_priority(pthread_t handle, int priority) {
  const sched_param parameters = {priority};
  return error_in(set_scheduling_parameters(thread_behind(handle), &parameters));
}

int describe_thread(pthread_t handle, pthread_attr_t* attributes) {
  const Thread& thread = thread_behind(handle);
  Scheduling scheduling;
  scheduling.policy = static_cast<int>(get_scheduler(thread));
  get_scheduling_parameters(thread, &scheduling.parameters);
  pthread_attr_init(attributes);
  pthread_attr_setstacksize(attributes, thread.stack_size);
  pthread_attr_setschedpolicy(attributes, scheduling.policy);
  pthread_attr_setschedparam(attributes, &scheduling.parameters);
  if (lifetime_of(thread).is_detached) pthread_attr_setdetachstate(attributes, PTHREAD_CREATE_DETACHED);
  return 0;
}

bool has_valid_scheduling(const pthread_attr_t& attributes) {
  const std::optional<Scheduling> wanted = scheduling_in(attributes);
  return !wanted || is_valid_scheduling(wanted->policy, &wanted->parameters);
}

std::optional<ThreadSettings::OfThread> settings_for_child(const pthread_attr_t* attributes) {
  const std::optional<ThreadSettings::OfThread> inherited = settings_to_inherit();
  if (attributes == nullptr) return inherited;
  const std::optional<Scheduling> scheduling = scheduling_in(*attributes);
  cpu_set_t processors = {};
  pthread_attr_getaffinity_np(attributes, sizeof processors, &processors);
  // Attributes that name no processors give them all.
  const bool names_processors = CPU_COUNT(&processors) != CPU_SETSIZE && CPU_COUNT(&processors) != 0;
  if (!scheduling && !names_processors) return inherited;

  add_assumption(AssumptionKind::requests_granted);
  ThreadSettings::OfThread settings = inherited.value_or(ThreadSettings::OfThread{});
  settings.changes++;
  if (names_processors) settings.processors = granted_processors(processors);
  if (scheduling) {
    settings.policy = scheduling->policy;
    settings.priority = scheduling->parameters.sched_priority;
  }
  return settings;
}

}  // namespace heddle::rt::inline entry
