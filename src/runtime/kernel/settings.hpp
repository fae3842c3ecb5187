// What the program sets about its whole process. It is kept for the run.
#pragma once

#include <sys/resource.h>

#include <array>
#include <optional>

#include "runtime/base/process.hpp"

namespace heddle::rt::inline kernel {

struct ProcessSettings : RunPart<ProcessSettings> {
  /// Restores the `umask`.
  ~ProcessSettings();

  std::array<std::optional<rlimit>, RLIM_NLIMITS> limits;
  std::optional<long> initial_creation_mask;
  // Options of `prctl`, which change nothing that a run does.
  bool is_dumpable = true;
  bool has_no_huge_pages = false;
  bool keeps_capabilities = false;
  bool gains_no_privileges = false;
};

/// Ends the run if the program's own limit would have refused this new descriptor.
void check_descriptor_limit(long descriptor);

// System calls.
long set_creation_mask(const SystemCall& call);
long get_or_set_limit(int process, Word resource, const rlimit* wanted, rlimit* old);
long control_process(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
