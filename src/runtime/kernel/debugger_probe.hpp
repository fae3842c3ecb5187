#pragma once

#include <string_view>

#include "runtime/base/modules.hpp"
#include "runtime/base/test_run.hpp"
#include "runtime/schedule/fault_choice.hpp"

namespace heddle::rt::inline kernel {

/// Whether a test framework's own code opens the path to look for a debugger. It takes a missing file to mean
/// that there is none.
inline bool is_probe_for_debugger(std::string_view path) {
  const bool is_status = path.starts_with("/proc/") && (path.ends_with("/stat") || path.ends_with("/status"));
  if (!is_status || !has_test_framework) return false;
  // With no call in progress, `main` is the framework's.
  return calling_site() == nullptr || part<TestRun>().calls_framework.get(address_of(calling_site()));
}

}  // namespace heddle::rt::inline kernel
