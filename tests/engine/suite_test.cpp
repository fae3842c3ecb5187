#include "project/suite.hpp"

#include <gtest/gtest.h>

#include "project/frameworks/google_test.hpp"
#include "workers/shares.hpp"

namespace heddle {
namespace {

using project::passes_filter;
using workers::Shares;
using Words = std::vector<std::string>;

TEST(GoogleTestList, LeavesOutOtherOutput) {
  const Words lines = {
      "Running main() from gtest_main.cc.", "  indented", "Plain.",      "  One",
      "Typed/0.  # TypeParam = int",        "  Two",      "Sizes/Pool.", "  Three/0  # GetParam() = 3"};
  EXPECT_EQ(project::parse_test_list(lines), (Words{"Plain.One", "Typed/0.Two", "Sizes/Pool.Three/0"}));
}

TEST(GoogleTestList, KnowsDisabledTests) {
  for (const char* name : {"Plain.DISABLED_One", "DISABLED_Suite.One", "Sizes/DISABLED_Pool.One/0"})
    EXPECT_TRUE(project::is_disabled_google_test(name)) << name;
  EXPECT_FALSE(project::is_disabled_google_test("Plain.NOT_DISABLED_One"));
}

TEST(Filter, MatchesWholeNames) {
  EXPECT_TRUE(passes_filter("pool/waits [2]", {}));
  EXPECT_TRUE(passes_filter("pool/waits [2]", {"queue*", "*waits [?]"}));
  EXPECT_FALSE(passes_filter("pool/waits [2]", {"pool"}));
  EXPECT_TRUE(passes_filter("pool/waits [2]", {"-queue*"}));
  EXPECT_FALSE(passes_filter("pool/waits [2]", {"pool*", "-*waits*"}));
}

/// The time that each search gets from one worker, if it would finish after `needs`.
std::vector<double> times_for(const std::vector<double>& needs, double all) {
  Shares shares({.time = Seconds(all)}, std::vector<std::uint64_t>(needs.size()), 1);
  std::vector<double> used(needs.size());
  Seconds now{};
  while (const std::optional<Shares::Turn> turn = shares.begin_turn(now)) {
    const double wanted = needs[turn->search] - used[turn->search];
    const double taken = std::min(wanted, turn->budget.time.count());
    used[turn->search] += taken;
    now += Seconds(taken);
    shares.end_turn(turn->search, now, 0, taken == wanted);
  }
  return used;
}

TEST(Shares, DoNotDependOnTheOrder) {
  constexpr double precision = 0.2;
  std::vector<double> needs = {1, 2, 27, 1000, 2000};
  do {
    const std::vector<double> used = times_for(needs, 100);
    for (std::size_t i = 0; i < needs.size(); i++) EXPECT_NEAR(used[i], std::min(needs[i], 35.0), precision);
  } while (std::ranges::next_permutation(needs).found);
}

TEST(Shares, AllowForTheTimeThatATurnOverruns) {
  constexpr std::size_t searches = 20;
  Shares shares({.time = Seconds(40)}, std::vector<std::uint64_t>(searches), 1);
  Seconds now{};
  while (const std::optional<Shares::Turn> turn = shares.begin_turn(now)) {
    EXPECT_GT(turn->budget.time, Seconds(0.9)) << turn->search;
    now += turn->budget.time + Seconds(0.5);
    shares.end_turn(turn->search, now, 0, false);
  }
  EXPECT_NEAR(now.count(), 40, 0.5);
}

TEST(Shares, PassOnRunsAndKeepWithinThem) {
  Shares shares({.max_runs = 101}, {0, 0, 0}, 1);
  std::vector<std::uint64_t> runs(3);
  while (const std::optional<Shares::Turn> turn = shares.begin_turn({})) {
    const bool is_short = turn->search == 2;
    runs[turn->search] = is_short ? 10 : turn->budget.max_runs;
    shares.end_turn(turn->search, {}, runs[turn->search], is_short);
  }
  EXPECT_EQ(runs, (std::vector<std::uint64_t>{46, 45, 10}));
}

TEST(Shares, CountEachWorkersTime) {
  Shares shares({.time = Seconds(60)}, {0, 0, 0, 0}, 2);
  for (const std::size_t search : {0, 1}) {
    const Shares::Turn turn = shares.begin_turn({}).value_or(Shares::Turn{});
    EXPECT_EQ(turn.search, search);
    EXPECT_EQ(turn.budget.time, Seconds(30));
  }
}

}  // namespace
}  // namespace heddle
