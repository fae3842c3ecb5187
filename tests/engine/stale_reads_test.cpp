#include "findings/stale_reads.hpp"

#include <gtest/gtest.h>

#include "findings/race_order.hpp"

namespace heddle::findings {
namespace {

using enum EventKind;
using enum MemoryOrder;

constexpr Range x{0x100, 4};
constexpr Range y{0x200, 4};

Event step(unsigned thread, EventKind kind, Range cell, MemoryOrder order = relaxed,
           EventId source = EventId::none, std::uint32_t missed = 0) {
  return {.kind = kind,
          .intent = kind,
          .order = order,
          .flags = is_memory_access(kind) ? std::uint16_t{Event::on_cell} : std::uint16_t{0},
          .thread = static_cast<ThreadId>(thread),
          .source = source,
          .missed = missed,
          .footprint = cell};
}

/// What each move passes over when the threads take their steps in this order.
std::vector<unsigned> missed_in(const std::vector<Event>& events, const std::vector<unsigned>& threads) {
  std::vector<Move> schedule;
  schedule.reserve(threads.size());
  for (const unsigned thread : threads) schedule.push_back({static_cast<ThreadId>(thread)});
  StaleSteps(events).carry_over(schedule);
  std::vector<unsigned> missed;
  missed.reserve(schedule.size());
  for (const Move& move : schedule) missed.push_back(move.missed);
  return missed;
}

TEST(StaleSteps, AReadKeepsItsWriteWhereverItMoves) {
  const std::vector events = {step(1, write, x), step(1, write, x), step(2, read, x, relaxed, EventId{0}, 1),
                              step(1, write, x), step(1, write, y)};
  EXPECT_EQ(missed_in(events, {1, 1, 1, 1, 2}), (std::vector<unsigned>{0, 0, 0, 0, 2}));
  EXPECT_EQ(missed_in(events, {1, 2, 1, 1, 1, 2, 3}), std::vector<unsigned>(7));
}

TEST(StaleSteps, AStoreKeepsItsPlace) {
  const std::vector events = {step(1, write, x), step(2, write, x, relaxed, EventId::none, 1),
                              step(3, write, x)};
  EXPECT_EQ(missed_in(events, {1, 3, 2}), (std::vector<unsigned>{0, 0, 2}));
  EXPECT_EQ(missed_in(events, {2, 1, 3}), std::vector<unsigned>(3));
}

TEST(StaleSteps, AHurriedReadComesBeforeWhatItMissed) {
  const std::vector events = {step(1, write, x), step(1, write, x), step(2, write, y),
                              step(2, read, x, relaxed, EventId{0}, 1)};
  const Move first{ThreadId{1}};
  const Move second{ThreadId{2}};
  std::vector schedule = {first, first, second, move_of(events.back())};
  StaleSteps(events).hurry(schedule, 3);
  EXPECT_EQ(schedule, (std::vector{first, second, second, first}));
}

TEST(StaleSteps, ARefusedUpdateWasNotMade) {
  const std::vector events = {step(1, update, x), step(2, update, x, relaxed, EventId::none, 1),
                              step(2, branch, {})};
  Trace trace;
  trace.events = events;
  trace.outcome = Outcome::diverged;
  EXPECT_EQ(events_made(trace).size(), 1);
}

/// Thread 1 makes an access after the first of the events, and thread 2 one after the last.
bool is_ordered(std::vector<Event> events) {
  events.insert(events.begin(), step(1, start, {}, plain));
  return would_be_ordered(events, {.thread = ThreadId{2}, .other_thread = ThreadId{1}, .other_position = 1});
}

TEST(RaceOrder, NeedsBothAReleaseAndAnAcquire) {
  EXPECT_TRUE(is_ordered({step(1, write, x, release), step(2, read, x, acquire, EventId{1})}));
  EXPECT_FALSE(is_ordered({step(1, write, x), step(2, read, x, acquire, EventId{1})}));
  EXPECT_FALSE(is_ordered({step(1, write, x, release), step(2, read, x, relaxed, EventId{1})}));
  EXPECT_TRUE(is_ordered({step(1, fence, {}, release), step(1, write, x),
                          step(2, read, x, relaxed, EventId{2}), step(2, fence, {}, acquire)}));
}

TEST(RaceOrder, OnlyAnUpdateContinuesAReleaseSequence) {
  for (const EventKind kind : {update, write}) {
    const std::vector events = {step(1, write, x, release), step(3, kind, x, relaxed, EventId{1}),
                                step(2, read, x, acquire, EventId{2})};
    EXPECT_EQ(is_ordered(events), kind == update);
  }
}

TEST(RaceOrder, GoesThroughLocks) {
  EXPECT_TRUE(is_ordered({step(1, write, x, release), step(3, read, x, acquire, EventId{1}),
                          step(3, unlock, y, release), step(2, lock, y, acquire)}));
}

}  // namespace
}  // namespace heddle::findings
