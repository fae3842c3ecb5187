// Who schedules once a test's prefix is used up. Policies run inside the runner.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "trace/guided_policy.hpp"
#include "trace/ids.hpp"

namespace heddle::inline trace {

/// The running thread goes on while it can, then the lowest thread that can. Time-outs come last, and a
/// thread that yields or has run very long lets the others go first.
struct Continue {
  /// The sleep set as the prefix ends. A sleeping thread is never picked, and wakes when a step conflicts
  /// with its pending one.
  std::vector<ThreadId> asleep;

  bool operator==(const Continue&) const = default;
};

/// One thread runs alone, until it ends or blocks.
struct Solo {
  ThreadId thread = ThreadId::main;
  /// Unless this is 0, the thread also stops before its n-th interference: a read of what another thread
  /// wrote after this one was created.
  std::uint32_t stop_at_interference = 0;

  bool operator==(const Solo&) const = default;
};

/// What the two sampling policies share.
struct Sampling {
  std::uint64_t seed = 0;
  /// A guess at how many steps follow the prefix.
  std::uint32_t expected_steps = 0;
  /// A thread whose pending step is at one of these sites waits while any other can go on. That lines up
  /// many threads in one window. The holds lapse after twice `expected_steps`.
  std::vector<SiteId> holds;

  bool operator==(const Sampling&) const = default;
};

/// Random thread priorities (PCT; Burckhardt et al., ASPLOS 2010).
struct Pct {
  Sampling sampling;
  /// How often, among the expected steps, the running thread drops to the lowest priority.
  std::uint32_t priority_changes = 0;

  bool operator==(const Pct&) const = default;
};

/// Random step priorities, drawn again after each conflict (POS; Yuan et al., CAV 2018).
struct Pos {
  Sampling sampling;

  bool operator==(const Pos&) const = default;
};

using Policy = std::variant<Continue, Solo, Pct, Pos, Guided>;

}  // namespace heddle::inline trace
