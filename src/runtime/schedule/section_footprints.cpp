#include "runtime/schedule/section_footprints.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// The footprints of an earlier test, and the effects that were worked out from them. It outlasts runs.
struct Cache {
  Buffer<SectionAccess, decltype(wire::TestBlock::sections)::capacity> footprints;
  WordMap<Effect> effects;
  bool counts_only_changes = false;
};

constinit Cache cache;

void check_cache() {
  bool& is_checked = part<SectionFootprints>().is_cache_checked;
  if (is_checked) return;
  is_checked = true;
  const bool is_same_rule = cache.counts_only_changes == semantics().reads_from;
  if (is_same_rule && std::ranges::equal(channel->test.sections, cache.footprints)) return;
  cache.counts_only_changes = semantics().reads_from;
  cache.effects.clear();
  cache.footprints.clear();
  for (const SectionAccess& access : channel->test.sections) cache.footprints.push(access);
}

/// A part of a footprint that some section has left with another value.
constexpr Access changed = Access::none;

bool is_write(const SectionAccess& access) {
  return access.access == Access::everything ||
         access.access == (cache.counts_only_changes ? changed : Access::write);
}

bool is_unbounded(const SectionAccess& access) { return access.range.overlaps(SectionAccess::whatever); }

Effect section_effect(Range footprint, Mode mode) {
  return {.kind = EventKind::section, .accesses = {bookkeeping(footprint, mode)}};
}

Range span_of(std::span<const SectionAccess> accesses) {
  if (accesses.empty()) return layout::pseudo_object(layout::Pseudo::atomic_sections);
  Word start = memory_end;
  Word end = 0;
  for (const SectionAccess& access : accesses) {
    start = std::min(start, access.range.address);
    end = std::max(end, access.range.end());
  }
  return {start, end - start};
}

/// Each site with a footprint has a bit, as `EventKind::section` describes.
Effect work_out_effect(SiteId site) {
  const std::span<const SectionAccess> own =
      std::ranges::equal_range(cache.footprints, site, {}, &SectionAccess::section);
  if (std::ranges::any_of(own, is_unbounded)) return unbounded_section_effect();
  Effect effect = section_effect(span_of(own), std::ranges::any_of(own, is_write) ? Mode::write : Mode::read);
  if (own.empty()) return effect;

  Word bit = 1;
  SiteId last_section = cache.footprints[0].section;
  for (const SectionAccess& other : cache.footprints) {
    if (other.section != last_section) bit = std::rotl(bit, 1);
    last_section = other.section;
    const auto conflicts = [&](const SectionAccess& access) {
      return (is_write(access) || is_write(other)) && access.range.overlaps(other.range);
    };
    if (other.section == site) effect.before = bit;
    if (std::ranges::any_of(own, conflicts)) effect.after |= bit;
  }
  return effect;
}

bool is_known(const SectionAccess& access) {
  const auto start = std::tuple(access.section, access.access, access.range.address);
  const auto end_of = [](const SectionAccess& each) {
    return std::tuple(each.section, each.access, each.range.end());
  };
  const SectionAccess* around = std::ranges::upper_bound(cache.footprints, start, {}, end_of);
  return around != cache.footprints.end() && around->section == access.section &&
         around->access == access.access && around->range.address <= access.range.address &&
         access.range.end() <= around->range.end();
}

/// Returns whether the footprint lacked the access.
bool add_access(const SectionAccess& access) {
  if (is_known(access)) return false;
  auto& overruns = recorded().section_overruns;
  // A later run reports what does not fit.
  if (!overruns.full() && std::ranges::find(overruns, access) == overruns.end()) overruns.push(access);
  return true;
}

bool has_changed(const SectionFootprints::Written& write) {
  const Range range = {address_named(write.name.address), write.name.size};
  const Object* object = object_meant_by(range.address);
  if (!write.has_old_value || object == nullptr || object->life != Life::alive) return true;
  return read_value(nullptr, range) != write.old_value;
}

}  // namespace

Effect unbounded_section_effect() {
  Effect effect = section_effect(span_of({}), Mode::write);
  effect.conflicts_with_all = true;
  return effect;
}

Effect effect_of_section(SiteId site) {
  check_cache();
  if (const Effect* known = cache.effects.find(index(site))) return *known;
  const Effect effect = work_out_effect(site);
  cache.effects[index(site)] = effect;
  return effect;
}

bool extend_footprint(SiteId site, const Event& step) {
  const Range range = step.footprint;
  const bool is_bounded = is_memory_access(step.kind) && step.access != Access::everything &&
                          range.address < memory_end && range.size < memory_end - range.address;
  if (!is_bounded) return add_access({site, Access::everything, SectionAccess::whatever});
  if (range.size == 0) return false;
  const bool writes = step.access == Access::write;
  if (writes && semantics().reads_from) part<SectionFootprints>().writes.push({.name = range});
  const bool writes_more = writes && !semantics().reads_from && add_access({site, Access::write, range});
  const bool touches_more = add_access({site, Access::read, range});
  return writes_more || touches_more;
}

void note_old_value(Range range) {
  auto& writes = part<SectionFootprints>().writes;
  if (writes.empty() || writes.back().has_old_value || writes.back().name != stable_name(range)) return;
  writes.back().has_old_value = true;
  writes.back().old_value = read_value(nullptr, range);
}

void extend_footprint_by_changes(SiteId site) {
  SectionFootprints& state = part<SectionFootprints>();
  if (state.writes.empty()) return;
  state.first_sizes.clear();
  for (const SectionFootprints::Written& write : state.writes) {
    Word& size = state.first_sizes[write.name.address];
    const bool is_repeated = write.has_old_value && size == write.name.size;
    size = write.name.size;
    if (!is_repeated && has_changed(write)) add_access({site, changed, write.name});
  }
  state.writes.clear();
}

}  // namespace heddle::rt::inline schedule
