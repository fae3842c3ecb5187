#pragma once

#include "search/guided/goal.hpp"
#include "search/guided/route.hpp"

namespace heddle::search::guided {

/// For `Leg::thread`: the thread that ended the last round of an earlier leg.
inline constexpr std::uint32_t same_thread = 1 << 16;

/// One abstract trace among those that a run is to follow.
struct Leg {
  enum class Purpose : std::uint8_t {
    target,
    definition,
    wake_up,  ///< lets a thread go on that a later leg needs
    release,  ///< of a lock that the definition before it holds
    pause,    ///< a thread gets this far, and others go on
  };

  Spot spot;
  Purpose purpose = Purpose::target;
  Aim aim = Aim::pass;
  /// Among the chains of the spot's abstract system.
  std::uint32_t chain = 0;
  /// A `ThreadId` or `same_thread`, as in `Segment`.
  std::uint32_t thread = index(ThreadId::none);
  std::uint32_t rounds = 1;
  /// The decision that a refinement added it for.
  SiteId cause = SiteId::none;

  static void transfer(auto& codec, auto& leg) {
    codec(leg.spot, leg.purpose, leg.aim, leg.chain, leg.thread, leg.rounds, leg.cause);
  }
};

/// An abstract trace set as refined so far, and all else that decides one run.
struct Trial {
  std::vector<Leg> legs;
  std::vector<InputValue> inputs;
  /// The cheapest is run first.
  std::uint32_t cost = 0;
  /// How often the run is to turn from the best-ranked thread, among about `steps` steps.
  std::uint32_t detours = 0;
  std::uint32_t steps = 0;
  std::uint64_t seed = 0;
  /// Its legs are new, and not only its inputs or detours.
  bool is_refinement = false;
  /// How often it was run again because more memory came to be watched.
  std::uint8_t reruns = 0;

  /// Of what decides its run.
  [[nodiscard]] std::uint64_t hash() const;

  static void transfer(auto& codec, auto& trial) {
    codec(trial.legs, trial.inputs, trial.cost, trial.detours, trial.steps, trial.seed, trial.is_refinement,
          trial.reruns);
  }
};

constexpr std::uint64_t hash_with(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9e37'79b9'7f4a'7c15;
  return hash ^ hash >> 29;
}

/// The abstract trace sets of section 4.3, those with the fewest calls first.
std::vector<Trial> trace_sets_for(const Goal& goal, Routes& routes);

/// One route for each leg.
using Itinerary = std::vector<std::shared_ptr<const Route>>;

/// Fills in the policy, the inputs and the guidance of a test.
Itinerary prepare_test(const Trial& trial, Routes& routes, Test& test);

}  // namespace heddle::search::guided
