#include "commands/check_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "commands/accepted.hpp"
#include "report/accepted.hpp"
#include "report/reasons.hpp"
#include "search/interference/conclusion.hpp"
#include "verdict/proof.hpp"

namespace heddle::commands {
namespace {

using report::Report;
using workers::add_distinct;

report::VerdictKind kind_of(const verdict::Verdict& verdict) {
  if (std::holds_alternative<verdict::Proof>(verdict)) return report::VerdictKind::verified;
  if (std::holds_alternative<verdict::Findings>(verdict)) return report::VerdictKind::bug;
  return report::VerdictKind::inconclusive;
}

/// Without the gap of a shard, which the report gives once for all tests.
std::vector<std::string> reasons_of(verdict::Gaps gaps, const ProgramMap& program) {
  // This puts the lines of each sentence in the order of the program.
  std::ranges::sort(gaps.others, {}, &Gap::site);
  std::vector<std::string> reasons = report::sentences_for(gaps.others, program);
  if (gaps.stop) reasons.insert(reasons.begin(), report::sentence_for(*gaps.stop));
  return reasons;
}

bool ignores_exit_status(const workers::CheckState& state) {
  return std::ranges::any_of(state.assumptions, [](const Assumption& assumption) {
    const bool is_ignored = assumption.kind == AssumptionKind::finding_ignored &&
                            assumption.subject == name_of(FindingKind::exit_status);
    return is_ignored || assumption.kind == AssumptionKind::one_property;
  });
}

/// Where the statuses are no reason, because the program has inputs.
void note_exit_statuses(const verdict::Evidence& evidence, std::vector<std::string>& notes) {
  const std::set<std::uint8_t>& seen = evidence.exits.failing_statuses;
  if (seen.empty() || !evidence.exits.has_inputs || evidence.ignores_exit_status) return;
  constexpr std::size_t max_shown = 8;
  std::vector<unsigned> shown(seen.begin(), seen.end());
  shown.resize(std::min(shown.size(), max_shown));
  add_distinct(notes,
               {fmt::format("some runs exited with status {}{}; --check exit-status makes that a finding",
                            fmt::join(shown, ", "), shown.size() < seen.size() ? " or others" : "")});
}

search::interference::Circumstances circumstances_of(const verdict::Evidence& evidence) {
  const bool has_all_shards = !evidence.shard && evidence.missing_shards.empty() && !evidence.shards_disagree;
  const auto weak_atomics =
      std::ranges::count(evidence.assumptions, AssumptionKind::sequential_consistency, &Assumption::kind);
  return {.is_finished = evidence.units_left == 0 && has_all_shards,
          .assumes_sequential_consistency = weak_atomics != 0};
}

bool confirms(const report::Finding& finding, const TargetStatus& target) {
  if (finding.kind != target.kind) return false;
  const std::vector<SourceLine> locations = finding.locations();
  const auto is_involved = [&](const SourceLine& place) {
    return std::ranges::any_of(locations, [&](const SourceLine& other) {
      return other.line == place.line && other.file == place.file;
    });
  };
  const bool needs_all = target.kind == FindingKind::data_race || target.kind == FindingKind::target;
  return needs_all ? std::ranges::all_of(target.places, is_involved)
                   : std::ranges::any_of(target.places, is_involved);
}

/// Marks the targets that a finding confirms, whichever strategy made it. Unless guided search ran alone, its
/// own guesses are dropped, but for those that led to a finding.
void conclude_targets(Report& report) {
  for (TargetStatus& target : report.targets) {
    const auto confirms_it = [&](const report::Finding& finding) { return confirms(finding, target); };
    if (std::ranges::none_of(report.findings, confirms_it)) continue;
    target.state = TargetStatus::State::confirmed;
    target.prospect = {};
    if (target.remoteness == 0) continue;
    // The finding came from another run than the one that the status describes.
    target.remoteness = 0;
    target.obstacle = {};
    target.trace.clear();
    target.refinements.clear();
  }
  if (report.strategy != "guided")
    std::erase_if(report.targets,
                  [](const TargetStatus& target) { return !target.is_given && target.trace.empty(); });
}

}  // namespace

Report report_of(const workers::CheckState& state, const ProgramMap& program) {
  Report report{.subject = state.subject,
                .compiler_options = state.origin.recipe.options,
                .strategy = state.configuration.strategy,
                .notes = state.notes,
                .coverage = report::CoverageMap(program).summarise(state.coverage.blocks)};
  report.coverage.history = state.coverage.history;
  for (const Assumption& assumption : state.assumptions)
    report.assumptions.push_back(report::sentence_for(assumption));

  workers::Statistics total{
      .figures = {{"runs", 0}, {"executions", 0}, {"solver_queries", 0}, {"smt_calls", 0}}};
  std::vector<verdict::Verdict> verdicts;
  for (const workers::SearchState& search : state.searches) {
    verdict::Evidence evidence = search.evidence();
    evidence.shard = state.shard;
    evidence.missing_shards = state.missing_shards;
    evidence.ignores_exit_status = ignores_exit_status(state);
    const search::Summary conclusion =
        search::interference::conclude(search.statistics.interference, circumstances_of(evidence), program);
    if (evidence.units_left != 0)
      std::ranges::copy(conclusion.gaps, std::back_inserter(evidence.strategy_gaps));
    verdicts.push_back(prove(evidence));

    const verdict::Gaps gaps = gaps_of(verdicts.back());
    const std::vector<std::string> reasons = reasons_of(gaps, program);
    for (const std::string& reason : reasons)
      report.reasons.push_back(search.test.empty() ? reason : search.test + ": " + reason);
    if (!search.test.empty())
      report.tests.push_back({search.test, kind_of(verdicts.back()), reasons, search.statistics.runs(),
                              search.seconds, std::ranges::any_of(gaps.others, verdict::leaves_test_undone)});
    for (const findings::ConfirmedFinding& each : search.findings) report.findings.push_back(each.finding);
    add_distinct(report.assumptions, report::sentences_for(evidence.assumptions, program));
    add_distinct(report.assumptions,
                 report::sentences_for(report::implied_by(state.assumptions, evidence.assumptions), program));
    report::add_suppressed(evidence.assumptions, program, report.suppressed);
    add_distinct(report.notes, search.statistics.remarks);
    add_distinct(report.notes, conclusion.remarks);
    add_distinct(report.notes, search.notes);
    note_exit_statuses(evidence, report.notes);
    total.add(search.statistics);
    total.add({.figures = conclusion.figures});
    report.search_seconds += search.seconds;
  }

  if (report.tests.size() > 1)
    add_distinct(report.assumptions,
                 {report::sentence_for(Assumption{AssumptionKind::tests_are_independent})});

  const verdict::Verdict& overall = verdict::worst_of(verdicts);
  report.verdict = kind_of(overall);
  if (const std::optional<Gap> shard = gaps_of(overall).shard)
    report.reasons.insert(report.reasons.begin(), report::sentence_for(*shard));
  note_idle_acceptance(state, report.notes);
  report.targets = std::move(total.targets);
  conclude_targets(report);
  report.stats = std::move(total.figures);
  return report;
}

}  // namespace heddle::commands
