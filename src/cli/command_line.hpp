#pragma once

#include <string>
#include <variant>
#include <vector>

#include "commands/merge.hpp"
#include "commands/options.hpp"
#include "commands/replay.hpp"

namespace heddle::cli {

struct CheckRequest {
  commands::CheckOptions options;
  bool quiet = false;
};

/// Help, the version, the manual page or a completion script.
struct PrintRequest {
  std::string text;
};

/// From another heddle, which wants this one as a worker.
struct WorkRequest {};

using Request =
    std::variant<CheckRequest, commands::ReplayOptions, commands::MergeOptions, WorkRequest, PrintRequest>;

/// `words` are without the program's name. Throws `UserError` for wrong use.
Request parse_command_line(std::vector<std::string> words);

}  // namespace heddle::cli
