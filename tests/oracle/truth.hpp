#pragma once

#include <optional>

#include "behaviour.hpp"
#include "program.hpp"

namespace oracle {

/// What the program can do under the model, by whichever enumerators can tell. Empty if neither can, or the
/// program is too large. Throws if both can tell, and they differ.
std::optional<Behaviour> truth_of(const Program& program, Model model);

}  // namespace oracle
