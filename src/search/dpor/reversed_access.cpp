#include "search/dpor/reversed_access.hpp"

#include <ranges>

namespace heddle::search {
namespace {

struct Contents {
  std::uint64_t value = 0;
  bool is_symbolic = false;
};

/// What `footprint` holds just before the step at `position`, if the trace tells.
std::optional<Contents> contents_before(const Trace& trace, Position position, Range footprint) {
  const Event& step = trace.events[position];
  if (step.access != Access::everything && !is_bounded_section(step) && step.footprint == footprint)
    return Contents{step.before, step.expression != NodeId::none};
  for (const Event& earlier : std::views::reverse(trace.events.first(position))) {
    if (earlier.access == Access::everything) break;
    if (earlier.access == Access::none || !earlier.footprint.overlaps(footprint)) continue;
    if (earlier.footprint != footprint || is_bounded_section(earlier)) break;
    const NodeId left = earlier.kind == EventKind::read ? earlier.expression : earlier.stored;
    return Contents{earlier.after, left != NodeId::none};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Access> access_ahead_of(const Trace& trace, const Race& race) {
  const Event& second = race.second;
  if (!second.has(Event::attempt) || trace.events[race.first].access == Access::read) return second.access;
  if (second.intent == EventKind::lock_shared) return Access::read;
  const std::optional<Contents> found = contents_before(trace, race.first, second.footprint);
  if (!found) return std::nullopt;
  if (second.intent != EventKind::update)
    return admits(second.intent, found->value) ? Access::write : Access::read;

  const bool succeeds = found->value == second.expected && !second.has(Event::spurious);
  return succeeds || found->is_symbolic || second.has(Event::expects_symbol) ? Access::write : Access::read;
}

bool hides(const Event& second, const Event& first) {
  if (second.has(Event::attempt) || first.access == Access::everything) return false;
  if (!is_bounded_section(second)) return covers(second.footprint, first.footprint);
  return is_bounded_section(first) && first.footprint == second.footprint && first.before == second.before &&
         first.after == second.after;
}

}  // namespace heddle::search
