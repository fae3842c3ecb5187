#include "search/guided/campaign.hpp"

#include <algorithm>
#include <utility>

namespace heddle::search::guided {
namespace {

// For all campaigns together.
constexpr std::size_t max_waiting = 8192;
constexpr std::size_t max_handed_over = 2048;
constexpr std::size_t max_remembered = 1 << 15;

constexpr std::size_t least_share = 32;
constexpr std::size_t max_past = 32;
constexpr std::uint8_t max_reruns = 3;
/// Backtracking gets one run in so many, once the first runs have failed.
constexpr std::uint64_t backtracking_period = 4;
constexpr std::uint64_t runs_before_backtracking = 32;

constexpr std::uint32_t cost_of_old_values = 8;
constexpr std::uint32_t cost_of_lesser_obstacle = 4;
constexpr std::uint32_t cost_of_one_more_thread = 1;

/// Targets that are still to come count most, and then the blocks of the trace that are.
std::uint32_t remoteness_of(const Trial& trial, const Setback& setback) {
  if (setback.leg == trial.legs.size()) return Record::reached;
  const std::span<const Leg> rest = std::span(trial.legs).subspan(setback.leg);
  const std::uint32_t targets = std::ranges::count(rest, Leg::Purpose::target, &Leg::purpose);
  const bool tells = rest.front().purpose == Leg::Purpose::target && !setback.obstacles.empty();
  return targets << 17 | (tells ? setback.obstacles.front().fork->rank >> 16 : 1 << 16);
}

}  // namespace

std::size_t Campaign::share_of(std::size_t limit) const {
  return std::max(limit / workshop_->campaigns, least_share);
}

void Campaign::start() {
  if (std::exchange(has_started_, true)) return;
  for (Trial& trial : trace_sets_for(goal_, workshop_->routes)) add(std::move(trial));
}

void Campaign::add(Trial trial) {
  if (tried_.contains(trial.hash())) return;
  const std::uint32_t cost = trial.cost;
  waiting_.emplace(cost, std::move(trial));
  if (waiting_.size() > share_of(max_waiting)) waiting_.erase(std::prev(waiting_.end()));
}

std::optional<Trial> Campaign::next() {
  start();
  if (tried_.size() > share_of(max_remembered)) tried_.clear();
  if (features_.size() > share_of(max_remembered)) features_.clear();
  const bool can_backtrack = can_vary_ && !past_.empty();
  runs_++;
  if (runs_ > runs_before_backtracking && runs_ % backtracking_period == 0 && can_backtrack)
    return backtrack();
  while (!waiting_.empty()) {
    Trial trial = std::move(waiting_.extract(waiting_.begin()).mapped());
    if (tried_.insert(trial.hash()).second) return trial;
  }
  if (can_backtrack) return backtrack();
  is_over_ = true;
  return std::nullopt;
}

Trial Campaign::backtrack() {
  std::mt19937_64& random = workshop_->random;
  Trial trial = random() % 4 == 0 ? best_.trial : past_[random() % past_.size()];
  trial.detours = 1 + random() % 4;
  trial.seed = random();
  // One definition may write a different element of an array in each thread.
  Leg& leg = trial.legs[random() % trial.legs.size()];
  if (leg.purpose == Leg::Purpose::definition && random() % 2 == 0)
    leg.rounds = 1 + random() % (2U << random() % 6);
  trial.is_refinement = false;
  return trial;
}

void Campaign::succeed(const Trial* trial) {
  best_ = {trial != nullptr ? *trial : Trial{}, Record::met};
  is_over_ = true;
  waiting_.clear();
}

void Campaign::remember(const Trial& trial, const Setback& setback) {
  if (past_.size() < max_past) {
    past_.push_back(trial);
  } else if (trial.detours == 0 || workshop_->random() % 8 == 0) {
    // The first few are the plainest, and stay.
    past_[max_past / 4 + workshop_->random() % (max_past - max_past / 4)] = trial;
  }
  const std::uint32_t remoteness = remoteness_of(trial, setback);
  if (remoteness >= best_.remoteness) return;
  best_ = {trial, remoteness};
  if (setback.obstacles.empty()) return;
  best_.decision = setback.obstacles.front().fork->decision;
  best_.wanted = setback.obstacles.front().fork->wanted;
}

/// To a fork that is new, or through more rounds of a leg than before.
bool Campaign::has_got_further(const Trial& trial, const Setback& setback) {
  if (setback.rounds_done > 0 &&
      is_news(hash_with(hash_with(1, index(trial.legs[setback.leg].spot.block)), setback.rounds_done)))
    return true;
  return std::ranges::any_of(setback.obstacles, [&](const Obstacle& obstacle) {
    return !features_.contains(index(obstacle.fork->wanted));
  });
}

void Campaign::learn(Trial trial, const Itinerary& itinerary, const Trace& trace) {
  trial.steps = std::ranges::count_if(trace.events, &Event::is_step);
  trial.is_refinement = false;
  can_vary_ = can_vary_ || trial.steps > 0 || !trace.inputs.empty();
  const Setback setback = find_setback(trial, itinerary, trace);
  remember(trial, setback);
  // The run could not switch threads at the accesses that raced. Now it can.
  if (trace.outgrows_watch_set() && trial.reruns++ < max_reruns) {
    const std::uint32_t cost = trial.cost;
    waiting_.emplace_hint(waiting_.lower_bound(cost), cost, std::move(trial));
    return;
  }

  if (has_got_further(trial, setback)) trial.cost = std::min<std::uint32_t>(trial.cost, trial.legs.size());
  SearchContext& context = workshop_->context;
  for (Trial& next : steering_.steer({goal_, trial, itinerary, setback, trace}, context.program,
                                     context.solver, workshop_->random))
    add(std::move(next));
  if (setback.leg < trial.legs.size()) {
    refine(trial, setback, trace);
  } else if (trial.detours == 0) {
    refine_at_goal(trial, setback, trace);
  }
}

void Campaign::refine(const Trial& trial, const Setback& setback, const Trace& trace) {
  Trial base = trial;
  if (trial.detours == 0)
    for (Trial& next : with_fewer_rounds(trial, setback)) add(std::move(next));
  if (setback.rounds_done > 0) base.cost += cost_of_lesser_obstacle;
  for (const Obstacle& obstacle : setback.obstacles) {
    const std::optional<std::uint64_t> values = values_before(obstacle, trace);
    const bool has_new_values = values && is_news(*values);
    const bool is_new = is_news(index(obstacle.fork->wanted)) || has_new_values;
    if (is_new || trial.detours == 0) {
      for (Trial& next : workshop_->refiner.refine(base, setback, obstacle, trace)) {
        next.cost += values && !is_new ? cost_of_old_values : 0;
        add(std::move(next));
      }
    }
    base.cost += cost_of_lesser_obstacle;
  }
}

/// The threads were where the goal says, and nothing failed.
void Campaign::refine_at_goal(const Trial& trial, const Setback& setback, const Trace& trace) {
  if (goal_.kind == FindingKind::deadlock) {
    // A cycle through locks of one type, as among the dining philosophers, can have any length.
    Trial longer = trial;
    longer.legs.back().rounds++;
    longer.cost += cost_of_one_more_thread;
    longer.is_refinement = true;
    return add(std::move(longer));
  }
  const Spot last = trial.legs.back().spot;
  Fork fork{.decision = last.site, .wanted = last.block};
  for (const Fact* fact : workshop_->analyses.graph.facts_of(last.block))
    if (fact->kind == Fact::Kind::read) fork.reads.push_back(fact);
  const Obstacle obstacle{&fork, trace.events[setback.end].thread, setback.end};
  for (Trial& next : workshop_->refiner.refine(trial, setback, obstacle, trace)) add(std::move(next));
}

void Campaign::write(Encoder& out, std::size_t share, std::size_t shares) {
  if (shares > 1) start();
  std::vector<Trial> trials;
  std::size_t position = 0;
  for (const auto& [cost, trial] : waiting_)
    if (position++ % shares == share && trials.size() < share_of(max_handed_over)) trials.push_back(trial);
  out(has_started_, can_vary_, runs_, best_, past_, trials, tried_, features_);
}

void Campaign::read(Decoder& in) {
  std::vector<Trial> trials;
  in(has_started_, can_vary_, runs_, best_, past_, trials);
  for (auto* hashes : {&tried_, &features_})
    for (const std::uint64_t hash : in.read<std::vector<std::uint64_t>>()) hashes->insert(hash);
  for (Trial& trial : trials) add(std::move(trial));
}

}  // namespace heddle::search::guided
