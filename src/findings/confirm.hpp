#pragma once

#include <optional>

#include "findings/subject.hpp"
#include "findings/witness.hpp"
#include "report/report.hpp"

namespace heddle::findings {

struct Confirmed {
  Finding finding;
  /// Without its origin.
  Witness witness;
};

/// Shrinks the suspect's run for at most `shrinking`, and then repeats it in a new process with real threads.
/// Only a failure that happens again there is a finding.
std::optional<Confirmed> confirm(Subject& subject, const Suspect& suspect, Seconds shrinking);

}  // namespace heddle::findings
