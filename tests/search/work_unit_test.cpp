// units/dpor-1.unit is a work unit of format 1, written by heddle 0.1.0. Never change it.
#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

#include "support/check.hpp"
#include "toy_search.hpp"

namespace heddle::search {
namespace {

constexpr toy::Step read{Access::read};
constexpr toy::Step write{Access::write};

toy::Program program() {
  return toy::Program({{write, read, write}, {write, read, write}, {read, write, write}}, /*branches=*/2);
}

std::string old_unit() {
  std::ostringstream bytes;
  bytes << std::ifstream(UNITS "/dpor-1.unit", std::ios::binary).rdbuf();
  return bytes.str();
}

TEST(Units, HoldGapsByKind) {
  toy::Search first(program(), strategy_named("dpor").make, {.depth = 1});
  first.run();
  toy::Search second(program(), strategy_named("dpor").make, {.depth = 1});
  second.strategy->take_over(first.strategy->hand_over(1)->units.at(0));
  const Gap gap{.kind = GapKind::depth_bound, .site = SiteId{2}, .number = 1};
  EXPECT_EQ(second.strategy->summary().gaps, std::vector{gap});
}

TEST(Units, OfAnotherFormatOrCutShortAreRefused) {
  toy::Search first(program(), strategy_named("dpor").make);
  first.run();
  const std::string unit = first.strategy->hand_over(1)->units.at(0);
  for (const std::string& bad :
       {old_unit(), '\x7f' + unit.substr(1), unit.substr(0, unit.size() / 2), std::string()}) {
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
