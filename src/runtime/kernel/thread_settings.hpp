// What the kernel keeps for each thread: its name, priority, processors and the like. None of it changes how
// threads are scheduled, but it reads back, and a new thread inherits it.
//
// A thread's calls on its own settings are steps only once some run has shown another thread to use them.
// Each function that returns a number does as its system call, with a negated error number for a failure.
#pragma once

#include <sched.h>

#include <array>
#include <optional>

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline kernel {

/// With its terminator.
inline constexpr Word thread_name_size = 16;

struct ThreadSettings : RunPart<ThreadSettings> {
  /// What is empty has not been set.
  struct OfThread {
    /// A word, since the spin detector reads it as memory.
    Word changes = 0;
    std::optional<std::array<char, thread_name_size>> name;
    std::optional<int> niceness;
    std::optional<cpu_set_t> processors;
    std::optional<Word> timer_slack;
    int policy = SCHED_OTHER;
    int priority = 0;
    int death_signal = 0;
  };

  /// By rank. Most programs need none.
  RunMap<OfThread*> threads;
};

/// For a thread that the running thread is about to create. Returns what `inherit_settings` is to give it.
std::optional<ThreadSettings::OfThread> settings_to_inherit();
void inherit_settings(const Thread& child, const ThreadSettings::OfThread& settings);

/// The thread that a call names by `id`, in which 0 means the caller. Another process is a gap.
Thread& thread_with_id(int id);

/// A name that is too long is cut.
long set_name(const Thread& thread, const char* name);
long get_name(const Thread& thread, char* name);

/// Those that a thread may use once it has asked for these.
cpu_set_t granted_processors(const cpu_set_t& wanted);
long set_affinity(const Thread& thread, Word size, const void* mask);
long get_affinity(const Thread& thread, Word size, void* mask);
/// The first that the running thread may use.
int current_processor();

/// Whether `sched_setscheduler` would accept these.
bool is_valid_scheduling(int policy, const sched_param* parameters);
long set_scheduler(const Thread& thread, int policy, const sched_param* parameters);
long set_scheduling_parameters(const Thread& thread, const sched_param* parameters);
long get_scheduler(const Thread& thread);
long get_scheduling_parameters(const Thread& thread, sched_param* parameters);

/// The size of the first `struct sched_attr`.
inline constexpr Word scheduling_attributes_size = 48;

long set_scheduling_attributes(const SystemCall& call);
long get_scheduling_attributes(const SystemCall& call);
long set_priority(const SystemCall& call);
long get_priority(const SystemCall& call);
long get_processor(const SystemCall& call);

/// The options of `prctl` that concern the running thread. Empty for any other.
std::optional<long> control_thread(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
