#include "commands/forecasts.hpp"

#include <algorithm>

#include "report/reasons.hpp"
#include "workers/forecast.hpp"

namespace heddle::commands {
namespace {

using workers::SearchState;

constexpr double share_of_time = 0.05;
constexpr Seconds least_time{0.3};
constexpr Seconds most_time{3};
/// Each test of a framework has to be started first. Those that this leaves no time for get no forecast.
constexpr Seconds time_to_start_tests{2};
constexpr Seconds time_to_repeat_a_failure{1};

bool ran_out_of_time(const SearchState& search) {
  return !search.units.empty() && search.stopped_because.kind == GapKind::time_limit;
}

}  // namespace

Forecasts make_forecasts(workers::CheckState& state, findings::ProgramUnderTest& whole_program,
                         const CheckOptions& options, workers::CoverageLog& coverage,
                         const std::function<void(findings::ConfirmedFinding&)>& on_finding) {
  // A shard knows only its own part, and these runs would keep to no limit on runs or memory.
  if (state.shard || options.given.contains("--max-runs") || options.given.contains("--memory")) return {};
  const auto count = std::ranges::count_if(state.searches, ran_out_of_time);
  const Seconds time =
      std::min(options.budget.time, std::clamp(options.budget.time * share_of_time, least_time, most_time));
  const Clock::time_point end = after(time + time_to_start_tests);
  Forecasts forecasts;
  for (SearchState& search : state.searches) {
    if (!ran_out_of_time(search) || interrupted() || Clock::now() > end) continue;
    std::optional<findings::ProgramUnderTest> one_test;
    if (!search.test.empty()) one_test.emplace(search.launch);
    findings::ProgramUnderTest& program = one_test ? *one_test : whole_program;
    workers::SearchConfiguration configuration = state.configuration;
    configuration.launch = search.launch;

    const workers::ForecastResult result = forecast(program, configuration, search, time / count);
    forecasts[search.test] = result.forecast;
    if (!result.failing) continue;
    const workers::SearchHooks hooks{on_finding, [](const workers::Progress&) {}, [](bool) {}};
    workers::Search(program, configuration, options.work, {time_to_repeat_a_failure}, search, coverage, hooks)
        .retry(*result.failing);
  }
  return forecasts;
}

void add_forecasts(report::Report& report, const workers::CheckState& state, const Forecasts& forecasts) {
  for (const SearchState& search : state.searches) {
    const auto found = forecasts.find(search.test);
    if (found == forecasts.end()) continue;
    const report::Forecast& forecast = found->second;
    const std::string usual = report::sentence_for(search.stopped_because);
    const std::string better =
        report::sentence_for(search.stopped_because, forecast, search.seconds, state.searches.size() > 1);
    const std::string lead = search.test.empty() ? "" : search.test + ": ";
    std::ranges::replace(report.reasons, lead + usual, lead + better);
    for (report::TestResult& test : report.tests)
      if (test.name == search.test) std::ranges::replace(test.reasons, usual, better);
    if (forecast.runs > 0) report.stats["estimated_runs"] += forecast.runs;
    if (!forecast.advice.empty()) report.notes.push_back(lead + forecast.advice);
  }
}

}  // namespace heddle::commands
