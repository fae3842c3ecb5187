#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/deadline.hpp"
#include "runner/build.hpp"
#include "runner/runner.hpp"
#include "search/strategy.hpp"

namespace heddle {

/// All that the user said to `heddle check`. src/cli/command_line.cpp describes each.
struct CheckOptions {
  std::vector<std::string> inputs;
  /// Without its files, which come from `inputs`.
  Recipe recipe;
  /// Without its executable.
  Launch launch;
  std::string property;
  std::string gtest_filter;

  std::string strategy;
  SearchOptions search;
  std::vector<std::string> targets;
  std::vector<FindingKind> ignored;
  std::vector<FindingKind> checked;
  std::vector<std::string> witnesses;
  Seconds time{60};
  std::uint64_t max_runs = UINT64_MAX;
  bool keep_going = false;
  unsigned jobs = 0;

  std::filesystem::path out = "heddle-out";
  bool require_verified = false;
};

}  // namespace heddle
