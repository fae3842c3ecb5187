// What `Test::guidance` holds, and what `Policy::guided` does with it. docs/guided.md has the reasons.
//
//   guidance = Header, a Leg for each of `legs`, a block's SiteId for each of `marks`, the tables
//
// Legs are pursued one after the other. Each has a table that *ranks* every site by how much is left of
// the leg's abstract trace from there, and then by distance; lower is better. A thread's rank is the lowest
// of the site of its pending step and the sites of its calls in progress.
//
// The policy picks, in this order:
//  1. a thread that is about to start, to arrive at a target, or to take a step outside all user code;
//  2. the best thread for the leg: one that has not finished a leg before one that has, then by rank. One
//     that has finished an `arrive` leg is parked, and is no candidate. If the best is blocked by a lock, the
//     holder goes for it unless that is parked;
//  3. if all candidates are blocked, any other thread, parked ones last.
// A leg is given up when it has no candidate, or after `Header::patience` steps. When no leg is left,
// `Policy::standard` ends the run. If `RunSettings::depth` is not 0, that many seeded detours are made among
// `expected_steps`, ties are broken by the seed, and `Policy::partial_order` ends the run.
//
// The run tells what happened by `visit` events. One with `expected` 0 says that its thread entered the mark
// `site`; a runner may leave out repeats between two other events of a thread. One with `expected` n says
// that the n-th leg, counted from 1, has ended after `before` of its rounds, and is `failed` if that is not
// all.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "trace/ids.hpp"

namespace heddle::guidance {

using Rank = std::uint32_t;

/// Of a leg's block and of the sites in it, up to and including the one that the leg is about.
inline constexpr Rank at_goal = 0;
inline constexpr Rank hopeless = UINT32_MAX;

enum class Aim : std::uint32_t {
  /// A round ends when a thread enters the block, or is picked while its rank is `at_goal`.
  arrive,
  /// It ends when that thread's rank is no longer `at_goal`, or when it enters the block again.
  pass,
};

struct Header {
  std::uint32_t patience = 0;
  std::uint32_t legs = 0;
  std::uint32_t marks = 0;
};

/// For `Leg::thread`: the thread that ended the last round of an earlier leg.
inline constexpr std::uint32_t same_thread = 1 << 16;

struct Leg {
  SiteId block = SiteId::none;
  Aim aim = Aim::pass;
  /// A `ThreadId`. Unless it is `none`, only that thread will do, and until it exists its creators go for it.
  std::uint32_t thread = index(ThreadId::none);
  std::uint32_t rounds = 1;
  /// Where its table starts, in words from the start of the guidance, and how many `Stretch`es it has.
  std::uint32_t table = 0;
  std::uint32_t stretches = 0;
};

/// The rank of each site from `first` up to the next stretch's. A table's first stretch starts at site 0.
struct Stretch {
  SiteId first = SiteId::none;
  Rank rank = hopeless;
};

inline Rank rank_of(SiteId site, std::span<const Stretch> table) {
  return std::ranges::upper_bound(table, site, {}, &Stretch::first)[-1].rank;
}

}  // namespace heddle::guidance
