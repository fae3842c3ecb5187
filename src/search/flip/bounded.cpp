#include "search/flip/bounded.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "search/flip/flip.hpp"
#include "search/work_unit.hpp"
#include "support/check.hpp"
#include "trace/descriptor_step.hpp"

namespace heddle::search {
namespace {

bool ends_spin(EventKind kind, Range footprint) { return kind == EventKind::resume && footprint.size == 0; }

bool could_be_next(const Event& step, Position position) {
  if (step.kind == EventKind::expire) return ends_wait_to_acquire(step);
  return !waits_for_source(step) || index(step.source) < position;
}

std::string preemptions(unsigned count) {
  return std::to_string(count) + (count == 1 ? " preemption" : " preemptions");
}

/// A unit of format 1 holds this gap as a sentence.
bool is_preemption_bound(const Gap& gap) {
  return gap.kind == GapKind::preemption_bound ||
         (gap.kind == GapKind::saved_sentence && gap.subject.ends_with("raise --preemptions"));
}

/// Bounded partial-order reduction (Coons, Musuvathi and McKinley, OOPSLA 2013).
///
/// Equivalent schedules differ in their preemptions, so a search that keeps one of each class and drops those
/// over the bound misses classes. Hence these changes to `Flip`:
///  - A race is also flipped where the first step's thread began its turn, since a switch there costs no more
///    than the one that is there already.
///  - It is also flipped before each step of that turn that may unblock another thread. That thread would
///    still block there, which makes the switch back free. The paper leaves this out.
///  - If the bound forbids a flip, both threads are tried at each earlier switch. There they may block, and
///    so come to the race's other order for free.
///  - A thread that spins is tried before each write that may hide an earlier one from it.
///  - Every thread on the way to the second step is tried, not just one.
///  - Only a thread that is preempted sleeps, and not before such a step: to take any other step before the
///    switch would cost nothing more.
///
/// A thread that spins waits for a write, because switching away from it must be free.
class Bounded final : public Flip {
 public:
  Bounded(SearchContext& context, Order order, unsigned bound)
      : Flip(context, order, Spinning::waits), bound_(bound) {}

  [[nodiscard]] bool has_cut() const { return std::ranges::any_of(gaps(), is_preemption_bound); }

 private:
  /// How things stand before an event.
  struct Turn {
    /// The thread that took the last step, and where its unbroken row of steps began.
    ThreadId running = ThreadId::main;
    Position start = 0;
    unsigned preemptions = 0;
  };

  void analyse(const Trace& trace, NewPart new_part) override {
    HEDDLE_CHECK(new_part.unchanged < turns_.size());
    turns_.resize(new_part.unchanged + 1);
    for (Position position = new_part.unchanged; position < trace.events.size(); position++) {
      const Event& event = trace.events[position];
      has_spun_ = has_spun_ || ends_spin(event.kind, event.footprint);
      has_used_descriptors_ = has_used_descriptors_ || descriptor_step_of(event).has_value();
      Turn turn = turns_.back();
      if (event.is_step() && (event.thread != turn.running || !trace.events[turn.start].is_step()))
        turn = {event.thread, position, turn.preemptions + (event.has(Event::preempts) ? 1 : 0)};
      // Whichever thread comes after an expiry preempts none.
      if (event.kind == EventKind::expire) turn = {ThreadId::none, position, turn.preemptions};
      turns_.push_back(turn);
    }
    cut_at_.assign(trace.threads.size(), 0);
    Flip::analyse(trace, new_part);
    if (races_.order().size() < trace.events.size()) return;
    for (const Event& event : trace.events.subspan(new_part.first))
      if (ends_spin(event.kind, event.footprint)) wake_sooner(trace, event, &event - trace.events.data());
    for (const PendingThread& thread : trace.pending)
      if (thread.state == PendingThread::State::spinning &&
          ends_spin(thread.next.kind, thread.next.footprint))
        wake_sooner(trace, thread.next, trace.events.size());
    for (std::size_t thread = 0; thread < cut_at_.size(); thread++)
      try_at_switches(trace, static_cast<ThreadId>(thread), cut_at_[thread]);
  }

  /// Tries a spinning thread before each write that may hide an earlier write from it. Its `resume` came at
  /// `end`, or never.
  void wake_sooner(const Trace& trace, const Event& resume, Position end) {
    const std::span<const Position> steps = races_.order().steps_of(resume.thread);
    const auto next = std::ranges::lower_bound(steps, end);
    if (next == steps.begin()) return;
    const auto is_polled = [&](const Event& write) {
      return std::any_of(steps.begin(), next,
                         [&](Position own) { return conflict(trace.events[own], write); });
    };
    Position changed = nowhere;
    for (Position position = next[-1] + 1; position < end; position++) {
      const Event& event = trace.events[position];
      if (!event.is_step() || event.access < Access::write || !is_polled(event)) continue;
      for (const Position place : {position, turns_[position + 1].start})
        if (changed < place) try_within_bound(trace, place, resume, resume.thread);
      changed = std::min(changed, position);
    }
  }

  /// Tries the thread at each switch before `end`.
  void try_at_switches(const Trace& trace, ThreadId thread, Position end) {
    while (end > 0) {
      end = turns_[end].start;
      const Event* step = step_toward(trace, thread, end);
      if (step != nullptr && trace.events[end].is_step()) try_within_bound(trace, end, *step, thread);
    }
  }

  /// The thread's first step from `position` on, or that of the thread that it has to wait for.
  const Event* step_toward(const Trace& trace, ThreadId thread, Position position) {
    const std::span<const Position> steps = races_.order().steps_of(thread);
    const auto next = std::ranges::lower_bound(steps, position);
    if (next == steps.end()) return nullptr;
    const Event& step = trace.events[*next];
    if (could_be_next(step, position)) return &step;
    return waits_for_source(step) ? step_toward(trace, trace[step.source].thread, position) : nullptr;
  }

  void flip(const Trace& trace, const Race& race) override {
    flip_at(trace, race);
    const Position start = turns_[race.first + 1].start;
    Race earlier = race;
    while (earlier.first > start) {
      earlier.first--;
      const Event& event = trace.events[earlier.first];
      if (earlier.first == start || may_unblock(event.kind)) flip_at(trace, earlier);
    }
  }

  void flip_at(const Trace& trace, const Race& race) {
    for (std::size_t number = 0; number < race.past.size(); number++) {
      const Event* step = next_step(trace, race, static_cast<ThreadId>(number));
      if (step != nullptr) try_within_bound(trace, race.first, *step, race.second.thread);
    }
  }

  /// Tries `step` at `position`, for the sake of a race of the thread `racer`.
  void try_within_bound(const Trace& trace, Position position, const Event& step, ThreadId racer) {
    if (is_settled(trace, position, step.thread)) return;
    const Turn& turn = turns_[position];
    const Event& taken = trace.events[position];
    const bool could_go_on = taken.thread == turn.running || taken.has(Event::preempts);
    if (!could_go_on || turn.preemptions < bound_) {
      // The thread may be spinning, or waiting for a lock.
      try_instead(trace, position, step, /*may_block=*/true);
      return;
    }
    add_gap({.kind = GapKind::preemption_bound, .number = bound_});
    for (const ThreadId thread : {taken.thread, step.thread, racer})
      cut_at_[index(thread)] = std::max(cut_at_[index(thread)], position);
  }

  /// What `thread` would do in place of the race's first step, if it is on the way to the second and might be
  /// enabled.
  const Event* next_step(const Trace& trace, const Race& race, ThreadId thread) {
    if (race.past[index(thread)] <= race.first && thread != race.second.thread) return nullptr;
    const std::span<const Position> steps = races_.order().steps_of(thread);
    const auto next = std::ranges::lower_bound(steps, race.first);
    const Event& step = next == steps.end() ? race.second : trace.events[*next];
    return could_be_next(step, race.first) ? &step : nullptr;
  }

  [[nodiscard]] bool sleeps(Position position, const Sibling& sibling) const override {
    // A spinning thread may have been tried in vain, and no step would wake it, since `resume` touches
    // nothing.
    return sibling.thread == turns_[position].running && !may_unblock(sibling.kind) &&
           !ends_spin(sibling.kind, sibling.footprint);
  }

  [[nodiscard]] bool may_unblock(EventKind kind) const {
    using enum EventKind;
    if (kind == write || kind == update) return has_spun_;
    if (kind == call) return has_used_descriptors_;
    return kind == unlock || kind == unlock_shared || kind == give || kind == notify || kind == arrive ||
           kind == section;
  }

  unsigned bound_;
  bool has_spun_ = false;
  bool has_used_descriptors_ = false;
  /// Before each event of the last run, and after its last event.
  std::vector<Turn> turns_{1};
  /// For each thread, the last position of this run at which the bound stood in its way.
  std::vector<Position> cut_at_;
};

/// Iterative context bounding (Musuvathi and Qadeer, PLDI 2007).
class RisingBound final : public Strategy {
 public:
  explicit RisingBound(SearchContext& context) : context_(context) { restart(0, 0); }

  [[nodiscard]] const Test* propose() override {
    if (context_.watched != watched_) restart(0, 0);
    const Test* test = search_->propose();
    if (test != nullptr || !search_->has_cut() || context_.solver.is_stopped()) return test;
    const Summary summary = search_->summary();
    const bool is_complete_within_bound =
        summary.exhaustive && std::ranges::all_of(summary.gaps, is_preemption_bound);
    restart(bound_ + 1, is_complete_within_bound ? bound_ + 1 : bounds_done_);
    return search_->propose();
  }

  void learn(const Trace& trace) override { search_->learn(trace); }

  [[nodiscard]] Summary summary() const override {
    Summary summary = search_->summary();
    summary.exhaustive = summary.exhaustive && !search_->has_cut();
    if (bounds_done_ > 0 && !summary.exhaustive && context_.watched == watched_)
      summary.remarks.push_back("The search of schedules with at most " + preemptions(bounds_done_ - 1) +
                                " ended.");
    return summary;
  }

  [[nodiscard]] std::optional<Remainder> hand_over(std::size_t /*parts*/) override {
    if (context_.watched != watched_) restart(0, 0);
    Encoder out = begin_unit();
    const bool is_cut = search_->has_cut();
    const std::vector<std::string> units = search_->hand_over(1)->units;
    if (units.empty() && !is_cut) return Remainder{};
    out(units.empty() ? bound_ + 1 : bound_, bounds_done_, units);
    return Remainder{.units = {out.take()}};
  }

  void take_over(std::string_view unit) override {
    UnitDecoder in(unit);
    const auto bound = in.read<unsigned>();
    const auto bounds_done = in.read<unsigned>();
    restart(bound, bounds_done);
    for (const std::string& part : in.read<std::vector<std::string>>()) search_->take_over(part);
  }

 private:
  void restart(unsigned bound, unsigned bounds_done) {
    bound_ = bound;
    bounds_done_ = bounds_done;
    watched_ = context_.watched;
    search_.emplace(context_, Order::dfs, bound);
  }

  SearchContext& context_;
  std::optional<Bounded> search_;
  WatchSet watched_;
  unsigned bound_ = 0;
  /// One more than the highest bound whose search ended with no other gap.
  unsigned bounds_done_ = 0;
};

}  // namespace

std::unique_ptr<Strategy> make_bounded(SearchContext& context, Order order, unsigned bound) {
  return std::make_unique<Bounded>(context, order, bound);
}

std::unique_ptr<Strategy> make_rising_bound(SearchContext& context) {
  return std::make_unique<RisingBound>(context);
}

}  // namespace heddle::search
