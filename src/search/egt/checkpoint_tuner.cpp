#include "search/egt/checkpoint_tuner.hpp"

#include <algorithm>

namespace heddle::search {
namespace {

/// A trial and the run after it start over, so trials take about a tenth of the time.
constexpr int whole_runs_between_trials = 20;
constexpr int max_growth_per_trial = 2;

}  // namespace

bool CheckpointTuner::wants_trial() const { return resumed_time_ > whole_runs_between_trials * whole_run_; }

void CheckpointTuner::record(Duration run, bool was_resumed) {
  if (was_resumed) {
    resumed_time_ += run;
    resumed_runs_++;
    return;
  }
  if (wants_trial()) {
    // Resuming costs no more than a resumed run, and one slow run must not decide too much.
    const Duration resumed_run = resumed_time_ / resumed_runs_;
    if (resumed_run > run)
      threshold_ = std::clamp(resumed_run, threshold_, max_growth_per_trial * threshold_);
    resumed_time_ = {};
    resumed_runs_ = 0;
  }
  whole_run_ = run;
}

}  // namespace heddle::search
