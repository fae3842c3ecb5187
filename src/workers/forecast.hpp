#pragma once

#include <optional>

#include "report/forecast.hpp"
#include "workers/search_state.hpp"

namespace heddle::workers {

struct ForecastResult {
  report::Forecast forecast;
  /// A run that met a failure which the search has not. It ended the estimate.
  std::optional<Test> failing;
};

/// Spends `time` on a random part of an unfinished search, to say how long all of it would take and what
/// makes it large. The runs count for nothing else.
ForecastResult forecast(findings::ProgramUnderTest& program, const SearchConfiguration& configuration,
                        const SearchState& state, Seconds time);

}  // namespace heddle::workers
