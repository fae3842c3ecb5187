#pragma once

#include <span>
#include <vector>

#include "trace/event.hpp"

namespace heddle::inline trace {

struct Trace;

/// No address, and no name of a pseudo-object, is this high. Names above it exist: each is a multiple of it
/// plus a name below, and stands for something about that memory; see runtime/base/layout.hpp.
inline constexpr std::uint64_t memory_end = std::uint64_t{1} << 47;

/// Part of the footprint of the atomic sections that begin at one site.
struct SectionAccess {
  SiteId section = SiteId::none;
  /// `read` for all that the sections touch, and `write` for what they also write. `everything` says that
  /// they do something with no footprint; its range is `whatever`.
  Access access = Access::read;
  Range range;

  static constexpr Range whatever = {0, 1};

  bool operator==(const SectionAccess&) const = default;
};

/// What a search has learnt about which operations are steps, and which of them conflict. It only grows, and
/// a complete strategy starts over each time that it does.
struct WatchSet {
  /// Plain accesses to these bytes are steps. Sorted and disjoint.
  std::vector<Range> memory;
  /// Sorted by section, access and address, and disjoint within each section and access.
  std::vector<SectionAccess> sections;

  /// Each returns whether anything was new.
  bool add(std::span<const Range> more);
  bool add(std::span<const SectionAccess> more);
  /// Adds what the run met outside its watch set.
  bool add(const Trace& trace);

  bool operator==(const WatchSet&) const = default;
};

}  // namespace heddle::inline trace
