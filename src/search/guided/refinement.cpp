#include "search/guided/refinement.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace heddle::search::guided {
namespace {

constexpr std::size_t max_legs = 48;
constexpr std::uint32_t max_rounds = 100'000;
constexpr std::size_t max_pauses = 3;
constexpr std::uint32_t max_chains_tried = 3;

// All trials that add one definition come before any that adds two. A count that climbs gets dearer only as
// it doubles, so it can go far without keeping the search from all else.
constexpr std::uint32_t cost_of_definition = 8;
constexpr std::uint32_t cost_of_other_chain = 5;
constexpr std::uint32_t cost_of_wake_up = 3;
constexpr std::uint32_t cost_of_pause = 2;
constexpr std::uint32_t cost_of_doubling = 2;

Trial refined(Trial trial, std::uint32_t cost) {
  trial.cost += cost;
  trial.is_refinement = true;
  trial.reruns = 0;
  return trial;
}

Trial with_rounds(const Trial& trial, std::size_t leg, std::uint32_t rounds, std::uint32_t cost) {
  Trial next = refined(trial, cost);
  next.legs[leg].rounds = rounds;
  return next;
}

void climb(const Trial& trial, std::size_t leg, std::vector<Trial>& trials) {
  const std::uint32_t rounds = trial.legs[leg].rounds;
  if (rounds >= max_rounds) return;
  trials.push_back(with_rounds(trial, leg, rounds + 1, std::has_single_bit(rounds) ? cost_of_doubling : 0));
  if (rounds > 1 && std::has_single_bit(rounds))
    trials.push_back(with_rounds(trial, leg, 2 * rounds, cost_of_doubling));
}

/// The leg that an earlier refinement for this fork added for this definition, if any.
std::optional<std::size_t> leg_at(Spot spot, SiteId cause, std::span<const Leg> legs) {
  for (std::size_t leg = legs.size(); leg-- > 0;)
    if (legs[leg].spot == spot && legs[leg].cause == cause && legs[leg].purpose == Leg::Purpose::definition)
      return leg;
  return std::nullopt;
}

std::vector<Cell> locks_held_at_end(const Route& route, const Aliases& aliases) {
  std::vector<Cell> held;
  for (const Location& location : route.trace) {
    if (location.role == Location::Role::lock) held.push_back(aliases.cell_of(*location.fact));
    if (location.role == Location::Role::unlock) std::erase(held, aliases.cell_of(*location.fact));
  }
  return held;
}

/// Lines 6 and 7 of the paper's figure 5. The release may be in any function that the trace has entered.
const Fact* release_needed(const Route& definition, const Route& blocked, const Analyses& analyses) {
  for (const Cell lock : locks_held_at_end(definition, analyses.aliases)) {
    const auto takes_it = [&](const Location& location) {
      return location.role == Location::Role::lock && analyses.aliases.cell_of(*location.fact) == lock;
    };
    if (std::ranges::none_of(blocked.trace, takes_it)) continue;
    for (const Location& location : std::views::reverse(definition.trace))
      if (location.role == Location::Role::target || location.role == Location::Role::call)
        if (const Fact* release = release_after(analyses, location.spot, lock)) return release;
  }
  return nullptr;
}

}  // namespace

std::vector<Leg> Refiner::legs_to(const Definition& definition, std::uint32_t chain, const Obstacle& obstacle,
                                  const Leg& blocked) {
  const bool is_read = definition.fact->kind == Fact::Kind::read;
  const Leg leg{.spot = analyses_.graph.spot_of(*definition.fact),
                .purpose = is_read ? Leg::Purpose::pause : Leg::Purpose::definition,
                .chain = chain,
                .thread = index(definition.is_local ? obstacle.thread : ThreadId::none),
                .cause = obstacle.fork->decision};
  const Fact* release =
      definition.is_local
          ? nullptr
          : release_needed(*routes_.to(leg.spot, chain), *routes_.to(blocked.spot, blocked.chain), analyses_);
  if (release == nullptr) return {leg};
  return {leg,
          {.spot = analyses_.graph.spot_of(*release),
           .purpose = Leg::Purpose::release,
           .thread = same_thread,
           .cause = leg.cause}};
}

/// The latest first.
std::vector<Leg> Refiner::pauses_before(const Obstacle& obstacle, const Setback& setback,
                                        const Trace& trace) const {
  const FlowGraph& graph = analyses_.graph;
  std::vector<Leg> pauses;
  std::unordered_map<SiteId, std::uint32_t> passes;
  for (std::size_t position = setback.begin; position < obstacle.position; position++) {
    const Event& step = trace.events[position];
    if (step.thread != obstacle.thread || !step.is_step() || step.access == Access::none) continue;
    const Site& site = analyses_.map[step.site];
    // One call into a library can take many steps.
    const bool goes_on =
        site.kind == SiteKind::call && !pauses.empty() && pauses.back().spot.site == step.site;
    if (goes_on || !graph.is_users(graph.function_of(site.block))) continue;
    pauses.push_back({.spot = graph.spot_of(step.site),
                      .purpose = Leg::Purpose::pause,
                      .thread = index(step.thread),
                      .rounds = ++passes[step.site],
                      .cause = obstacle.fork->decision});
  }
  std::ranges::reverse(pauses);
  pauses.resize(std::min(pauses.size(), max_pauses));
  return pauses;
}

std::optional<Trial> Refiner::with_waker(const Trial& trial, const Setback& setback, const Obstacle& obstacle,
                                         const Trace& trace) const {
  const FlowGraph& graph = analyses_.graph;
  const SiteId cause = obstacle.fork->decision;
  const auto first_for_fork = std::ranges::find(trial.legs, cause, &Leg::cause);
  if (first_for_fork == trial.legs.end() || trial.legs.size() == max_legs) return std::nullopt;
  for (std::size_t position = setback.begin; position < obstacle.position; position++) {
    const Event& step = trace.events[position];
    const bool has_waited = (step.kind == EventKind::take || step.kind == EventKind::resume) &&
                            step.source != EventId::none && index(step.source) > setback.begin;
    if (step.thread != obstacle.thread || !has_waited) continue;
    const Event& waker = trace[step.source];
    if (waker.thread == step.thread || !graph.is_users(graph.function_of(analyses_.map[waker.site].block)))
      continue;
    Trial next = refined(trial, cost_of_wake_up);
    next.legs.insert(next.legs.begin() + (first_for_fork - trial.legs.begin()),
                     {.spot = graph.spot_of(waker.site),
                      .purpose = Leg::Purpose::wake_up,
                      .thread = index(waker.thread),
                      .cause = cause});
    return next;
  }
  return std::nullopt;
}

std::vector<Trial> Refiner::refine(const Trial& trial, const Setback& setback, const Obstacle& obstacle,
                                   const Trace& trace) {
  const auto [known, is_new] = definitions_.try_emplace(obstacle.fork->wanted);
  if (is_new) known->second = definitions_for(*obstacle.fork, analyses_);
  const std::size_t blocked = std::min(setback.leg, trial.legs.size() - 1);
  const std::vector<Leg> pauses = pauses_before(obstacle, setback, trace);

  std::vector<Trial> trials;
  if (std::optional<Trial> woken = with_waker(trial, setback, obstacle, trace))
    trials.push_back(std::move(*woken));
  const auto insert = [&](const std::vector<Leg>& legs, std::uint32_t cost) {
    if (trial.legs.size() + legs.size() > max_legs) return;
    Trial& next = trials.emplace_back(refined(trial, cost_of_definition + cost));
    if (legs.front().thread == index(obstacle.thread) && next.legs[blocked].rounds == 1)
      next.legs[blocked].thread = index(obstacle.thread);
    next.legs.insert(next.legs.begin() + blocked, legs.begin(), legs.end());
  };
  for (const Definition& definition : known->second) {
    const Spot spot = analyses_.graph.spot_of(*definition.fact);
    if (const auto leg = leg_at(spot, obstacle.fork->decision, std::span(trial.legs).first(blocked))) {
      if (definition.adds_up)
        climb(trial, *leg, trials);
      else
        trials.push_back(
            with_rounds(trial, *leg, trial.legs[*leg].rounds + 1, cost_of_definition + definition.doubt));
      continue;
    }
    const std::uint32_t chains =
        std::min<std::size_t>(routes_.system_for(spot).chains().size(), max_chains_tried);
    for (std::uint32_t chain = 1; chain < chains; chain++)
      insert(legs_to(definition, chain, obstacle, trial.legs[blocked]),
             definition.doubt + chain * cost_of_other_chain);
    const std::vector<Leg> legs = legs_to(definition, 0, obstacle, trial.legs[blocked]);
    // The thread at the fork may have taken the last turn of the counter itself.
    for (std::uint32_t short_by = 0; short_by < 2 && definition.climb != 0; short_by++) {
      std::vector<Leg> counted = legs;
      counted.front().rounds = definition.climb - short_by;
      insert(counted, definition.doubt);
    }
    insert(legs, definition.doubt);
    for (std::size_t back = 0; back < pauses.size() && !definition.is_local; back++) {
      std::vector<Leg> paused = legs;
      paused.insert(paused.begin(), pauses[back]);
      insert(paused, definition.doubt + cost_of_pause + back);
    }
  }
  return trials;
}

std::vector<Trial> with_fewer_rounds(const Trial& trial, const Setback& setback) {
  std::vector<Trial> trials;
  for (std::uint32_t short_by = 0; short_by < std::min(setback.rounds_done, 2U); short_by++)
    trials.push_back(with_rounds(trial, setback.leg, setback.rounds_done - short_by, 1));
  return trials;
}

}  // namespace heddle::search::guided
