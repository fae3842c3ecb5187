// Says what would let the searches finish that ran out of time.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "commands/options.hpp"
#include "report/forecast.hpp"
#include "report/report.hpp"
#include "workers/check_state.hpp"

namespace heddle::commands {

/// By the name of the test, which is empty for a program with none.
using Forecasts = std::map<std::string, report::Forecast>;

/// Takes a small share of `--time` more, after the searches. A failure that it meets goes the usual way to a
/// finding.
Forecasts make_forecasts(workers::CheckState& state, findings::ProgramUnderTest& whole_program,
                         const CheckOptions& options, workers::CoverageLog& coverage,
                         const std::function<void(findings::ConfirmedFinding&)>& on_finding);

/// Completes the reasons about time, and adds the advice to the notes.
void add_forecasts(report::Report& report, const workers::CheckState& state, const Forecasts& forecasts);

}  // namespace heddle::commands
