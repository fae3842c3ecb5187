#pragma once

#include <span>
#include <string>
#include <string_view>

#include "program.hpp"

namespace oracle {

/// One C file that runs the program whose index is its first argument, or else the first.
std::string to_c(std::span<const Program> programs);

/// The C file of the binary library, which a program needs if it `calls_library`. heddle must not build it.
std::string_view library_source();

}  // namespace oracle
