#include "runtime/sync/section_reach.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "runtime/base/containers.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

// Above all memory, each site has two copies of the address space: one for what it touches, and one for what
// it writes. Sites that share a slot share a reach.
constexpr Word space_size = memory_end;
constexpr Word slot_count = Word{1} << 14;
constexpr Word first_space = Word{1} << 63;
/// Stands for the effects that have no footprint.
constexpr Range anything = {0, 1};

constexpr Word slot_of(SiteId site) { return index(site) % slot_count; }
constexpr Word space_of(Word slot, Access access) {
  return first_space + (2 * slot + (access == Access::write ? 1 : 0)) * space_size;
}
constexpr Word slot_holding(Range part) { return (part.address - first_space) / (2 * space_size); }
constexpr bool is_written(Range part) { return part.address / space_size % 2 == 1; }
constexpr Range memory_of(Range part) { return {part.address % space_size, part.size}; }

/// The reaches of an earlier test, and the steps that were worked out from them.
constinit Buffer<Range, decltype(wire::TestBlock::watched)::capacity> known;
constinit WordMap<Event> steps;
constinit bool is_up_to_date = false;

std::span<const Range> parts_between(Word from, Word to) {
  return {std::ranges::lower_bound(known, from, {}, &Range::address),
          std::ranges::lower_bound(known, to, {}, &Range::address)};
}

void catch_up() {
  if (is_up_to_date) return;
  is_up_to_date = true;
  const std::span<const Range> watched = channel->test.watched.view();
  const std::span reaches(std::ranges::lower_bound(watched, first_space, {}, &Range::address), watched.end());
  if (std::ranges::equal(reaches, known)) return;
  steps.clear();
  known.clear();
  for (const Range part : reaches) known.push(part);
}

bool clash(Range a, Range b) {
  return (is_written(a) || is_written(b)) && memory_of(a).overlaps(memory_of(b));
}

Event work_out_step(Word slot) {
  const std::span own = parts_between(space_of(slot, Access::read), space_of(slot + 1, Access::read));
  Event step = unbounded_section_step();
  if (std::ranges::any_of(own, [](Range part) { return memory_of(part).overlaps(anything); })) return step;
  step.access = std::ranges::any_of(own, is_written) ? Access::write : Access::read;
  if (own.empty()) return step;

  Word start = space_size;
  Word end = 0;
  for (const Range part : own) {
    start = std::min(start, memory_of(part).address);
    end = std::max(end, memory_of(part).end());
  }
  step.footprint = {start, end - start};

  Word bit = 1;
  Word last_slot = slot_holding(known[0]);
  for (const Range other : known) {
    if (std::exchange(last_slot, slot_holding(other)) != slot_holding(other)) bit = std::rotl(bit, 1);
    if (slot_holding(other) == slot) step.before = bit;
    if (std::ranges::any_of(own, [&](Range part) { return clash(part, other); })) step.after |= bit;
  }
  return step;
}

bool add_part(Word slot, Access access, Range name) {
  const Range part = {space_of(slot, access) + name.address, name.size};
  const Range* around = std::ranges::upper_bound(known, part.address, {}, &Range::end);
  if (around != known.end() && around->address <= part.address && part.end() <= around->end()) return false;
  add_racing(part);
  return true;
}

}  // namespace

void reset_reaches() { is_up_to_date = false; }

Event unbounded_section_step() {
  return step_on_name(layout::pseudo_object(layout::Pseudo::atomic_sections), EventKind::section,
                      Access::everything);
}

Event section_step(SiteId site) {
  catch_up();
  const Word slot = slot_of(site);
  if (const Event* step = steps.find(slot)) return *step;
  return steps[slot] = work_out_step(slot);
}

bool extend_reach(SiteId site, const Event& step) {
  const Word slot = slot_of(site);
  const bool is_access = step.kind >= EventKind::read && step.kind <= EventKind::update &&
                         step.access != Access::everything && step.footprint.address < space_size &&
                         step.footprint.size < space_size - step.footprint.address;
  if (!is_access) return add_part(slot, Access::write, anything);
  if (step.footprint.size == 0) return false;
  const bool writes_more = step.access == Access::write && add_part(slot, Access::write, step.footprint);
  return add_part(slot, Access::read, step.footprint) || writes_more;
}

}  // namespace heddle::rt
