#include "consistency/checker.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

#include "consistency/check.hpp"

namespace heddle::consistency {
namespace {

using enum MemoryOrder;

constexpr std::uint64_t x = 8;
constexpr std::uint64_t y = 16;
constexpr std::uint64_t z = 24;
constexpr std::size_t threads = 4;
constexpr EventId initial = EventId::none;

class Execution {
 public:
  EventId store(unsigned thread, std::uint64_t cell, MemoryOrder order) {
    return add(EventKind::write, thread, cell, order, initial);
  }
  EventId load(unsigned thread, std::uint64_t cell, MemoryOrder order, EventId source) {
    return add(EventKind::read, thread, cell, order, source);
  }
  EventId update(unsigned thread, std::uint64_t cell, MemoryOrder order, EventId source) {
    return add(EventKind::update, thread, cell, order, source);
  }
  void fence(unsigned thread, MemoryOrder order) {
    events.push_back({.kind = EventKind::fence, .order = order, .thread = static_cast<ThreadId>(thread)});
  }

  [[nodiscard]] ExecutionGraph graph(MemoryModel model) const {
    ExecutionGraph graph;
    graph.configure(model, threads);
    for (const Event& event : events) graph.add(event, {});
    return graph;
  }

  [[nodiscard]] bool is_allowed(MemoryModel model = MemoryModel::c11) const {
    return Checker().is_consistent(graph(model));
  }

  std::vector<Event> events;

 private:
  EventId add(EventKind kind, unsigned thread, std::uint64_t cell, MemoryOrder order, EventId source) {
    events.push_back({.kind = kind,
                      .intent = kind,
                      .order = order,
                      .flags = Event::on_cell,
                      .thread = static_cast<ThreadId>(thread),
                      .source = source,
                      .footprint = {cell, 1}});
    return static_cast<EventId>(events.size() - 1);
  }
};

Execution store_buffering(MemoryOrder order, MemoryOrder fence) {
  Execution run;
  for (const unsigned thread : {0, 1}) {
    run.store(thread, thread == 0 ? x : y, order);
    run.fence(thread, fence);
    run.load(thread, thread == 0 ? y : x, order, initial);
  }
  return run;
}

TEST(Rc11, StoreBufferingNeedsSeqCst) {
  EXPECT_TRUE(store_buffering(relaxed, acq_rel).is_allowed());
  EXPECT_FALSE(store_buffering(relaxed, seq_cst).is_allowed());
  EXPECT_FALSE(store_buffering(seq_cst, acq_rel).is_allowed());
  EXPECT_FALSE(store_buffering(relaxed, acq_rel).is_allowed(MemoryModel::sc));
}

TEST(Rc11, AnUpdateContinuesAReleaseSequenceAndAStoreEndsIt) {
  for (const bool is_update : {true, false}) {
    Execution run;
    run.store(0, x, relaxed);
    const EventId flag = run.store(0, y, release);
    const EventId later = is_update ? run.update(1, y, relaxed, flag) : run.store(0, y, relaxed);
    run.load(2, y, acquire, later);
    run.load(2, x, relaxed, initial);
    EXPECT_EQ(run.is_allowed(), !is_update);
  }
}

TEST(Rc11, TwoUpdatesDoNotReadOneWrite) {
  Execution run;
  run.update(0, x, relaxed, initial);
  run.update(1, x, relaxed, initial);
  EXPECT_FALSE(run.is_allowed());
}

TEST(Rc11, ReadersAgreeOnTheOrderOfOneCell) {
  Execution run;
  const EventId first = run.store(0, x, relaxed);
  const EventId second = run.store(1, x, relaxed);
  run.load(2, x, relaxed, second);
  run.load(2, x, relaxed, first);
  run.load(3, x, relaxed, first);
  EXPECT_TRUE(run.is_allowed());
  run.load(3, x, relaxed, second);
  EXPECT_FALSE(run.is_allowed());
}

/// IRIW with a seq_cst fence between each reader's loads needs the part of psc that goes through reads-from.
TEST(Rc11, FencesMakeIndependentReadersAgree) {
  for (const MemoryOrder fence : {seq_cst, acq_rel}) {
    Execution run;
    const EventId on_x = run.store(0, x, relaxed);
    const EventId on_y = run.store(1, y, relaxed);
    run.load(2, x, relaxed, on_x);
    run.fence(2, fence);
    run.load(2, y, relaxed, initial);
    run.load(3, y, relaxed, on_y);
    run.fence(3, fence);
    run.load(3, x, relaxed, initial);
    EXPECT_EQ(run.is_allowed(), fence != seq_cst);
  }
}

TEST(Check, TakesTheRunsOwnModificationOrder) {
  Execution run;
  run.store(0, x, seq_cst);
  run.store(0, y, seq_cst);
  run.store(1, y, seq_cst);
  run.store(1, x, seq_cst);
  run.events[3].missed = 1;
  EXPECT_FALSE(is_consistent(run.events));
  run.events[2].missed = 1;
  EXPECT_TRUE(is_consistent(run.events));
}

Execution random_execution(std::mt19937& random) {
  constexpr unsigned steps = 14;
  Execution run;
  std::map<std::uint64_t, std::vector<EventId>> writes = {{x, {initial}}, {y, {initial}}, {z, {initial}}};
  for (unsigned step = 0; step < steps; step++) {
    const unsigned thread = random() % threads;
    const std::uint64_t cell = std::array{x, x, y, y, z}[random() % 5];
    std::vector<EventId>& earlier = writes[cell];
    const EventId source = earlier[earlier.size() - 1 - random() % std::min<std::size_t>(earlier.size(), 2)];
    switch (random() % 8) {
      case 0: earlier.push_back(run.update(thread, cell, seq_cst, source)); break;
      case 1:
      case 2:
      case 3: run.load(thread, cell, seq_cst, source); break;
      default: earlier.push_back(run.store(thread, cell, seq_cst));
    }
  }
  return run;
}

/// Which events have run, and each cell's last write.
using State = std::pair<unsigned, std::map<std::uint64_t, EventId>>;

bool can_interleave(const std::vector<Event>& events, const State& state, std::set<State>& seen) {
  if (state.first + 1 == 1U << events.size()) return true;
  if (!seen.insert(state).second) return false;
  std::set<ThreadId> tried;
  for (unsigned i = 0; i < events.size(); i++) {
    const Event& event = events[i];
    if ((state.first >> i & 1) != 0 || !tried.insert(event.thread).second) continue;
    if (event.kind != EventKind::write && state.second.at(event.footprint.address) != event.source) continue;
    State next = state;
    next.first |= 1U << i;
    if (event.kind != EventKind::read) next.second[event.footprint.address] = EventId{i};
    if (can_interleave(events, next, seen)) return true;
  }
  return false;
}

/// Runs the schedule as a runner would.
bool reads_as_in_graph(const std::vector<Event>& events, std::span<const Turn> schedule) {
  std::map<std::uint64_t, std::vector<EventId>> histories = {{x, {initial}}, {y, {initial}}, {z, {initial}}};
  for (const Turn turn : schedule) {
    const Event& event = events[turn.step];
    std::vector<EventId>& history = histories[event.footprint.address];
    if (turn.missed >= history.size()) return false;
    const auto place = history.end() - turn.missed;
    if (event.kind != EventKind::write && place[-1] != event.source) return false;
    if (event.kind != EventKind::read) history.insert(place, EventId{turn.step});
  }
  return schedule.size() == events.size();
}

/// Under either model, seq_cst accesses are consistent just if some interleaving has their reads-from.
TEST(Checker, AgreesWithTryingEveryInterleaving) {
  constexpr unsigned executions = 1500;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test must repeat.
  unsigned consistent = 0;
  for (unsigned number = 0; number < executions; number++) {
    SCOPED_TRACE(number);
    const Execution run = random_execution(random);
    std::set<State> seen;
    const bool truth = can_interleave(run.events, {0, {{x, initial}, {y, initial}, {z, initial}}}, seen);
    consistent += truth ? 1 : 0;
    for (const MemoryModel model : {MemoryModel::sc, MemoryModel::c11}) {
      const ExecutionGraph graph = run.graph(model);
      Checker checker;
      ASSERT_EQ(checker.is_consistent(graph), truth);
      ASSERT_TRUE(!truth || reads_as_in_graph(run.events, checker.schedule()));
    }
  }
  EXPECT_GT(consistent, executions / 10);
  EXPECT_LT(consistent, executions - executions / 10);
}

}  // namespace
}  // namespace heddle::consistency
