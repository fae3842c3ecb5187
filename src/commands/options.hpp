#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "project/program.hpp"
#include "search/strategy.hpp"
#include "workers/search.hpp"

namespace heddle::commands {

struct OutputOptions {
  std::filesystem::path folder = "heddle-out";
  bool require_verified = false;
  /// For the report to show: the words after `heddle`.
  std::vector<std::string> command;
};

/// All that the user said to `heddle check`, in one part for each layer that needs it.
/// src/cli/command_line.cpp describes each option.
struct CheckOptions {
  project::ProgramOptions program;

  /// Empty for the default.
  std::string strategy;
  /// Without what depends on the program: the kinds of finding, the targets and the warnings.
  search::SearchOptions search;
  /// Those that `--fault` names. `search` has them too.
  std::vector<FaultKind> fault_kinds;
  std::vector<std::string> targets;
  std::vector<std::string> warnings;
  std::vector<std::string> witnesses;
  std::vector<std::string> suppression_files;
  std::vector<std::string> baseline_files;
  /// What those files hold.
  findings::Baseline baseline;

  workers::WorkOptions work;
  workers::SearchBudget budget;
  bool resume = false;
  OutputOptions output;

  /// The long names of the options on the command line, such as `--seed`.
  std::set<std::string> given;
};

/// Whether the strategy can search under `MemoryModel::c11`. An empty name means the default.
bool knows_weak_memory(std::string_view strategy);

/// For a new search: sets the memory model, unless it was given.
void choose_memory_model(CheckOptions& options, const project::Program& program);

/// For a new search: sets the mode of sleeps, unless it was given.
void choose_sleeps(CheckOptions& options, bool has_framework);

/// For a resumed search: takes from `saved` each option that says how to search and was not given.
void take_saved_options(CheckOptions& options, const workers::SearchConfiguration& saved);

}  // namespace heddle::commands
