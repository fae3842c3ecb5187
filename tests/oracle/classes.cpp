#include "classes.hpp"

#include <array>

#include "solver/flat_map.hpp"

namespace oracle {
namespace {

using namespace heddle;
using solver::hash_of;

std::uint64_t name_of(const Event& event) { return std::uint64_t{index(event.thread)} << 32 | event.ordinal; }

std::uint64_t hash(std::uint64_t a, std::uint64_t b) {
  return hash_of(std::array{hash_of(std::array{a, b}), a, b});
}

}  // namespace

std::uint64_t class_of(std::span<const Event> events, Equivalence equivalence) {
  const auto goes_by_source = [&](const Event& step) {
    return equivalence == Equivalence::reads_from && step.has(Event::on_cell);
  };
  std::uint64_t sum = 0;
  for (const Event& event : events) {
    sum += hash(event.is_step() ? event.choice : event.before, ~name_of(event));
    if (!event.is_step() || event.access == Access::none) continue;
    if (goes_by_source(event) && event.kind != EventKind::write && event.source != EventId::none)
      sum += hash(name_of(events[index(event.source)]), name_of(event));
    for (const Event* earlier = events.data(); earlier != &event; earlier++) {
      if (earlier->thread == event.thread || (goes_by_source(*earlier) && goes_by_source(event))) continue;
      if (conflict(*earlier, event)) sum += hash(name_of(*earlier), name_of(event));
    }
  }
  return sum;
}

}  // namespace oracle
