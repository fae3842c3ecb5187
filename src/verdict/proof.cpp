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
  for (const UnreproducedFailure& failure : evidence.unreproduced_failures)
    gaps.others.push_back({GapKind::unreproduced_failure, failure.site, std::string(name_of(failure.kind))});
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
};
// clang-format on

}  // namespace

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
