#include "search/auto/space_estimate.hpp"

#include <array>

#include "solver/flat_map.hpp"

namespace heddle {
namespace {

/// Enough to tell a space of a billion from one that can be exhausted.
constexpr std::uint64_t max_samples = 50'000;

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
  if (samples_ == max_samples) return;
  samples_++;
  repeats_ += counts_[class_of(trace)]++;
}

double SpaceEstimate::classes() const {
  const auto samples = static_cast<double>(samples_);
  return samples * samples / 2 / static_cast<double>(repeats_ + 1);
}

}  // namespace heddle
