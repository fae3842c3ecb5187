#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/deadline.hpp"
#include "runner/build.hpp"
#include "runner/runner.hpp"
#include "search/strategy.hpp"

namespace heddle::commands {

/// The `number`-th of `count` parts of a search, from 1.
struct Shard {
  unsigned number = 1;
  unsigned count = 1;

  bool operator==(const Shard&) const = default;
};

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
  std::vector<std::string> warnings;
  std::vector<FindingKind> ignored;
  std::vector<FindingKind> checked;
  std::vector<std::string> witnesses;
  Seconds time{60};
  std::uint64_t max_runs = UINT64_MAX;
  /// 0 for no cap.
  std::uint64_t max_megabytes = 0;
  bool keep_going = false;

  unsigned jobs = 1;
  std::string cluster;
  std::optional<Shard> shard;
  bool resume = false;

  std::filesystem::path out = "heddle-out";
  bool require_verified = false;
};

}  // namespace heddle::commands
