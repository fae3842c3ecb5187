#include "verdict/proof.hpp"

#include <algorithm>
#include <string>

#include "support/check.hpp"

namespace heddle::verdict {
namespace {

/// One condition for `verified`. A rule adds a gap for each way in which the evidence fails it.
using Rule = void (*)(const Evidence&, Gaps&);

Gap gap_about(GapKind kind, Shard shard) {
  return {.kind = kind, .subject = std::to_string(shard.number), .number = shard.count};
}

void search_is_not_one_shard(const Evidence& evidence, Gaps& gaps) {
  if (evidence.shard) gaps.shard = gap_about(GapKind::one_shard, *evidence.shard);
}

void every_shard_is_present(const Evidence& evidence, Gaps& gaps) {
  for (const Shard shard : evidence.missing_shards)
    gaps.others.push_back(gap_about(GapKind::shard_missing, shard));
}

void shards_divided_the_search_alike(const Evidence& evidence, Gaps& gaps) {
  if (evidence.shards_disagree) gaps.others.push_back({GapKind::shards_disagree});
}

void every_unit_is_exhausted(const Evidence& evidence, Gaps& gaps) {
  if (evidence.units_left > 0) gaps.stop = evidence.stopped_because;
}

void every_run_was_followed_exactly(const Evidence& evidence, Gaps& gaps) {
  gaps.others.insert(gaps.others.end(), evidence.run_gaps.begin(), evidence.run_gaps.end());
}

void strategy_met_no_bound(const Evidence& evidence, Gaps& gaps) {
  gaps.others.insert(gaps.others.end(), evidence.strategy_gaps.begin(), evidence.strategy_gaps.end());
}

void every_failure_was_reproduced(const Evidence& evidence, Gaps& gaps) {
  for (const UnreproducedFailure& failure : evidence.unreproduced_failures) {
    const GapKind kind =
        failure.ran_out_of_time ? GapKind::failure_not_confirmed_in_time : GapKind::unreproduced_failure;
    gaps.others.push_back({kind, failure.site, std::string(name_of(failure.kind)), failure.witness});
  }
}

void test_passed_in_every_execution(const Evidence& evidence, Gaps& gaps) {
  // A runner that says what became of the test knows more of the cause.
  if (!evidence.is_test || std::ranges::any_of(evidence.run_gaps, leaves_test_undone)) return;
  for (const TestProgress progress : evidence.exits.test_progress) {
    switch (progress) {
      case TestProgress::passed: break;
      case TestProgress::skipped: gaps.others.push_back({GapKind::test_skipped}); break;
      case TestProgress::started: gaps.others.push_back({GapKind::test_result_unseen}); break;
      default:
        gaps.others.push_back(
            {.kind = GapKind::test_not_run, .subject = "the program ended before it began"});
    }
  }
}

/// A program with inputs may rightly refuse some. One without is most likely a test, which has failed.
void program_without_inputs_succeeds(const Evidence& evidence, Gaps& gaps) {
  if (evidence.ignores_exit_status || evidence.exits.has_inputs) return;
  // Catch2 has a status for a test that was skipped, which is a gap already.
  if (evidence.is_test && evidence.exits.test_progress.contains(TestProgress::skipped)) return;
  for (const std::uint8_t status : evidence.exits.failing_statuses)
    gaps.others.push_back({.kind = GapKind::failing_exit_status, .number = status});
}

/// A shard may have no execution while the whole search has. A search that stopped has its reason already.
void some_run_was_an_execution(const Evidence& evidence, Gaps& gaps) {
  const bool is_whole = !evidence.shard && evidence.missing_shards.empty() && !gaps.stop;
  if (is_whole && evidence.executions == 0 && evidence.findings == 0)
    gaps.others.push_back({GapKind::no_execution});
}

/// This gap names no cause, so it is added only if no earlier rule has named one.
void strategy_is_exhaustive(const Evidence& evidence, Gaps& gaps) {
  const bool has_cause = gaps.stop || !gaps.others.empty();
  if (!evidence.strategy_is_exhaustive && !has_cause) gaps.others.push_back({GapKind::not_exhaustive});
}

// clang-format off
constexpr Rule rules[] = {
    search_is_not_one_shard,
    every_shard_is_present,
    shards_divided_the_search_alike,
    every_unit_is_exhausted,
    every_run_was_followed_exactly,
    strategy_met_no_bound,
    every_failure_was_reproduced,
    strategy_is_exhaustive,
    test_passed_in_every_execution,
    program_without_inputs_succeeds,
    some_run_was_an_execution,
};
// clang-format on

}  // namespace

bool leaves_test_undone(const Gap& gap) {
  return gap.kind == GapKind::test_skipped || gap.kind == GapKind::test_not_run ||
         gap.kind == GapKind::test_result_unseen;
}

Verdict prove(const Evidence& evidence) {
  Gaps gaps;
  for (const Rule rule : rules) rule(evidence, gaps);
  if (evidence.findings > 0) return Findings{std::move(gaps)};
  if (!gaps.empty()) return gaps;
  return Proof();
}

const Verdict& worst_of(std::span<const Verdict> verdicts) {
  HEDDLE_CHECK(!verdicts.empty());
  return *std::ranges::max_element(verdicts, {}, [](const Verdict& verdict) { return verdict.index(); });
}

Gaps gaps_of(const Verdict& verdict) {
  if (const auto* findings = std::get_if<Findings>(&verdict)) return findings->gaps;
  if (const auto* gaps = std::get_if<Gaps>(&verdict)) return *gaps;
  return {};
}

}  // namespace heddle::verdict
