#include "search/guided/setback.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace heddle::search::guided {
namespace {

constexpr std::size_t max_obstacles = 4;
constexpr unsigned reads_that_count = 4;

bool enters_mark(const Event& event) { return event.kind == EventKind::visit && event.expected == 0; }

bool enters(SiteId mark, std::span<const Event> events) {
  return std::ranges::any_of(events,
                             [&](const Event& event) { return enters_mark(event) && event.site == mark; });
}

/// A thread's private work runs ahead of the policy, and may have got through a leg before its turn.
bool can_do_without(const Leg& leg, std::span<const Event> earlier) {
  return leg.purpose == Leg::Purpose::release ||
         (leg.aim == Aim::pass && leg.rounds == 1 && enters(leg.spot.block, earlier));
}

/// Each thread is judged by the furthest fork that it met since it was last at the leg's end.
std::vector<Obstacle> find_wrong_turns(const Leg& leg, const Route& route, std::span<const Event> events) {
  std::unordered_multimap<SiteId, const Fork*> forks;
  for (const Fork& fork : route.forks) {
    forks.emplace(fork.wanted, &fork);
    for (const SiteId side : fork.wrong) forks.emplace(side, &fork);
  }
  struct Furthest {
    Obstacle obstacle;
    bool is_wrong = false;
  };
  std::map<ThreadId, Furthest> threads;
  std::vector<Obstacle> obstacles;
  for (std::size_t position = 0; position < events.size(); position++) {
    const Event& event = events[position];
    if (!enters_mark(event) && event.kind != EventKind::resume) continue;
    Furthest& furthest = threads[event.thread];
    if (event.kind == EventKind::resume) {
      if (furthest.is_wrong && !std::exchange(furthest.obstacle.made_it_wait, true))
        obstacles.push_back(furthest.obstacle);
      continue;
    }
    for (auto [entry, end] = forks.equal_range(event.site); entry != end; ++entry) {
      const Fork* fork = entry->second;
      const bool is_wrong = event.site != fork->wanted;
      const Fork* before = furthest.obstacle.fork;
      if (before == nullptr || fork->rank < before->rank || (fork == before && is_wrong != furthest.is_wrong))
        furthest = {{fork, event.thread, position}, is_wrong};
    }
    if (event.site == leg.spot.block) furthest = {};
  }

  for (const auto& [thread, furthest] : threads)
    if (furthest.is_wrong) obstacles.push_back(furthest.obstacle);
  std::ranges::sort(obstacles, {}, [&](const Obstacle& each) {
    return std::tuple(each.fork->rank, each.fork, !each.made_it_wait, index(each.thread) != leg.thread,
                      each.position);
  });
  return obstacles;
}

}  // namespace

Setback find_setback(const Trial& trial, const Itinerary& itinerary, const Trace& trace) {
  Setback setback{.end = trace.events.size()};
  for (std::size_t position = 0; position < setback.end; position++) {
    const Event& event = trace.events[position];
    if (event.kind != EventKind::visit || event.expected != setback.leg + 1) continue;
    if (event.has(Event::failed) && !can_do_without(trial.legs[setback.leg], trace.events.first(position))) {
      setback.rounds_done = event.before;
      setback.end = position;
    } else if (++setback.leg == trial.legs.size()) {
      setback.end = position;
    } else {
      setback.begin = position;
    }
  }
  if (setback.leg == trial.legs.size()) return setback;
  setback.wrong_turns =
      find_wrong_turns(trial.legs[setback.leg], *itinerary[setback.leg], trace.events.first(setback.end));
  std::ranges::unique_copy(setback.wrong_turns, std::back_inserter(setback.obstacles), {}, &Obstacle::fork);
  // Once one thread has got past a fork, what became of the others there is of little account.
  std::erase_if(setback.obstacles, [&](const Obstacle& obstacle) {
    return !obstacle.made_it_wait && obstacle.fork != setback.wrong_turns.front().fork &&
           enters(obstacle.fork->wanted, trace.events.first(setback.end));
  });
  setback.obstacles.resize(std::min(setback.obstacles.size(), max_obstacles));
  return setback;
}

std::optional<std::uint64_t> values_before(const Obstacle& obstacle, const Trace& trace) {
  std::uint64_t hash = index(obstacle.fork->decision);
  unsigned reads = 0;
  for (const Event& event : std::views::reverse(trace.events.first(obstacle.position))) {
    if (event.thread != obstacle.thread || !event.is_step()) continue;
    // What it read under a lock has left no event.
    if (reads == 0 && (event.kind == EventKind::lock || event.kind == EventKind::lock_shared)) break;
    if (event.kind != EventKind::read && event.kind != EventKind::update) continue;
    hash = hash_with(hash, event.before + 1);
    if (++reads == reads_that_count) break;
  }
  return reads > 0 ? std::optional(hash) : std::nullopt;
}

}  // namespace heddle::search::guided
