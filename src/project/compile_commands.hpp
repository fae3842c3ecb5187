// Reads a compilation database, as CMake, Meson and Bear write it.
#pragma once

#include <filesystem>

#include "runner/build.hpp"

namespace heddle::project {

/// Puts the options that `folder/compile_commands.json` has for each of the recipe's sources before the
/// recipe's own. Only those that change what the source means are taken, since the others may be for another
/// compiler. Throws `UserError` if a source is not listed.
void take_compile_commands(const std::filesystem::path& folder, runner::Recipe& recipe);

}  // namespace heddle::project
