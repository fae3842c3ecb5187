#pragma once

#include <string>
#include <vector>

#include "commands/options.hpp"
#include "report/report.hpp"

namespace heddle::commands {

struct MergeOptions {
  /// The output folders of the shards.
  std::vector<std::string> folders;
  OutputOptions output;
};

/// All of `heddle merge`. It runs nothing, and says `verified` only if all shards are there and complete.
report::Report merge(const MergeOptions& options);

}  // namespace heddle::commands
