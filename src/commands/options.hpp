#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "project/program.hpp"
#include "search/strategy.hpp"
#include "workers/search.hpp"

namespace heddle::commands {

struct OutputOptions {
  std::filesystem::path folder = "heddle-out";
  bool require_verified = false;
};

/// All that the user said to `heddle check`, in one part for each layer that needs it.
/// src/cli/command_line.cpp describes each option.
struct CheckOptions {
  project::ProgramOptions program;

  /// Empty for the default.
  std::string strategy;
  /// Without what depends on the program: the kinds of finding, the targets and the warnings.
  search::SearchOptions search;
  std::vector<std::string> targets;
  std::vector<std::string> warnings;
  std::vector<std::string> witnesses;

  workers::WorkOptions work;
  workers::SearchBudget budget;
  bool resume = false;
  OutputOptions output;
};

}  // namespace heddle::commands
