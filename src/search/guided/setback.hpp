#pragma once

#include "search/guided/trial.hpp"

namespace heddle::search::guided {

/// A wrong turn that a thread did not make up for, or that made it wait.
struct Obstacle {
  const Fork* fork = nullptr;
  ThreadId thread = ThreadId::none;
  /// Of the `visit` event.
  std::size_t position = 0;
  /// While the thread waited, others ran unguided, and may have undone the definitions.
  bool made_it_wait = false;
};

/// Where a run left its trial's legs.
struct Setback {
  /// The first leg that was not completed; the number of legs if all were.
  std::size_t leg = 0;
  std::uint32_t rounds_done = 0;
  /// The events during which that leg, or else the last, was pursued.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// One for each thread, the nearest to the leg's end first.
  std::vector<Obstacle> wrong_turns;
  /// The first of those at each of the nearest few forks.
  std::vector<Obstacle> obstacles;
};

Setback find_setback(const Trial& trial, const Itinerary& itinerary, const Trace& trace);

/// Sums up the values that the thread read last before an obstacle; none if those reads were not steps.
std::optional<std::uint64_t> values_before(const Obstacle& obstacle, const Trace& trace);

}  // namespace heddle::search::guided
