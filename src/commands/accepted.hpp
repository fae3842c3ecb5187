// What `--suppressions` and `--baseline` mean for a check.
#pragma once

#include <string>
#include <vector>

#include "commands/options.hpp"
#include "report/report.hpp"
#include "workers/check_state.hpp"

namespace heddle::commands {

/// Reads the files that the two options name, into `program.launch.suppressions` and `baseline`.
CheckOptions with_accepted_findings(CheckOptions options);

/// For a resumed search: takes from `saved` whichever of the two was not given.
void take_saved_acceptance(CheckOptions& options, const workers::SearchConfiguration& saved);

/// Whether a failure that is accepted would end its run, and hide what the other threads go on to do.
bool accepts_fatal_failure(const CheckOptions& options);

/// Notes the suppressions that can match nothing, and the known findings that the search did not meet.
void note_idle_acceptance(const workers::CheckState& state, std::vector<std::string>& notes);

}  // namespace heddle::commands
