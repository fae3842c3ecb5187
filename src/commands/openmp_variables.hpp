// The variables of the environment that shape an OpenMP program's runs, and that a witness therefore records.
#pragma once

#include <string>
#include <vector>

namespace heddle::commands {

/// heddle's own, as sorted `NAME=value` entries.
std::vector<std::string> openmp_variables();

/// Makes these the only ones that programs get from now on. Entries of any other name are ignored.
void set_openmp_variables(const std::vector<std::string>& entries);

}  // namespace heddle::commands
