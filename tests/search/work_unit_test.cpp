// units/NAME-1.unit is a work unit of format 1, written by heddle 0.1.0 part of the way through a search of a
// toy program. The counts here are those of that release, once it had taken the unit over. Never change a
// unit.
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "search/figures.hpp"
#include "search/flip/bounded.hpp"
#include "support/check.hpp"
#include "toy_search.hpp"

namespace heddle::search {
namespace {

constexpr toy::Step read{Access::read};
constexpr toy::Step write{Access::write};

toy::Program program() {
  return toy::Program({{write, read, write}, {write, read, write}, {read, write, write}}, /*branches=*/2);
}

std::string old_unit(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(UNITS "/" + name + "-1.unit", std::ios::binary).rdbuf();
  return bytes.str();
}

void expect_rest(const std::string& unit, std::string_view strategy, const SearchOptions& options,
                 unsigned executions) {
  SCOPED_TRACE(unit);
  toy::Search search(program(), strategy_named(strategy).make, options);
  search.strategy->take_over(old_unit(unit));
  search.run_to_end();
  const Summary summary = search.strategy->summary();
  EXPECT_TRUE(summary.exhaustive);
  EXPECT_EQ(summary.figures.at(exhaustive_executions), executions);
}

TEST(OldUnits, CompleteStrategiesDoExactlyTheRest) {
  expect_rest("dpor", "dpor", {.depth = 1}, 2268);
  expect_rest("flip", "flip", {.depth = 1}, 2268);
  expect_rest("bounded", "flip", {.preemptions = 1}, 52);
  expect_rest("egt", "egt", {}, 4556);
  expect_rest("auto", "auto", {}, 3768);
}

TEST(OldUnits, ASentenceStaysAGapThroughFurtherUnits) {
  toy::Search first(program(), strategy_named("dpor").make, {.depth = 1});
  first.strategy->take_over(old_unit("dpor"));
  toy::Search second(program(), strategy_named("dpor").make, {.depth = 1});
  second.strategy->take_over(first.strategy->hand_over(1)->units.at(0));
  const Gap gap{GapKind::saved_sentence, SiteId{2},
                "paths with more than 1 branches on inputs were not searched; raise --depth"};
  EXPECT_EQ(second.strategy->summary().gaps, std::vector{gap});
}

TEST(OldUnits, ARisingBoundKnowsFromASentenceThatItHasCut) {
  // The bound of 0 has cut the first run, and cuts nothing in the one run that is left at that bound.
  toy::Search search(toy::Program({{}, {write, write}, {read}}), make_rising_bound);
  search.strategy->take_over(old_unit("rising"));
  EXPECT_EQ(search.run_to_end(), 4U);
  EXPECT_TRUE(search.strategy->summary().exhaustive);
}

TEST(OldUnits, SampleAndGuidedKeepAllThatTheyHadLearnt) {
  for (const std::string name : {"sample", "guided"}) {
    SCOPED_TRACE(name);
    toy::Search search(program(), strategy_named(name).make);
    const std::string old = old_unit(name);
    search.strategy->take_over(old);
    // Only the format and the 64-bit seed, of 9 or 10 bytes, are new, and sets may be in another order.
    EXPECT_NEAR(search.strategy->hand_over(1)->units.at(0).size(), old.size(), 1);
    EXPECT_TRUE(search.run());
  }
}

TEST(Units, HoldGapsByKind) {
  toy::Search first(program(), strategy_named("dpor").make, {.depth = 1});
  first.run();
  toy::Search second(program(), strategy_named("dpor").make, {.depth = 1});
  second.strategy->take_over(first.strategy->hand_over(1)->units.at(0));
  const Gap gap{.kind = GapKind::depth_bound, .site = SiteId{2}, .number = 1};
  EXPECT_EQ(second.strategy->summary().gaps, std::vector{gap});
}

TEST(Units, OfALaterFormatOrCutShortAreRefused) {
  const std::string unit = old_unit("dpor");
  for (const std::string& bad : {'\3' + unit.substr(1), unit.substr(0, unit.size() / 2), std::string()}) {
    toy::Search search(program(), strategy_named("dpor").make);
    EXPECT_THROW(search.strategy->take_over(bad), UserError);
  }
}

TEST(Protocol, ProposeAndLearnMustAlternate) {
  for (const StrategyEntry& entry : strategies()) {
    SCOPED_TRACE(entry.name);
    toy::Search search(program(), entry.make);
    EXPECT_THROW(search.strategy->learn({}), InternalError);
    ASSERT_NE(search.strategy->propose(), nullptr);
    EXPECT_THROW(static_cast<void>(search.strategy->propose()), InternalError);
    EXPECT_THROW(static_cast<void>(search.strategy->hand_over(1)), InternalError);
  }
}

}  // namespace
}  // namespace heddle::search
