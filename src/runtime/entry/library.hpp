// What heddle knows of functions that are not instrumented. The rows are in runtime/library.def.
#pragma once

#include <string_view>

#include "runtime/entry/behaviour.hpp"

namespace heddle::rt::inline entry {

/// That of the function's row, or else the unknown effect. `library` is the file's name without its folder.
const Behaviour& behaviour_of(std::string_view symbol, std::string_view library, bool is_in_runtime);

}  // namespace heddle::rt::inline entry
