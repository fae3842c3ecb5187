// The manual page and shell completion, made from the declarations of the options.
#pragma once

#include <string>
#include <vector>

namespace heddle::cli {

struct OptionReference {
  /// With their dashes.
  std::vector<std::string> names;
  /// Such as `DURATION`; empty for a flag.
  std::string value;
  std::vector<std::string> choices;
  std::string help;
};

struct CommandReference {
  std::string name;
  std::string usage;
  std::string summary;
  std::vector<OptionReference> options = {};
};

std::string manual_page(const std::vector<CommandReference>& commands);
/// For bash, and for zsh after `bashcompinit`.
std::string completion_script(const std::vector<CommandReference>& commands);

}  // namespace heddle::cli
