#include "runtime/sync/section_reach.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <tuple>

#include "runtime/base/containers.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

/// The footprints of an earlier test, and the steps that were worked out from them.
constinit Buffer<SectionAccess, decltype(wire::TestBlock::sections)::capacity> known;
constinit WordMap<Event> steps;
constinit bool is_up_to_date = false;

void catch_up() {
  if (is_up_to_date) return;
  is_up_to_date = true;
  if (std::ranges::equal(channel->test.sections, known)) return;
  steps.clear();
  known.clear();
  for (const SectionAccess& part : channel->test.sections) known.push(part);
}

std::span<const SectionAccess> footprint_of(SiteId site) {
  const auto parts = std::ranges::equal_range(known, site, {}, &SectionAccess::section);
  return {parts.begin(), parts.end()};
}

bool is_written(const SectionAccess& part) { return part.access != Access::read; }

bool clash(const SectionAccess& a, const SectionAccess& b) {
  return (is_written(a) || is_written(b)) && a.range.overlaps(b.range);
}

Event work_out_step(SiteId site) {
  const std::span own = footprint_of(site);
  Event step = unbounded_section_step();
  if (std::ranges::any_of(
          own, [](const SectionAccess& part) { return part.range.overlaps(SectionAccess::whatever); }))
    return step;
  step.access = std::ranges::any_of(own, is_written) ? Access::write : Access::read;
  if (own.empty()) return step;

  Word start = memory_end;
  Word end = 0;
  for (const SectionAccess& part : own) {
    start = std::min(start, part.range.address);
    end = std::max(end, part.range.end());
  }
  step.footprint = {start, end - start};

  Word bit = 1;
  SiteId last_section = known[0].section;
  for (const SectionAccess& other : known) {
    if (other.section != last_section) bit = std::rotl(bit, 1);
    last_section = other.section;
    if (other.section == site) step.before = bit;
    if (std::ranges::any_of(own, [&](const SectionAccess& part) { return clash(part, other); }))
      step.after |= bit;
  }
  return step;
}

/// Returns whether the footprint lacked it.
bool add_part(const SectionAccess& part) {
  const auto key_of_end = [](const SectionAccess& each) {
    return std::tuple(each.section, each.access, each.range.end());
  };
  const SectionAccess* around = std::ranges::upper_bound(
      known, std::tuple(part.section, part.access, part.range.address), {}, key_of_end);
  const bool is_known = around != known.end() && around->section == part.section &&
                        around->access == part.access && around->range.address <= part.range.address &&
                        part.range.end() <= around->range.end();
  if (is_known) return false;
  auto& overruns = recorded().section_overruns;
  // A later run reports what does not fit.
  if (!overruns.full() && std::ranges::find(overruns, part) == overruns.end()) overruns.push(part);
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
  if (const Event* step = steps.find(index(site))) return *step;
  const Event step = work_out_step(site);
  steps[index(site)] = step;
  return step;
}

bool extend_reach(SiteId site, const Event& step) {
  const bool is_access = is_memory_access(step.kind) && step.access != Access::everything &&
                         step.footprint.address < memory_end &&
                         step.footprint.size < memory_end - step.footprint.address;
  if (!is_access) return add_part({site, Access::everything, SectionAccess::whatever});
  if (step.footprint.size == 0) return false;
  const bool writes_more = step.access == Access::write && add_part({site, Access::write, step.footprint});
  const bool touches_more = add_part({site, Access::read, step.footprint});
  return writes_more || touches_more;
}

}  // namespace heddle::rt
