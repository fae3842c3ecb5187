#include "engine/watch_set.hpp"

#include <algorithm>

namespace heddle {

bool watch(std::vector<Range>& watched, std::span<const Range> more) {
  const auto bytes_watched = [&] {
    std::uint64_t total = 0;
    for (const Range& range : watched) total += range.size;
    return total;
  };
  const std::uint64_t before = bytes_watched();
  std::vector<Range> all = std::move(watched);
  all.insert(all.end(), more.begin(), more.end());
  std::ranges::sort(all, {}, &Range::address);
  watched.clear();
  for (const Range& range : all) {
    if (range.size == 0) continue;
    if (watched.empty() || range.address > watched.back().end()) watched.push_back(range);
    watched.back().size = std::max(watched.back().end(), range.end()) - watched.back().address;
  }
  return bytes_watched() > before;
}

}  // namespace heddle
