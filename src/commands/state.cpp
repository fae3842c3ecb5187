#include "commands/state.hpp"

#include <fmt/core.h>

#include "workers/pursuits.hpp"

namespace heddle::commands {

Report report_of(const State& state, const ProgramMap& program) {
  Report report{.subject = state.subject,
                .strategy = state.strategy,
                .assumptions = state.assumptions,
                .notes = state.notes,
                .coverage = CoverageMap(program).summarise(state.coverage.blocks)};
  report.coverage.history = state.coverage.history;
  if (state.shard)
    report.reasons.push_back(fmt::format("this is shard {} of {}; `heddle merge` gives the verdict of all",
                                         state.shard->number, state.shard->count));
  Tally total{.figures = {{"runs", 0}, {"executions", 0}, {"solver_queries", 0}, {"smt_calls", 0}}};
  for (const Ledger& ledger : state.ledgers) {
    const std::vector<std::string> reasons = ledger.reasons(program);
    for (const std::string& reason : reasons)
      report.reasons.push_back(ledger.test.empty() ? reason : ledger.test + ": " + reason);
    for (const Confirmed& each : ledger.findings) report.findings.push_back(each.finding);
    add_distinct(report.assumptions, ledger.caveats.sentences(Caveat::Kind::assumption, program));
    add_distinct(report.notes, ledger.tally.remarks);
    add_distinct(report.notes, ledger.notes);
    total.add(ledger.tally);
    report.search_seconds += ledger.seconds;

    const Verdict unless_bug = reasons.empty() && !state.shard ? Verdict::verified : Verdict::inconclusive;
    if (!ledger.test.empty())
      report.tests.push_back({ledger.test, ledger.findings.empty() ? unless_bug : Verdict::bug, reasons,
                              ledger.tally.runs(), ledger.seconds});
  }
  report.pursuits = std::move(total.pursuits);
  settle_pursuits(report);
  report.stats = std::move(total.figures);
  return report;
}

}  // namespace heddle::commands
