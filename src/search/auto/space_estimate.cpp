#include "search/auto/space_estimate.hpp"

#include <algorithm>
#include <array>

#include "solver/flat_map.hpp"

namespace heddle {
namespace {

constexpr std::size_t max_recent = 4096;

/// Which write each step found settles the order of all that conflict. Threads that spin or retry are left
/// in, though a complete search drops those runs.
std::uint64_t class_of(const Trace& trace) {
  const auto name = [](const Event& event) {
    return std::uint64_t{index(event.thread)} << 32 | event.ordinal;
  };
  std::uint64_t sum = 0;
  for (const Event& event : trace.events) {
    const std::uint64_t source = event.source == EventId::none ? 0 : name(trace[event.source]) + 1;
    sum += hash_of(std::array{name(event), event.is_step() ? source : event.before, name(event)});
  }
  return sum;
}

}  // namespace

void SpaceEstimate::add(const Trace& trace) {
  if (recent_.size() == max_recent) recent_.clear();
  const std::uint64_t hash = class_of(trace);
  const auto alike = std::ranges::equal_range(recent_, hash);
  pairs_ += recent_.size();
  repeats_ += alike.size();
  recent_.insert(alike.end(), hash);
}

double SpaceEstimate::classes() const {
  return static_cast<double>(pairs_) / static_cast<double>(repeats_ + 1);
}

}  // namespace heddle
