#pragma once

#include "report/report.hpp"
#include "workers/check_state.hpp"

namespace heddle::commands {

/// Has the verdict proved, and puts it into the user's terms. Leaves `generated_tests` and what the
/// output options say for the caller.
report::Report report_of(const workers::CheckState& state, const ProgramMap& program);

}  // namespace heddle::commands
