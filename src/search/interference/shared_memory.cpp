#include "search/interference/shared_memory.hpp"

#include <algorithm>
#include <bit>

namespace heddle::search::interference {

using solver::Key;

bool SharedMemory::add(const Trace& trace) {
  bool grew = add(trace.racing);
  for (const Touch& touch : trace.touches) {
    const auto [low, high] = std::bit_cast<Key<2>>(touch.range.address);
    const std::uint32_t thread_and_mode = index(touch.thread) * 2U + (touch.writes ? 1 : 0);
    const Key<4> key = {low, high, static_cast<std::uint32_t>(touch.range.size), thread_and_mode};
    if (noted_.find(key)) continue;
    noted_.set(key, true);
    grew |= note(touch.range, {.user = touch.thread, .is_written = touch.writes});
  }
  return grew;
}

bool SharedMemory::add(std::span<const Range> shared) {
  bool grew = false;
  for (const Range& range : shared) grew |= note(range, {.has_other_users = true, .is_written = true});
  return grew;
}

bool SharedMemory::note(Range range, Interval use) {
  const auto split_at = [this](std::uint64_t address) {
    return intervals_.emplace(address, std::prev(intervals_.upper_bound(address))->second).first;
  };
  bool grew = false;
  const auto end = split_at(range.end());
  for (auto entry = split_at(range.address); entry != end; ++entry) {
    Interval& interval = entry->second;
    if (interval.is_shared()) continue;
    interval.has_other_users |=
        use.has_other_users || (interval.user != ThreadId::none && interval.user != use.user);
    interval.is_written |= use.is_written;
    interval.user = use.user;
    grew |= interval.is_shared();
  }
  return grew;
}

std::vector<Range> SharedMemory::ranges() const {
  std::vector<Range> ranges;
  for (auto entry = intervals_.begin(); entry != intervals_.end(); ++entry) {
    if (!entry->second.is_shared()) continue;
    if (ranges.empty() || ranges.back().end() != entry->first) ranges.push_back({entry->first, 0});
    ranges.back().size = std::next(entry)->first - ranges.back().address;
  }
  return ranges;
}

bool Cells::cut_at(std::uint64_t address) {
  const auto after = ends_.lower_bound(address);
  if (after == ends_.begin() || std::prev(after)->second <= address) return false;
  std::uint64_t& end_of_first = std::prev(after)->second;
  ends_[address] = end_of_first;
  end_of_first = address;
  return true;
}

bool Cells::add(Range footprint) {
  const auto same = ends_.find(footprint.address);
  if (same != ends_.end() && same->second == footprint.end()) return true;
  const bool cuts_start = cut_at(footprint.address);
  const bool cuts_end = cut_at(footprint.end());
  for (std::uint64_t address = footprint.address; address < footprint.end();) {
    const auto next = ends_.lower_bound(address);
    const std::uint64_t gap_end =
        next == ends_.end() ? footprint.end() : std::min(next->first, footprint.end());
    // This adds a cell only where none starts.
    const auto cell = ends_.emplace(address, gap_end).first;
    address = cell->second;
  }
  return !cuts_start && !cuts_end;
}

std::span<const Range> Cells::of(Range footprint) {
  found_.clear();
  for (auto cell = ends_.find(footprint.address); cell != ends_.end() && cell->first < footprint.end();
       ++cell) {
    found_.push_back({cell->first, cell->second - cell->first});
  }
  return found_;
}

}  // namespace heddle::search::interference
