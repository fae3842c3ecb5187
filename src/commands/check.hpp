#pragma once

#include <functional>

#include "commands/options.hpp"
#include "report/report.hpp"

namespace heddle::commands {

struct CheckObserver {
  /// Each finding, once it is confirmed and its witness is on disk.
  std::function<void(const report::Finding&)> on_finding;
  /// A few times a second. `test` is empty unless the program has tests of a framework.
  std::function<void(const workers::Progress&, const std::string& test)> on_progress;
};

/// All of `heddle check`: builds the program, searches it, and fills the output folder.
report::Report check(const CheckOptions& options, const CheckObserver& observer);

}  // namespace heddle::commands
