#include "trace/watch_set.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "trace/trace.hpp"

namespace heddle::inline trace {
namespace {

Range& range_of(Range& range) { return range; }
Range& range_of(SectionAccess& part) { return part.range; }

/// Only ranges of one group merge.
std::tuple<> group_of(const Range& /*range*/) { return {}; }
std::tuple<SiteId, Access> group_of(const SectionAccess& part) { return {part.section, part.access}; }

template <class Item>
bool merge_into(std::vector<Item>& items, std::span<const Item> more) {
  if (more.empty()) return false;
  std::vector<Item> all = items;
  all.insert(all.end(), more.begin(), more.end());
  std::ranges::sort(all, {}, [](Item item) { return std::pair(group_of(item), range_of(item).address); });

  std::vector<Item> merged;
  for (Item& item : all) {
    const Range range = range_of(item);
    if (range.size == 0) continue;
    const bool is_apart = merged.empty() || group_of(merged.back()) != group_of(item) ||
                          range.address > range_of(merged.back()).end();
    if (is_apart) merged.push_back(item);
    Range& last = range_of(merged.back());
    last.size = std::max(last.end(), range.end()) - last.address;
  }
  const bool has_grown = merged != items;
  items = std::move(merged);
  return has_grown;
}

}  // namespace

bool WatchSet::add(std::span<const Range> more) { return merge_into(memory, more); }
bool WatchSet::add(std::span<const SectionAccess> more) { return merge_into(sections, more); }

bool WatchSet::add(const Trace& trace) {
  const bool has_new_memory = add(trace.racing);
  const bool has_new_sections = add(trace.section_overruns);
  return has_new_memory || has_new_sections;
}

}  // namespace heddle::inline trace
