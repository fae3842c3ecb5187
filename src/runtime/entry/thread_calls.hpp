// The pthread functions on a thread's settings. libc's own would name the real thread that lends its
// thread-local block, which is gone. Each returns an error number.
#pragma once

#include <pthread.h>

#include "runtime/kernel/thread_settings.hpp"

namespace heddle::rt::inline entry {

int set_thread_name(pthread_t handle, const char* name);
int get_thread_name(pthread_t handle, char* name, std::size_t size);
int set_thread_affinity(pthread_t handle, std::size_t size, const cpu_set_t* processors);
int get_thread_affinity(pthread_t handle, std::size_t size, cpu_set_t* processors);
int set_thread_scheduler(pthread_t handle, int policy, const sched_param* parameters);
int get_thread_scheduler(pthread_t handle, int* policy, sched_param* parameters);
int set_thread_priority(pthread_t handle, int priority);
/// As `pthread_getattr_np`, but for the address of the stack.
int describe_thread(pthread_t handle, pthread_attr_t* attributes);

/// Whether `pthread_create` would accept the policy and the priority that the attributes ask for.
bool has_valid_scheduling(const pthread_attr_t& attributes);
/// The settings of a thread that the running thread is about to create. Empty if nothing has been set.
std::optional<ThreadSettings::OfThread> settings_for_child(const pthread_attr_t* attributes);

}  // namespace heddle::rt::inline entry
