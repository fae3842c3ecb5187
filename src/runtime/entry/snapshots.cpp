#include "runtime/entry/snapshots.hpp"

#include <ctime>
#include <ranges>
#include <utility>

#include "runtime/base/interpose.hpp"
#include "runtime/base/trap.hpp"
#include "runtime/entry/run.hpp"
#include "runtime/entry/server.hpp"
#include "runtime/kernel/loading.hpp"
#include "runtime/schedule/context.hpp"
#include "runtime/schedule/pauses.hpp"

namespace heddle::rt::inline entry {
namespace {

/// About what going on from a snapshot costs more than starting afresh.
constexpr Time cost_of_use = 8 * microsecond;
/// `price` buys at most so many short-lived snapshots.
constexpr Time short_lived_for_price = 100;
/// Guesses of how often a short-lived snapshot is used: one in the set-up, and one among steps for each test
/// that has shared its moves.
constexpr double uses_in_set_up = 0.25;
constexpr double uses_per_shared_test = 0.5;
constexpr unsigned max_losses = 10;
/// A snapshot lasts so many times as long as it takes to make it again.
constexpr Time lifetime_factor = 200;

Time real_time() {
  const UntrappedSystemCalls untrapped;
  timespec time = {};
  HEDDLE_REAL(clock_gettime)(CLOCK_MONOTONIC, &time);
  return time.tv_sec * second + time.tv_nsec;
}

Time price() { return Time{channel->test.limits.snapshot_after_microseconds} * microsecond; }

/// Otherwise a system call can leave something behind that no part of the run knows of.
bool are_system_calls_contained() { return !channel->setup.allow_side_effects && !libraries_hold_files(); }

/// A failure is the same in each run, but a request to watch memory goes once the memory is watched.
bool is_run_fit_for_snapshot() {
  const bool has_moves = part<Scheduler>().next_move != 0;
  // A thread that is created in a section takes no move, and from then on the watched memory matters.
  if (!has_moves && (current().status != Status::active || in_section() || !alone())) return false;
  return recorded().racing.size == 0 && !part<Scheduler>().is_past_prefix && RunImage::can_hold_run();
}

}  // namespace

void Payoff::spend(Time time) { rent_ = std::max<Time>(rent_ + time, 0); }

bool Payoff::is_due() const { return rent_ >= price() << losses_; }

void Payoff::note_taken(Time now, Time worth) {
  rent_ = 0;
  taken_at_ = now;
  worth_ = worth;
  profit_ = 0;
}

void Payoff::note_discarded() {
  losses_ = profit_ < price() ? std::min(losses_ + 1, max_losses) : 0;
  worth_ = 0;
}

bool Payoff::has_expired(Time now) const {
  return price() != 0 && (now - taken_at_) / lifetime_factor > worth_ + price();
}

void Snapshots::save_start() { add_program_data(start_, startup_heap()); }

void Snapshots::run_test() {
  unsaved_since_ = real_time();
  Snapshot* const base = discard_unfit();
  if (base != nullptr)
    base->image.restore_program();
  else
    start_.restore();
  shared_moves_.note_test();

  Run run;
  if (base != nullptr) base->image.restore_runtime();
  if (std::exchange(has_discarded_, false)) release_unkept_blocks();
  if (base != nullptr) {
    go_on_from(*base);
  } else {
    pause_plan = {.moves = test_allows_snapshots() ? 0 : PausePlan::never};
    unsaved_since_ = real_time();
    paused_at_ = unsaved_since_;
    run.execute();
  }
  while (pause_plan.reason != Pause::none) {
    on_pause(run);
    resume_program();
  }
  is_first_run_ = false;
  if (!run.can_rewind()) finish_process();
}

bool Snapshots::fits_test(const Snapshot& snapshot) const {
  const CommonStart& start = snapshot.start;
  if (!start.fits_settings() || !start.fits_inputs() || !start.fits_moves()) return false;
  return start.fits_observed_blocks() || (first_set_up_.is_shared_until(start) &&
                                          first_set_up_.unobserved_blocks() >= snapshot.blocks_entered);
}

/// Returns the deepest snapshot that is left.
Snapshots::Snapshot* Snapshots::discard_unfit() {
  for (Snapshot& snapshot : std::views::reverse(stack_)) {
    if (!snapshot.exists) continue;
    if (fits_test(snapshot) && !snapshot.payoff.has_expired(unsaved_since_)) return &snapshot;
    snapshot.payoff.note_discarded();
    discard(snapshot);
  }
  return nullptr;
}

void Snapshots::discard(Snapshot& snapshot) {
  snapshot.image.discard();
  snapshot.exists = false;
  has_discarded_ = true;
}

void Snapshots::go_on_from(Snapshot& snapshot) {
  paused_at_ = real_time();
  snapshot.payoff.note_used(paused_at_ - unsaved_since_);
  unsaved_since_ = paused_at_;
  pause_plan.moves = 0;
  if (!snapshot.is_in_set_up) plan_pause_among_steps(snapshot.start.moves());
  rearm_trap();
  resume_program();
}

void Snapshots::plan_pause_among_steps(std::uint32_t moves_made) {
  next_start_ = shared_moves_.start_beyond(moves_made);
  const bool is_wanted = next_start_.moves != 0 && are_system_calls_contained();
  pause_plan.moves = is_wanted ? next_start_.moves : PausePlan::never;
}

void Snapshots::on_pause(Run& run) {
  const std::uint32_t moves_made = part<Scheduler>().next_move;
  const bool is_in_set_up = pause_plan.reason == Pause::first_input ||
                            pause_plan.reason == Pause::later_input ||
                            (pause_plan.reason == Pause::system_call && are_system_calls_contained());
  if (is_first_run_ && pause_plan.reason == Pause::move && moves_made == 0) first_set_up_.take();
  if (moves_made != 0)
    consider_short_lived(run, uses_per_shared_test * next_start_.tests, false);
  else if (pause_plan.reason != Pause::later_input && !stack_[short_lived].exists)
    consider_long_lived(run, is_in_set_up);
  else if (!asks_for_checkpoints())
    consider_short_lived(run, uses_in_set_up, is_in_set_up);
  if (!is_in_set_up) plan_pause_among_steps(moves_made);
}

void Snapshots::consider_long_lived(Run& run, bool is_in_set_up) {
  Snapshot& snapshot = stack_[recorded().inputs.size == 0 ? before_inputs : before_steps];
  const auto gain_until = [&](Time time) { return time - unsaved_since_ - cost_of_use; };
  const Time counted = paused_at_ == unsaved_since_ ? 0 : gain_until(paused_at_);
  paused_at_ = real_time();
  snapshot.payoff.spend(gain_until(paused_at_) - counted);
  if (snapshot.payoff.is_due() && is_run_fit_for_snapshot()) take(run, snapshot, is_in_set_up);
}

void Snapshots::consider_short_lived(Run& run, double expected_uses, bool is_in_set_up) {
  const Time now = real_time();
  const bool is_first = std::ranges::none_of(stack_, &Snapshot::exists);
  const Time gain_of_use = now - unsaved_since_ - (is_first ? cost_of_use : 0);
  // That may have been a slow moment of the machine.
  if ((now - short_lived_at_) / lifetime_factor > short_lived_cost_) short_lived_cost_ = 0;
  const Time cost = std::max(short_lived_cost_, price() / short_lived_for_price);
  const bool pays = expected_uses * static_cast<double>(gain_of_use) >= static_cast<double>(cost);
  if ((price() != 0 && !pays) || !is_run_fit_for_snapshot()) return;

  // Once the stack is full, the deepest makes way.
  Snapshot& snapshot =
      *std::ranges::find(stack_ + short_lived, std::end(stack_) - 1, false, &Snapshot::exists);
  take(run, snapshot, is_in_set_up);
  short_lived_cost_ = paused_at_ - now + (snapshot.image.causes_faults() ? price() : 0);
  short_lived_at_ = now;
}

void Snapshots::take(Run& run, Snapshot& snapshot, bool is_in_set_up) {
  const Time worth = snapshot.payoff.worth() + real_time() - unsaved_since_;
  if (snapshot.exists) discard(snapshot);
  snapshot.exists = true;
  snapshot.is_in_set_up = is_in_set_up;
  // A run would have paused at the first block that it observes.
  snapshot.blocks_entered = first_set_up_.unobserved_blocks();
  snapshot.start.take();
  const auto life =
      &snapshot < stack_ + short_lived ? MemoryImage::Life::long_lived : MemoryImage::Life::short_lived;
  snapshot.image.take(run, snapshot.start.moves() != 0, life);
  paused_at_ = real_time();
  unsaved_since_ = paused_at_;
  snapshot.payoff.note_taken(paused_at_, worth);
}

}  // namespace heddle::rt::inline entry
