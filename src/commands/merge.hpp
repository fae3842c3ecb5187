#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace heddle::commands {

struct MergeOptions {
  /// The output folders of the shards.
  std::vector<std::string> folders;
  std::filesystem::path out = "heddle-out";
  bool require_verified = false;
};

/// All of `heddle merge`. It runs nothing, and says `verified` only if all shards are there and complete.
Report merge(const MergeOptions& options);

}  // namespace heddle::commands
