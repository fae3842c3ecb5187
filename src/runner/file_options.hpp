// An option of a recipe can be for one of its files alone. It is then written `--only-for=FILE=OPTION`.
#pragma once

#include <string>
#include <vector>

#include "runner/build.hpp"

namespace heddle::runner {

inline constexpr std::string_view only_for_flag = "--only-for=";

inline std::string only_for(const std::string& file, const std::string& option) {
  return std::string(only_for_flag) + file + "=" + option;
}

/// As the compiler takes them, for one of the recipe's files.
inline std::vector<std::string> options_for(const Recipe& recipe, const std::string& file) {
  const std::string own = only_for(file, "");
  std::vector<std::string> options;
  for (const std::string& option : recipe.options) {
    if (option.starts_with(own)) {
      options.push_back(option.substr(own.size()));
    } else if (!option.starts_with(only_for_flag)) {
      options.push_back(option);
    }
  }
  return options;
}

}  // namespace heddle::runner
