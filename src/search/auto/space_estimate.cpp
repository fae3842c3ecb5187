#include "search/auto/space_estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "solver/flat_map.hpp"

namespace heddle::search {
namespace {

using solver::hash_of;

constexpr std::size_t max_recent = 4096;
constexpr std::uint64_t least_comparisons = 32;
constexpr double differences_per_choice = 3;
constexpr double fewest_differences_per_choice = 2;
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

  if (!last_events_.empty()) {
    comparisons_++;
    differences_ += std::ranges::count_if(
        events, [&](std::uint64_t event) { return !std::ranges::binary_search(last_events_, event); });
  }
  std::ranges::sort(events);
  last_events_ = std::move(events);
}

double SpaceEstimate::classes(double symmetries) const {
  const double by_repeats = static_cast<double>(pairs_) / static_cast<double>(repeats_ + 1) / symmetries;
  if (repeats_ > 0 || comparisons_ < least_comparisons) return by_repeats;
  return std::max(by_repeats, classes_by_differences(differences_per_choice));
}

double SpaceEstimate::most_classes(double symmetries) const {
  // With twins, the samples need not repeat before a whole search has ended.
  if (repeats_ == 0 && symmetries == 1) return std::numeric_limits<double>::infinity();
  return std::max(classes(symmetries), classes_by_differences(fewest_differences_per_choice));
}

double SpaceEstimate::classes_by_differences(double per_choice) const {
  if (comparisons_ == 0) return 0;
  const double choices = static_cast<double>(differences_) / static_cast<double>(comparisons_) / per_choice;
  return std::exp2(std::min(choices, max_choices));
}

double count_symmetries(const Trace& trace) {
  // By thread: how many twins it has before it. Each follows the one just before it.
  std::vector<std::size_t> elders(trace.threads.size());
  double symmetries = 1;
  for (const Event& event : trace.events) {
    if (event.kind != EventKind::follow || event.source == EventId::none) continue;
    std::size_t& count = elders[index(event.thread)];
    if (count != 0) continue;
    count = elders[index(trace[event.source].thread)] + 1;
    symmetries *= static_cast<double>(count + 1);
  }
  return symmetries;
}

}  // namespace heddle::search
