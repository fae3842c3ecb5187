#include "runner/yield_budget.hpp"

#include <gtest/gtest.h>

namespace heddle::runner {
namespace {

using namespace std::chrono_literals;

int runs_until_yields(YieldBudget& budget) {
  int runs = 0;
  for (; !budget.allows_yields(); runs++) budget.note_run_without_yields();
  return runs;
}

TEST(YieldBudget, KeepsYieldingWhileRunsAreShort) {
  YieldBudget budget;
  EXPECT_GT(runs_until_yields(budget), 0);
  for (int run = 0; run < 1000; run++) budget.note_run_with_yields(20us);
  budget.note_run_with_yields(1ms);
  EXPECT_TRUE(budget.allows_yields());
}

TEST(YieldBudget, LosesLittleOnACoreThatIsShared) {
  constexpr auto time_slice = 4ms;
  YieldBudget budget;
  runs_until_yields(budget);
  budget.note_run_with_yields(time_slice);
  EXPECT_GE(runs_until_yields(budget) * 1us, time_slice);
}

TEST(YieldBudget, StopsSoonAfterALongQuietTime) {
  YieldBudget budget;
  for (int run = 0; run < 1'000'000; run++) budget.note_run_with_yields(20us);
  for (int run = 0; run < 10; run++) budget.note_run_with_yields(4ms);
  EXPECT_FALSE(budget.allows_yields());
}

}  // namespace
}  // namespace heddle::runner
