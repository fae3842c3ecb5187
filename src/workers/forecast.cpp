#include "workers/forecast.hpp"

#include <set>

#include "findings/rerun.hpp"
#include "findings/stale_reads.hpp"
#include "runner/core_lease.hpp"
#include "search/estimate/tree_estimate.hpp"
#include "solver/solver.hpp"

namespace heddle::workers {
namespace {

class Forecaster {
 public:
  Forecaster(findings::ProgramUnderTest& program, const SearchConfiguration& configuration,
             const SearchState& state)
      : program_(program),
        strategy_(configuration.strategy),
        state_(state),
        known_failures_(state.known_failures()),
        solver_({.should_stop = [this] { return program_.deadline().passed(); }}),
        context_{.program = program.map(),
                 .solver = solver_,
                 .options = configuration.options,
                 .watched = state.units.front().watched,
                 .covered = program.covered()} {}

  ForecastResult run() {
    const std::unique_ptr<search::TreeEstimate> estimate = search::TreeEstimate::of(strategy_, context_);
    if (!estimate) {
      execute(context_.blank_test());
      return result_;
    }
    runner::CoreLease lease;
    while (const Test* test = estimate->propose()) {
      const Trace& trace = execute(*test);
      if (result_.failing || program_.deadline().passed()) break;
      lease.renew(Clock::now());
      estimate->learn(trace);
    }
    // `auto` gives only a part of its time to the member that can finish.
    const std::uint64_t runs = state_.statistics.figure(strategy_ == "auto" ? "runs_by_graph" : "runs");
    if (runs == 0) return result_;
    const search::SearchSize size = estimate->size();
    result_.forecast.runs = static_cast<std::uint64_t>(size.runs);
    result_.forecast.seconds = size.runs * state_.seconds / static_cast<double>(runs);
    result_.forecast.is_settled = size.is_settled;
    return result_;
  }

 private:
  const Trace& execute(const Test& test) {
    const Trace& trace = program_.run(test);
    if (trace.outgrows_watch_set()) context_.watched.add(trace);
    if (trace.events.size() > longest_run_ && !program_.deadline().is_overdue()) {
      longest_run_ = trace.events.size();
      result_.forecast.advice = report::what_to_make_smaller(context_.program, trace);
    }
    for (const Failure& failure : trace.failures)
      if (is_new(trace, failure)) result_.failing = findings::test_to_reach(test, trace, failure);
    return trace;
  }

  [[nodiscard]] bool is_new(const Trace& trace, const Failure& failure) const {
    return context_.options.semantics.kinds.has(failure.kind) &&
           !known_failures_.contains(findings::signature_of(context_.program, trace, failure)) &&
           !findings::has_doubtful_stale_reads(trace) && findings::is_allowed(trace, failure);
  }

  findings::ProgramUnderTest& program_;
  const std::string& strategy_;
  const SearchState& state_;
  const std::set<findings::Signature> known_failures_;
  solver::Solver solver_;
  search::SearchContext context_;
  std::size_t longest_run_ = 0;
  ForecastResult result_;
};

}  // namespace

ForecastResult forecast(findings::ProgramUnderTest& program, const SearchConfiguration& configuration,
                        const SearchState& state, Seconds time) {
  program.use_threads(state.units.front().threads);
  program.deadline().set(after(time));
  return Forecaster(program, configuration, state).run();
}

}  // namespace heddle::workers
