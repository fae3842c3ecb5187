#include "search/auto/space_estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "solver/flat_map.hpp"

namespace heddle::search {
namespace {

using solver::hash_of;

constexpr std::size_t max_recent = 4096;
constexpr std::uint64_t least_comparisons = 32;
constexpr double differences_per_choice = 3;
constexpr double max_choices = 64;

/// A hash for each event. The write that each step found stands for the order of conflicting steps.
std::vector<std::uint64_t> hash_events(const Trace& trace) {
  const auto name = [](const Event& event) {
    return std::uint64_t{index(event.thread)} << 32 | event.ordinal;
  };
  std::vector<std::uint64_t> hashes;
  for (const Event& event : trace.events) {
    const std::uint64_t source = event.source == EventId::none ? 0 : name(trace[event.source]) + 1;
    hashes.push_back(hash_of(std::array{name(event), event.is_step() ? source : event.before, name(event)}));
  }
  return hashes;
}

}  // namespace

void SpaceEstimate::add(const Trace& trace) {
  std::vector<std::uint64_t> events = hash_events(trace);
  if (recent_.size() == max_recent) recent_.clear();
  const std::uint64_t hash = std::reduce(events.begin(), events.end());
  const auto alike = std::ranges::equal_range(recent_, hash);
  pairs_ += recent_.size();
  repeats_ += alike.size();
  recent_.insert(alike.end(), hash);
  if (repeats_ > 0) return;

  if (!last_events_.empty()) {
    comparisons_++;
    differences_ += std::ranges::count_if(
        events, [&](std::uint64_t event) { return !std::ranges::binary_search(last_events_, event); });
  }
  std::ranges::sort(events);
  last_events_ = std::move(events);
}

double SpaceEstimate::classes() const {
  const double by_repeats = static_cast<double>(pairs_) / static_cast<double>(repeats_ + 1);
  if (repeats_ > 0 || comparisons_ < least_comparisons) return by_repeats;
  const double choices =
      static_cast<double>(differences_) / static_cast<double>(comparisons_) / differences_per_choice;
  return std::max(by_repeats, std::exp2(std::min(choices, max_choices)));
}

}  // namespace heddle::search
