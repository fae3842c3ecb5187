#include <gtest/gtest.h>

#include <algorithm>

#include "../compiled.hpp"
#include "runner/runner.hpp"
#include "trace/dump.hpp"

namespace heddle {
namespace {

using namespace runner;

/// Runs each test twice: with a snapshot wherever one can be taken, and from the start.
class Snapshots : public testing::Test {
 protected:
  /// The trace is that of the run from the start.
  const Trace& run_both(heddle::Test test) {
    test.limits.snapshot_after_microseconds = 0;
    const Trace& shortened = with_snapshots_->run(test);
    has_skipped_ = shortened.skipped_set_up;
    test.limits.snapshot_after_microseconds = UINT32_MAX;
    const Trace& whole = from_start_->run(test);
    EXPECT_FALSE(whole.skipped_set_up);
    EXPECT_EQ(dump(shortened, from_start_->program()), dump(whole, from_start_->program()));
    EXPECT_TRUE(std::ranges::equal(shortened.covered, whole.covered));
    EXPECT_EQ(shortened.moves_followed, whole.moves_followed);
    return whole;
  }

  bool skips(const heddle::Test& test) {
    run_both(test);
    return has_skipped_;
  }

  static heddle::Test sampled(unsigned seed) {
    return {
        .inputs = {{{0, ThreadId::main, 32}, seed / 4 % 10}, {{1, ThreadId::main, 32}, seed / 2 * 7 % 10}},
        .lenient = true,
        .policy = Pos{{.seed = seed}}};
  }

 private:
  static const Launch& launch() {
    static const Launch launch = {.executable = compiled("set_up"), .arguments = {"word"}};
    return launch;
  }

  std::unique_ptr<Runner> with_snapshots_ = start_runner(launch());
  std::unique_ptr<Runner> from_start_ = start_runner(launch());
  bool has_skipped_ = false;
};

TEST_F(Snapshots, ServeAllInputsPoliciesAndWatchSets) {
  const Trace& first = run_both({});
  ASSERT_EQ(first.outcome, Outcome::exited);
  ASSERT_FALSE(first.assumptions.empty());
  WatchSet watched;
  ASSERT_TRUE(watched.add(first));
  for (unsigned seed = 0; seed < 48; seed++) {
    heddle::Test test = sampled(seed);
    if (seed % 3 == 0) test.policy = Pct{{.seed = seed, .expected_steps = 200}, 3};
    if (seed % 5 < 2) test.watched = watched;
    test.semantics.reads_from = seed % 2 == 0;
    test.semantics.symmetry = seed % 4 == 0;
    if (seed % 6 == 0) test.semantics.memory_model = MemoryModel::c11;
    if (seed % 7 == 0) test.semantics.spinning = Spinning::stops;
    EXPECT_TRUE(skips(test)) << "seed " << seed;
  }
}

TEST_F(Snapshots, AreNotUsedWhereTheSetUpCouldDiffer) {
  heddle::Test faulty;
  faulty.semantics.faults = 1;
  heddle::Test checked;
  checked.semantics.kinds.add(FindingKind::uninitialized_read);
  const heddle::Test limited = {.limits = {.max_steps = 3}};
  const heddle::Test explained = {.recording = {.explain = true}};
  const heddle::Test covering = {.recording = {.full_coverage = true}};
  for (const heddle::Test& test : {faulty, checked, limited, explained, covering}) {
    run_both({});
    EXPECT_TRUE(skips({}));
    EXPECT_FALSE(skips(test));
    run_both(test);
  }
}

TEST_F(Snapshots, LeaveTheFaultsOfTheSetUpToEachRun) {
  for (unsigned seed = 0; seed < 24; seed++) {
    heddle::Test test = sampled(seed);
    test.semantics.faults = 1;
    EXPECT_EQ(skips(test), seed > 0);
  }
}

TEST_F(Snapshots, HoldTheMovesThatTestsShare) {
  heddle::Test test = sampled(1);
  test.semantics.reads_from = true;
  std::vector<Move> schedule;
  for (const Event& event : run_both(test).events)
    if (event.is_step()) schedule.push_back(move_of(event));
  test.lenient = false;
  test.policy = Continue{};
  // Each length lasts for more than the longest window in which shared moves are counted.
  for (const std::size_t shared : {schedule.size() / 2, schedule.size() - 20, std::size_t{10}}) {
    for (unsigned extra = 0; extra < 70; extra++) {
      test.prefix.assign(schedule.begin(), schedule.begin() + shared + extra % 16);
      EXPECT_EQ(run_both(test).outcome, Outcome::exited);
    }
  }
}

}  // namespace
}  // namespace heddle
