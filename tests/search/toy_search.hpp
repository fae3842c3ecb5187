#pragma once

#include <memory>
#include <utility>

#include "search/table.hpp"
#include "solver/solver.hpp"
#include "toy_program.hpp"

namespace heddle::toy {

/// One strategy at work on a toy program.
struct Search {
  Search(Program subject, decltype(search::StrategyEntry::make) make, search::SearchOptions options = {})
      : program(std::move(subject)),
        context{.program = program.map(), .solver = solver, .options = std::move(options)},
        strategy(make(context)) {}

  /// Makes the next run, if there is one. The trace lasts until the run after it.
  std::optional<Trace> run() {
    const Test* test = strategy->propose();
    if (test == nullptr) return std::nullopt;
    const Continue* policy = std::get_if<Continue>(&test->policy);
    const Trace trace = program.run(*test, policy != nullptr ? policy->asleep : std::vector<ThreadId>());
    strategy->learn(trace);
    return trace;
  }

  /// Returns the number of runs.
  unsigned run_to_end() {
    unsigned runs = 0;
    while (run()) runs++;
    return runs;
  }

  Program program;
  solver::Solver solver;
  search::SearchContext context;
  std::unique_ptr<search::Strategy> strategy;
};

}  // namespace heddle::toy
