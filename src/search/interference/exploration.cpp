#include "search/interference/exploration.hpp"

#include <algorithm>

namespace heddle::search::interference {
namespace {

using solver::Answer;
using solver::Key;

/// A degree may have no end, as when an input bounds a loop. After this many candidates it shares its time.
constexpr std::uint64_t patience_with_level = 20'000;
/// Candidates and waiters. They take about 50 bytes each.
constexpr std::size_t max_stored = 10'000'000;

}  // namespace

Exploration::Exploration(SearchContext& context, Cells& cells, Goals& goals, std::set<Gap>& gaps)
    : options_(context.options),
      goals_(goals),
      gaps_(gaps),
      merger_(forest_, cells, context.solver.pool()),
      data_(forest_, context.solver),
      temporal_(forest_, context.options.semantics.spurious) {}

bool Exploration::is_cut_by_bound() const {
  return std::ranges::any_of(
      sinks_, [this](ActionId sink) { return forest_.is_open(sink) && is_cut_.find(sink) != nullptr; });
}

bool Exploration::has_new_goals() const {
  return std::ranges::any_of(
      sinks_, [this](ActionId sink) { return forest_.is_open(sink) && goals_.is_new(forest_[sink]); });
}

bool Exploration::is_full() const { return histories_.size() + waiter_count_ > max_stored; }

Exploration::Progress Exploration::advance(Test& test) {
  const std::optional<Candidate> candidate = next_candidate();
  if (!candidate) return Progress::exhausted;
  if (!scenario_.load(*candidate) || !is_realizable(*candidate)) return Progress::working;
  tested_ = *candidate;
  data_.model().write_inputs(test.inputs);
  test.prefix = temporal_.schedule();
  test.policy = Solo{forest_[candidate->sink].thread};
  return Progress::has_test;
}

std::optional<Candidate> Exploration::next_candidate() {
  while (true) {
    std::optional<unsigned> rank = worklist_.lowest_rank();
    // Going through the waiters is put off until it matters, or has been paid for by as many checks.
    if (has_new_offers_ &&
        (!rank || *rank > level_ || checked_ - checked_before_offers_ >= waiter_count_ / 8)) {
      extend_waiters();
      rank = worklist_.lowest_rank();
    }
    if (!rank) return std::nullopt;
    if (!has_new_offers_ && *rank > 0) finished_degree_ = std::max(finished_degree_.value_or(0), *rank - 1);

    std::optional<Candidate> candidate;
    if (checked_ - checked_before_level_ > patience_with_level && checked_ % 2 == 0)
      candidate = worklist_.pop_ahead();
    if (candidate && forest_.is_open(candidate->sink) && is_urgent(*candidate)) return candidate;
    bool was_urgent = true;
    if (!candidate) candidate = worklist_.pop(was_urgent);
    if (!forest_.is_open(candidate->sink)) continue;
    if (was_urgent && !candidate->is_inherited && !is_urgent(*candidate)) {
      push(*candidate);
      continue;
    }
    if (*rank > level_) checked_before_level_ = checked_;
    level_ = std::max(level_, *rank);
    return candidate;
  }
}

void Exploration::push(const Candidate& candidate) {
  // A shortcut within the current degree goes before the lower ones, which it mostly makes needless.
  const bool jumps_queue = candidate.is_inherited && candidate.degree <= level_;
  worklist_.push(candidate, jumps_queue ? 0 : candidate.degree, is_urgent(candidate));
}

/// Each thread's run alone comes first in any case, as in the paper. Those runs show what memory is shared.
bool Exploration::is_urgent(const Candidate& candidate) const {
  const Action& sink = forest_[candidate.sink];
  return sink.kind == EventKind::start || (options_.interference.priority && goals_.is_new(sink));
}

bool Exploration::is_solo() const {
  return std::ranges::all_of(scenario_.strands(), [this](const Scenario::Strand& strand) {
    return forest_.is_ancestor(strand.tip, tested_.sink);
  });
}

bool Exploration::is_realizable(const Candidate& candidate) {
  ++checked_;
  scenario_.list_actions();
  const Answer timing = temporal_.check(scenario_);
  if (candidate.is_inherited && timing != Answer::sat) return false;
  std::vector<Need> needs;
  if (timing == Answer::unsat && options_.interference.core_guidance) {
    needs = temporal_.core();
    if (needs.empty()) return false;
  }
  const Answer data = data_.check(scenario_);
  if (timing == Answer::sat && data == Answer::sat) return true;
  if (candidate.is_inherited) return false;

  if (timing != Answer::unsat && data != Answer::unsat) {
    gaps_.insert({data == Answer::unknown ? GapKind::scenario_undecided : GapKind::scenario_schedule_limit,
                  forest_[candidate.sink].site});
  } else if (!options_.interference.core_guidance) {
    extend(temporal_.all_needs());
  } else if (data != Answer::unsat) {
    extend(needs);
  } else if (candidate.history == HistoryId::empty && data_.is_hopeless(candidate.sink)) {
    forest_.close(candidate.sink);
  } else {
    extend(smallest_core(needs));
  }
  return false;
}

/// Any one core must be lifted, so the search takes the one that leaves it the fewest ways.
std::span<const Need> Exploration::smallest_core(std::span<const Need> temporal_core) const {
  std::span<const Need> best = temporal_core;
  std::size_t fewest = best.empty() ? SIZE_MAX : count_extensions(best);
  for (const std::vector<Need>& core : data_.cores()) {
    if (core.empty()) return {};
    const std::size_t count = count_extensions(core);
    if (count < fewest) best = core;
    fewest = std::min(fewest, count);
  }
  return best;
}

std::size_t Exploration::count_extensions(std::span<const Need> needs) const {
  std::size_t count = 0;
  for (const Need& need : needs) {
    count += std::ranges::count_if(forest_.offers(need.object, need.service),
                                   [&](ActionId offer) { return fits(need, offer); });
  }
  return count;
}

bool Exploration::fits(const Need& need, ActionId offer) const {
  const Action& action = forest_[offer];
  if (need.read != AccessId::none) {
    const ActionId reader = forest_[need.read].action;
    return action.thread != forest_[reader].thread && scenario_.admits(offer) &&
           !forest_.is_ancestor(offer, reader);
  }
  // Of a thread's further offers only the next is added. If that is not enough, the same need comes again.
  return (need.thread == ThreadId::none || need.thread == action.thread) && scenario_.admits(offer) &&
         !scenario_.contains(offer) &&
         (action.previous_offer == ActionId::none || scenario_.contains(action.previous_offer));
}

void Exploration::extend(std::span<const Need> needs) {
  for (const Need& need : needs) {
    const std::span<const ActionId> offers = forest_.offers(need.object, need.service);
    WaitingList& list =
        waiting_
            .try_emplace(Forest::slot_of(need.object, need.service), need.object, need.service, offers.size())
            .first->second;
    extend(need, offers.first(list.offers_seen));
    list.waiters.push_back({scenario_.candidate(), need.read, need.thread});
    ++waiter_count_;
  }
}

void Exploration::extend(const Need& need, std::span<const ActionId> offers) {
  const Candidate& parent = scenario_.candidate();
  for (const ActionId offer : offers) {
    if (!fits(need, offer)) continue;
    const Extension extension = {offer, need.read};
    const unsigned degree =
        parent.degree + (need.read != AccessId::none && !scenario_.widens_interference(extension));
    if (degree > std::min<unsigned>(options_.interferences.value_or(UINT16_MAX), UINT16_MAX)) {
      is_cut_.set(parent.sink, true);
      continue;
    }
    if (options_.interference.deduplication) {
      const std::uint64_t hash = scenario_.hash_with(extension);
      const Key<2> key = {static_cast<std::uint32_t>(hash), static_cast<std::uint32_t>(hash >> 32)};
      if (known_.find(key)) continue;
      known_.set(key, true);
    }
    push({parent.sink, histories_.add(parent.history, extension), static_cast<std::uint16_t>(degree)});
  }
}

void Exploration::extend_waiters() {
  has_new_offers_ = false;
  checked_before_offers_ = checked_;
  for (auto& [slot, list] : waiting_) {
    const std::span<const ActionId> offers =
        forest_.offers(list.object, list.service).subspan(list.offers_seen);
    if (offers.empty()) continue;
    list.offers_seen += offers.size();
    waiter_count_ -= std::erase_if(
        list.waiters, [this](const Waiter& waiter) { return !forest_.is_open(waiter.candidate.sink); });
    for (const Waiter& waiter : list.waiters) {
      scenario_.load(waiter.candidate);
      extend({list.object, list.service, waiter.thread, waiter.read}, offers);
    }
  }
}

const TraceMerger::Result& Exploration::learn(const Trace& trace) {
  const TraceMerger::Result& result = merger_.merge(trace);
  has_new_offers_ |= !result.reached.empty();
  for (const ActionId action : result.reached) goals_.reach(forest_[action]);
  if (result.given_up_at) gaps_.insert({GapKind::scenario_outcome_limit, *result.given_up_at});
  if (tested_.sink != ActionId::none) check_prediction(trace, result);
  add_candidates(result);
  return result;
}

void Exploration::add_candidates(const TraceMerger::Result& result) {
  // The interferences that the test did not plan follow those that it did.

  Candidate inherited = {.history = tested_.history, .degree = tested_.degree, .is_inherited = true};
  std::size_t next = 0;
  for (const TraceMerger::Opening& opening : result.openings) {
    sinks_.push_back(opening.sink);
    push({opening.sink});
    for (; next < opening.interferences; ++next) {
      const TraceMerger::Interference& interference = result.interferences[next];
      if (scenario_.interference_at(interference.edge.read) != AccessId::none) continue;
      inherited.history = histories_.add(inherited.history, interference.edge);
      inherited.degree += !interference.is_repeat && inherited.degree < UINT16_MAX;
    }
    inherited.sink = opening.sink;
    if (inherited.history != HistoryId::empty &&
        inherited.degree <= options_.interferences.value_or(UINT16_MAX))
      push(inherited);
  }
}

/// Theorem 7.2: the run must have reached the sink, with the interferences that were planned.
void Exploration::check_prediction(const Trace& trace, const TraceMerger::Result& result) {
  bool is_as_planned = !forest_.is_open(tested_.sink);
  histories_.for_each(tested_.history, [&](Extension extension) {
    if (extension.read == AccessId::none) return;
    const ActionId reader = forest_[extension.read].action;
    if (reader == tested_.sink || !scenario_.contains(reader)) return;
    is_as_planned &=
        std::ranges::count(result.interferences, extension, &TraceMerger::Interference::edge) > 0;
  });
  // The runner does not let a thread go round a loop that can change nothing. A shorter scenario covers that.
  const bool spins =
      std::ranges::count(trace.pending, PendingThread::State::spinning, &PendingThread::state) > 0;
  // A run that was cut has a caveat of its own.
  if (is_as_planned || trace.outcome == Outcome::cut || (trace.outcome == Outcome::diverged && spins)) return;
  // Scenarios know nothing of the lives of objects.
  const bool met_dead_object =
      std::ranges::count(trace.failures, FindingKind::use_after_free, &Failure::kind) > 0;
  if (met_dead_object ||
      (trace.outcome == Outcome::failed && (!options_.semantics.keep_going || trace.failures.empty()))) {
    gaps_.insert({GapKind::scenario_stopped_by_failure, forest_[tested_.sink].site});
    return;
  }
  ++mispredictions_;
  gaps_.insert({GapKind::scenario_diverged, forest_[tested_.sink].site});
}

}  // namespace heddle::search::interference
