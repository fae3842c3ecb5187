// Whether a saved check belongs with another, and what `--resume` can keep of it.
#pragma once

#include "workers/check_state.hpp"

namespace heddle::workers {

/// For `CheckState::installation`.
std::string this_installation();

/// The executables are the same, or two installations of heddle built them from the same sources.
bool is_same_program(const CheckState& saved, const CheckState& fresh);

/// Compares the options that shape the search, except for the shard.
bool have_same_options(const CheckState& a, const CheckState& b);

/// The state to go on from, given one that has done nothing yet and a saved one of the same program and
/// options.
///
/// Work units, gaps and coverage name sites and addresses, which hold for one executable only. So if the
/// executables differ, the search starts again, as does one of format 1, whose units no strategy reads.
/// Findings and figures are kept, and coverage is measured anew by repeating the runs that made it.
CheckState resumed(CheckState saved, CheckState fresh, const ProgramMap& map);

}  // namespace heddle::workers
