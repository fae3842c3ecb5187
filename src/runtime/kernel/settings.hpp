// What the program sets about its own process. A setting is either kept for the run and applied, or dropped,
// and then it is a gap to read it back.
#pragma once

#include <sched.h>
#include <sys/resource.h>

#include <array>
#include <optional>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

/// Those that are dropped, since they change nothing that a run does.
enum class Setting : std::uint8_t { thread_name, priority, scheduling, affinity, process_option, count };

struct ProcessSettings : RunPart<ProcessSettings> {
  struct Dropped {
    bool was_set = false;
    /// Of the reads while there were other threads: the first reader, and whether another has followed.
    ThreadId reader = ThreadId::none;
    bool has_more_readers = false;
  };

  /// Restores the `umask`.
  ~ProcessSettings();

  std::array<Dropped, static_cast<unsigned>(Setting::count)> dropped;
  std::array<std::optional<rlimit>, RLIM_NLIMITS> limits;
  std::optional<long> initial_creation_mask;
};

/// Returns 0, as the call that sets it does.
long drop_setting(Setting setting);
/// Ends the run if the answer could be out of date.
void before_reading(Setting setting);

/// Ends the run if the program's own limit would have refused this new descriptor.
void check_descriptor_limit(long descriptor);

// System calls.
long set_creation_mask(const SystemCall& call);
long get_or_set_limit(int process, Word resource, const rlimit* wanted, rlimit* old);
long get_priority(const SystemCall& call);
long set_priority(const SystemCall& call);
long set_affinity(const SystemCall& call);
long set_scheduler(int policy, const sched_param* parameters);
long set_scheduling_parameters(const sched_param* parameters);
long get_scheduler();
long get_scheduling_parameters(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
