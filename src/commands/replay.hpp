#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "report/report.hpp"

namespace heddle::commands {

struct ReplayOptions {
  std::filesystem::path witness;
  /// Fill `Replayed::trace`.
  bool trace = false;
  /// Stop in gdb at the failure.
  bool gdb = false;
  /// Wait for a Java debugger on this port.
  std::optional<std::uint16_t> jdwp;
  /// For gdb to run when it has stopped there, or when a breakpoint has stopped it sooner.
  std::vector<std::string> gdb_commands;
  /// For gdb to run before it starts the program.
  std::vector<std::string> breakpoints;
};

struct Replayed {
  /// None if the run ended with no finding.
  std::optional<report::Finding> finding;
  /// Whether it is the finding that the witness records.
  bool as_recorded = false;
  std::string output;
  /// As text, for developers.
  std::string trace;
  std::vector<std::string> notes;
};

/// Runs a witness in a new process with real threads. If the sources have changed or the kept executable is
/// gone, it builds the program again. Throws `UserError` if the witness no longer fits the program.
/// gdb starts after `show` has returned.
void replay(const ReplayOptions& options, const std::function<void(const Replayed&)>& show);

}  // namespace heddle::commands
