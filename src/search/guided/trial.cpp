#include "search/guided/trial.hpp"

#include <algorithm>

namespace heddle::search::guided {
namespace {

constexpr std::size_t max_trace_sets = 32;
constexpr std::size_t max_spots_per_place = 8;
/// Steps in one round of a leg. Most runs are far shorter, and an endless loop must not hold up the search.
constexpr std::uint32_t usual_patience = 4000;

/// Adds a leg to each set, in each way that there is.
std::vector<Trial> extended(const std::vector<Trial>& sets, std::span<const Spot> spots, Aim aim,
                            Routes& routes) {
  std::multimap<std::uint32_t, Trial> by_calls;
  for (const Spot spot : spots.first(std::min(spots.size(), max_spots_per_place))) {
    const std::vector<CallChain>& chains = routes.system_for(spot).chains();
    for (std::uint32_t chain = 0; chain < chains.size(); chain++) {
      for (Trial set : sets) {
        set.legs.push_back({.spot = spot, .aim = aim, .chain = chain});
        set.cost += chains[chain].size() + chain;
        by_calls.emplace(set.cost, std::move(set));
      }
    }
  }
  std::vector<Trial> best;
  for (auto& [calls, set] : by_calls)
    if (best.size() < max_trace_sets) best.push_back(std::move(set));
  return best;
}

std::vector<SiteId> marks_of(const Itinerary& itinerary) {
  std::vector<SiteId> marks;
  for (const std::shared_ptr<const Route>& route : itinerary) {
    for (const Fork& fork : route->forks) {
      marks.push_back(fork.wanted);
      marks.insert(marks.end(), fork.wrong.begin(), fork.wrong.end());
    }
  }
  return marks;
}

}  // namespace

std::uint64_t Trial::hash() const {
  std::uint64_t hash = hash_with(hash_with(detours, seed), reruns);
  for (const Leg& leg : legs)
    for (const std::uint32_t field :
         {index(leg.spot.block), index(leg.spot.site), index(leg.aim), leg.chain, leg.thread, leg.rounds})
      hash = hash_with(hash, field + 1);
  for (const InputValue& input : inputs)
    if (input.value != 0)
      hash = hash_with(hash_with(hash_with(hash, input.variable.key()), input.value), input.value >> 64);
  return hash;
}

std::vector<Trial> trace_sets_for(const Goal& goal, Routes& routes) {
  const bool parks = goal.kind == FindingKind::target || goal.kind == FindingKind::deadlock;
  std::vector<Trial> sets(1);
  for (const std::vector<Spot>& spots : goal.places)
    sets = extended(sets, spots, parks ? Aim::arrive : Aim::pass, routes);

  // A thread that waits at one place may hold what another needs on its way, so the order matters.
  std::vector<Trial> trials;
  for (const Trial& set : sets) {
    for (std::uint32_t turn = 0; turn < set.legs.size(); turn++) {
      Trial& trial = trials.emplace_back(set);
      trial.cost = set.cost - sets.front().cost + turn;
      std::ranges::rotate(trial.legs, trial.legs.begin() + turn);
    }
    if (set.legs.size() == 2 && is_fatal(goal.kind) && !parks) {
      // As for a use after free: the user gets past its tests, and then the other thread strikes.
      trials.push_back(trials[trials.size() - 2]);
      trials.back().legs.front().aim = Aim::arrive;
    }
  }
  return trials;
}

Itinerary prepare_test(const Trial& trial, Routes& routes, Test& test) {
  Itinerary itinerary;
  for (const Leg& leg : trial.legs) itinerary.push_back(routes.to(leg.spot, leg.chain));
  const bool is_patient = trial.detours != 0 && trial.seed % 8 == 0;
  Guided policy{.marks = marks_of(itinerary),
                .patience = is_patient ? test.limits.max_steps : usual_patience,
                .detours = trial.detours,
                .expected_steps = trial.steps,
                .seed = trial.seed};
  for (const Leg& leg : trial.legs) {
    const std::vector<Stretch>& table = itinerary[policy.segments.size()]->table;
    const bool is_same_thread = leg.thread == same_thread;
    policy.segments.push_back({.block = leg.spot.block,
                               .aim = leg.aim,
                               .thread = is_same_thread ? ThreadId::none : static_cast<ThreadId>(leg.thread),
                               .same_thread = is_same_thread,
                               .rounds = leg.rounds,
                               .first_stretch = static_cast<std::uint32_t>(policy.stretches.size()),
                               .stretch_count = static_cast<std::uint32_t>(table.size())});
    policy.stretches.insert(policy.stretches.end(), table.begin(), table.end());
  }
  test.policy = std::move(policy);
  test.inputs = trial.inputs;
  return itinerary;
}

}  // namespace heddle::search::guided
