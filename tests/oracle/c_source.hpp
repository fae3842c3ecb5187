#pragma once

#include <span>
#include <string>

#include "program.hpp"

namespace oracle {

/// One C file that runs the program whose index is its first argument, or else the first.
std::string to_c(std::span<const Program> programs);

}  // namespace oracle
