#include "verdict/proof.hpp"

#include <gtest/gtest.h>

#include "support/check.hpp"
#include "verdict/qualifications.hpp"

namespace heddle::verdict {
namespace {

static_assert(!std::is_default_constructible_v<Proof> && !std::is_aggregate_v<Proof>);
static_assert(!std::is_default_constructible_v<Verdict>);

constexpr SiteId site{7};

/// Each test spoils one part of evidence that passes every rule.
class Prove : public testing::Test {
 protected:
  [[nodiscard]] Gaps gaps() const { return std::get<Gaps>(prove(evidence)); }

  Evidence evidence{.executions = 1, .strategy_is_exhaustive = true};
};

TEST_F(Prove, AcceptsAFinishedExhaustiveSearch) {
  evidence.assumptions = {{AssumptionKind::one_random_sequence}};
  EXPECT_TRUE(std::holds_alternative<Proof>(prove(evidence)));
  EXPECT_TRUE(gaps_of(prove(evidence)).empty());
}

TEST_F(Prove, RefusesEmptyEvidence) { EXPECT_TRUE(std::holds_alternative<Gaps>(prove({}))); }

TEST_F(Prove, RefusesOneShard) {
  evidence.shard = {2, 3};
  EXPECT_EQ(gaps().shard, (Gap{.kind = GapKind::one_shard, .subject = "2", .number = 3}));
}

TEST_F(Prove, NeedsEveryShard) {
  evidence.missing_shards = {{1, 3}, {3, 3}};
  EXPECT_EQ(gaps().others, (std::vector<Gap>{{.kind = GapKind::shard_missing, .subject = "1", .number = 3},
                                             {.kind = GapKind::shard_missing, .subject = "3", .number = 3}}));
}

TEST_F(Prove, NeedsShardsThatAgree) {
  evidence.shards_disagree = true;
  EXPECT_EQ(gaps().others, std::vector<Gap>{{GapKind::shards_disagree}});
}

TEST_F(Prove, NeedsEveryUnitExhausted) {
  evidence.stopped_because = {.kind = GapKind::run_limit, .number = 100};
  EXPECT_TRUE(std::holds_alternative<Proof>(prove(evidence)));
  evidence.units_left = 1;
  EXPECT_EQ(gaps().stop, evidence.stopped_because);
}

TEST_F(Prove, RefusesAGapOfARun) {
  evidence.run_gaps = {{GapKind::remapping, site}};
  EXPECT_EQ(gaps().others, evidence.run_gaps);
}

TEST_F(Prove, RefusesAGapOfTheStrategy) {
  evidence.strategy_gaps = {{GapKind::branch_undecided, site}};
  EXPECT_EQ(gaps().others, evidence.strategy_gaps);
}

TEST_F(Prove, RefusesAnUnreproducedFailure) {
  evidence.unreproduced_failures = {{.kind = FindingKind::deadlock, .site = site}};
  EXPECT_EQ(gaps().others, (std::vector<Gap>{{GapKind::unreproduced_failure, site, "deadlock"}}));
}

TEST_F(Prove, NamesTheWitnessOfAFailureThatTimeDidNotLetItConfirm) {
  evidence.unreproduced_failures = {{FindingKind::deadlock, site, true, "a.json"}};
  EXPECT_EQ(gaps().others,
            (std::vector<Gap>{{GapKind::failure_not_confirmed_in_time, site, "deadlock", "a.json"}}));
}

TEST_F(Prove, NeedsAnExecution) {
  evidence.executions = 0;
  EXPECT_EQ(gaps().others, std::vector<Gap>{{GapKind::no_execution}});
  evidence.shard = {1, 2};
  EXPECT_TRUE(gaps().others.empty());
}

TEST_F(Prove, RefusesAFailingStatusOnlyWithoutInputs) {
  evidence.exits.failing_statuses = {1};
  EXPECT_EQ(gaps().others, (std::vector<Gap>{{.kind = GapKind::failing_exit_status, .number = 1}}));
  evidence.ignores_exit_status = true;
  EXPECT_TRUE(std::holds_alternative<Proof>(prove(evidence)));
  evidence.ignores_exit_status = false;
  evidence.exits.has_inputs = true;
  EXPECT_TRUE(std::holds_alternative<Proof>(prove(evidence)));
}

TEST_F(Prove, NeedsATestToPassInEveryExecution) {
  evidence.is_test = true;
  for (const TestProgress other : {TestProgress::not_started, TestProgress::started, TestProgress::skipped}) {
    evidence.exits.test_progress = {TestProgress::passed, other};
    ASSERT_EQ(gaps().others.size(), 1);
    EXPECT_TRUE(leaves_test_undone(gaps().others.front()));
  }
  evidence.exits.test_progress = {TestProgress::passed};
  EXPECT_TRUE(std::holds_alternative<Proof>(prove(evidence)));
}

TEST_F(Prove, NeedsAnExhaustiveStrategy) {
  evidence.strategy_is_exhaustive = false;
  EXPECT_EQ(gaps().others, std::vector<Gap>{{GapKind::not_exhaustive}});
  evidence.shard = {1, 2};
  EXPECT_EQ(gaps().others, std::vector<Gap>{{GapKind::not_exhaustive}});
}

TEST_F(Prove, PrefersANamedCauseToNotExhaustive) {
  evidence.strategy_is_exhaustive = false;
  evidence.units_left = 1;
  EXPECT_TRUE(gaps().others.empty());
  evidence.units_left = 0;
  evidence.strategy_gaps = {{GapKind::only_sampled}};
  EXPECT_EQ(gaps().others, evidence.strategy_gaps);
}

TEST_F(Prove, PutsFindingsFirstAndKeepsTheGaps) {
  evidence.findings = 1;
  EXPECT_TRUE(std::holds_alternative<Findings>(prove(evidence)));
  evidence.units_left = 1;
  EXPECT_TRUE(std::holds_alternative<Findings>(prove(evidence)));
  EXPECT_EQ(gaps_of(prove(evidence)).stop, Gap{GapKind::interrupted});
}

TEST_F(Prove, GivesSeveralTestsTheWorstVerdict) {
  const Verdict proof = prove(evidence);
  const Verdict inconclusive = prove({});
  const Verdict bug = prove({.findings = 1});
  EXPECT_TRUE(std::holds_alternative<Proof>(worst_of(std::vector{proof, proof})));
  EXPECT_TRUE(std::holds_alternative<Gaps>(worst_of(std::vector{proof, inconclusive, proof})));
  EXPECT_TRUE(std::holds_alternative<Findings>(worst_of(std::vector{inconclusive, bug, proof})));
  EXPECT_THROW(worst_of({}), InternalError);
}

TEST(Qualifications, KeepEachOnce) {
  constexpr char text[] = "\0libz";
  const GapRecord gaps[] = {{GapKind::remapping, site}};
  const AssumptionRecord assumptions[] = {{AssumptionKind::library_is_sound, site, TextId{1}}};
  Trace trace;
  trace.gaps = gaps;
  trace.assumptions = assumptions;
  trace.text = text;
  Qualifications all;
  all.add(trace);
  all.add(trace);
  ASSERT_EQ(all.gaps.size(), 1);
  ASSERT_EQ(all.assumptions.size(), 1);
  EXPECT_EQ(all.assumptions.begin()->subject, "libz");
}

TEST(Qualifications, GiveACutRunAGap) {
  Trace trace;
  trace.outcome = Outcome::cut;
  Qualifications all;
  all.add(trace);
  EXPECT_TRUE(all.gaps.contains(Gap{GapKind::run_cut}));
}

}  // namespace
}  // namespace heddle::verdict
