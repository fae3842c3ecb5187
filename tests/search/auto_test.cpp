#include <gtest/gtest.h>

#include <vector>

#include "search/auto/allowance.hpp"
#include "search/auto/space_estimate.hpp"

namespace heddle::search {
namespace {

TEST(Allowance, IsATenthOfASearchThatHasEnded) {
  EXPECT_DOUBLE_EQ(allowance_beside_leader(1e7, 1e7), 1e6);
  EXPECT_DOUBLE_EQ(allowance_beside_leader(1e7, 1e3), 1e6);
}

TEST(Allowance, ComesEarly) {
  EXPECT_DOUBLE_EQ(allowance_beside_leader(1e6, 1e7), 2.5e5);
  EXPECT_DOUBLE_EQ(allowance_beside_leader(5e6, 1e7), 1e6);
  EXPECT_DOUBLE_EQ(allowance_beside_leader(1e5, 0), 2.5e4);
}

TEST(Allowance, LeavesASmallSearchAlone) { EXPECT_DOUBLE_EQ(allowance_beside_leader(1e4, 1e9), 0); }

TEST(Allowance, GrowsWithNewCodeButNeverStarvesTheProof) {
  EXPECT_DOUBLE_EQ(allowance_for_new_code(1e6, 0), 0);
  EXPECT_DOUBLE_EQ(allowance_for_new_code(1e6, 1e6), 2e6);
  EXPECT_DOUBLE_EQ(allowance_for_new_code(1e6, 1e9), 3e6);
}

TEST(Symmetries, MultiplyOverGroupsOfTwins) {
  std::vector<Event> events;
  const auto add_thread = [&](std::uint16_t number, bool follows) {
    const auto thread = static_cast<ThreadId>(number);
    const auto elders_step = static_cast<EventId>(events.size() - 1);
    const Event follow{.kind = EventKind::follow, .thread = thread, .source = elders_step};
    events.insert(events.end(), follows ? 2 : 0, follow);
    events.push_back({.kind = EventKind::read, .thread = thread});
  };
  for (const std::uint16_t number : {1, 2, 3, 4, 5}) add_thread(number, number != 1 && number != 4);
  const std::vector<ThreadName> threads(6);
  Trace trace;
  trace.events = events;
  trace.threads = threads;
  EXPECT_DOUBLE_EQ(count_symmetries(trace), 6 * 2);
}

}  // namespace
}  // namespace heddle::search
