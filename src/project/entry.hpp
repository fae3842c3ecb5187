#pragma once

#include <string>

#include "trace/program_map.hpp"

namespace heddle::project {

/// Throws `UserError`, with the functions that would do, if `entry` is not empty and the compiler found no
/// function of that name.
void require_entry(const std::string& entry, const ProgramMap& program);

}  // namespace heddle::project
