#pragma once

#include <vector>

#include "findings/program_under_test.hpp"
#include "findings/witness.hpp"
#include "report/report.hpp"

namespace heddle::findings {

struct UnconfirmedFailure {
  Signature signature;
  SiteId site = SiteId::none;
  RecordedRun run;
  /// Which run of its job met the failure, from 1.
  std::uint64_t ordinal = 0;
};

struct ConfirmedFinding {
  report::Finding finding;
  /// Its origin is empty, except that it has a hash if the finding is from an earlier build of the program.
  Witness witness;
};

struct Confirmation {
  /// Empty if the failure did not happen again. Otherwise it comes first. A race in a Java library is
  /// followed by the run's races in other classes, since a new JVM for each of those would take seconds.
  std::vector<ConfirmedFinding> confirmed;
  /// A run that might have failed was cut short, or never made.
  bool ran_out_of_time = false;
};

/// Needs a run that was made with `Recording::explain`. Leaves `test`, `witness` and `run` for the caller.
report::Finding explain(const ProgramMap& program, const Trace& trace, const Failure& failure);

/// Shrinks the failing run for at most `shrinking_time`, and then repeats it in a new process with real
/// threads. Only a failure that happens again there is a finding. Gives up when `deadline` is overdue.
Confirmation confirm(ProgramUnderTest& program, const UnconfirmedFailure& failure, Seconds shrinking_time,
                     const Deadline& deadline);

}  // namespace heddle::findings
