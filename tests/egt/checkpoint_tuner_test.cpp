#include "search/egt/checkpoint_tuner.hpp"

#include <gtest/gtest.h>

namespace heddle::search {
namespace {

using namespace std::chrono_literals;
using Duration = CheckpointTuner::Duration;

/// Makes 1,000 runs, and returns how many were trials.
int search(CheckpointTuner& tuner, Duration whole_run, Duration resumed_run) {
  int trials = 0;
  tuner.record(whole_run, false);
  for (int run = 0; run < 1000; run++) {
    const bool is_trial = tuner.wants_trial();
    trials += is_trial ? 1 : 0;
    tuner.record(is_trial ? whole_run : resumed_run, !is_trial);
  }
  return trials;
}

TEST(CheckpointTuner, RaisesTheThresholdToTheCostOfResuming) {
  CheckpointTuner tuner(300us);
  EXPECT_EQ(search(tuner, 20us, 1500us), 500);
  EXPECT_EQ(tuner.threshold(), 1500us);
}

TEST(CheckpointTuner, LeavesCheckpointsThatPay) {
  CheckpointTuner tuner(300us);
  EXPECT_EQ(search(tuner, 10ms, 1ms), 4);
  EXPECT_EQ(tuner.threshold(), 300us);
}

TEST(CheckpointTuner, OneStallOnlyDoublesTheThreshold) {
  CheckpointTuner tuner(300us);
  tuner.record(20us, false);
  tuner.record(1s, true);
  tuner.record(20us, false);
  EXPECT_EQ(tuner.threshold(), 600us);
  EXPECT_FALSE(tuner.wants_trial());
}

}  // namespace
}  // namespace heddle::search
