// The places at which a run stops for a moment, so that the server can take a snapshot; see
// entry/snapshots.hpp. A pause may return in a later run, whose test agrees with this one up to there. So no
// frame of the runtime may hold anything else of the test, nor a reference into a `RunMap`.
#pragma once

#include "runtime/base/recorder.hpp"

namespace heddle::rt::inline schedule {

enum class Pause : std::uint8_t { none, first_input, later_input, system_call, observed_block, move };

/// The server sets it for each run, so it is no part of `Run`.
struct PausePlan {
  static constexpr std::uint32_t never = UINT32_MAX;

  /// The run pauses when it has made so many moves. While this is 0, the program is in its *set-up*, and the
  /// run pauses for the other reasons too.
  std::uint32_t moves = never;
  Pause reason = Pause::none;
};

inline constinit PausePlan pause_plan;

void pause_run(Pause reason);

inline void pause_in_set_up(Pause reason) {
  if (pause_plan.moves == 0) pause_run(reason);
}

}  // namespace heddle::rt::inline schedule
