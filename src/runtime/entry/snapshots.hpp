// Lets a run skip what it has in common with earlier ones.
//
// A run pauses at a few places (schedule/pauses.hpp). Once runs have spent enough time on the way to such a
// place, a *snapshot* is taken there, in the same process. A later test that would take the same way goes on
// from the snapshot, and gives the very trace that it would have given from the start.
//
// They form a stack, each deeper than the one before and fit for fewer tests. Two are *long-lived*: before
// the first input, and before the first step. The *short-lived* ones follow a depth-first search down: before
// later inputs of the set-up, and after moves that the latest tests have shared. Kernel objects do not
// rewind, so a snapshot is taken only while the run has none.
#pragma once

#include "runtime/entry/common_start.hpp"
#include "runtime/entry/run_image.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline entry {

/// Decides whether a snapshot at one depth is worth what it costs.
class Payoff {
 public:
  /// Runs have spent that much more time on the way to this depth.
  void spend(Time time);
  /// As in renting skis: buy once the rent has come to the price.
  [[nodiscard]] bool is_due() const;
  /// `worth` is the time that a run from the snapshot skips.
  void note_taken(Time now, Time worth);
  void note_used(Time time_to_restore) { profit_ += worth_ - time_to_restore; }
  void note_discarded();
  /// A slow moment of the machine can make a snapshot look better than it is, and its list of written pages
  /// only grows. So each has to be earned again from time to time.
  [[nodiscard]] bool has_expired(Time now) const;
  [[nodiscard]] Time worth() const { return worth_; }

 private:
  Time rent_ = 0;
  /// The price doubles with each snapshot in a row that has not paid.
  unsigned losses_ = 0;
  Time taken_at_ = 0;
  Time worth_ = 0;
  Time profit_ = 0;
};

/// It outlasts runs.
class Snapshots {
 public:
  /// Before the first run.
  void save_start();
  /// Runs the test in the channel, from the deepest snapshot that fits. Returns only if the process is fit
  /// for another run.
  void run_test();

 private:
  enum Depth : std::uint8_t { before_inputs, before_steps, short_lived };
  static constexpr unsigned max_short_lived = 10;

  struct Snapshot {
    bool exists = false;
    bool is_in_set_up = false;
    /// The most blocks of `FirstSetUp` that the run has entered.
    std::uint32_t blocks_entered = 0;
    CommonStart start;
    RunImage image;
    Payoff payoff;
  };

  [[nodiscard]] bool fits_test(const Snapshot& snapshot) const;
  Snapshot* discard_unfit();
  void discard(Snapshot& snapshot);
  void go_on_from(Snapshot& snapshot);
  void plan_pause_among_steps(std::uint32_t moves_made);
  void on_pause(Run& run);
  void consider_long_lived(Run& run, bool is_in_set_up);
  void consider_short_lived(Run& run, double expected_uses, bool is_in_set_up);
  void take(Run& run, Snapshot& snapshot, bool is_in_set_up);

  MemoryImage start_;
  Snapshot stack_[short_lived + max_short_lived];
  SharedMoves shared_moves_;
  /// Where the present run pauses next among its steps.
  SharedMoves::Start next_start_;
  /// What the last short-lived snapshot cost, and when.
  Time short_lived_cost_ = 0;
  Time short_lived_at_ = 0;
  FirstSetUp first_set_up_;
  bool is_first_run_ = true;
  bool has_discarded_ = false;

  // Real times in the present run: when it left the deepest snapshot or the start, and when it last paused.
  Time unsaved_since_ = 0;
  Time paused_at_ = 0;
};

}  // namespace heddle::rt::inline entry
