#include "runtime/schedule/sections.hpp"

#include <ranges>

#include "runtime/memory/tags.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/schedule/section_footprints.hpp"

namespace heddle::rt::inline schedule {

/// The sections that began at one site in this run.
struct Section {
  SiteId site;
  Effect effect;
  Event step = event_of(effect);
  /// What they have released.
  ClockId clock = new_clock();
  EventId last_step = EventId::none;
};

namespace {

Sections& sections() { return part<Sections>(); }
Sections::OfThread& own() { return sections().threads[current()]; }

Section& section_at(SiteId site) {
  if (Section* known = sections().by_site.get(index(site))) return *known;
  const Effect effect = sections().learns_footprints ? effect_of_section(site) : unbounded_section_effect();
  Section& section = run_arena().copy(Section{site, effect});
  sections().all.push(&section);
  sections().by_site[index(site)] = &section;
  return section;
}

/// A section comes after the earlier ones that it conflicts with.
void follow_conflicting_sections(Event& step) {
  if (sections().are_all_ordered) acquire_from(sections().all_clock);
  if (!sections().learns_footprints) return;
  for (const Section* other : sections().all) {
    if (other->last_step == EventId::none || !conflict(other->step, step)) continue;
    acquire_from(other->clock);
    const bool is_later = step.source == EventId::none || other->last_step > step.source;
    if (other->step.access != Access::read && is_later) step.source = other->last_step;
  }
}

void leave_section() {
  if (alone()) return;
  Section& section = *own().section;
  extend_footprint_by_changes(section.site);
  section.last_step = scheduled(current()).last_step;
  perform(nullptr, {.visibility = Visibility::never, .releases = {section.clock, sections().all_clock}});
}

}  // namespace

void begin_section() {
  if (own().depth == 0) {
    Section& section = section_at(site_id(calling_site()));
    perform(calling_site(), section.effect,
            [](Operation& operation) { follow_conflicting_sections(operation.event()); });
    own().section = &section;
  }
  own().depth++;
}

void end_section() {
  if (own().depth == 0) return;
  own().depth--;
  if (own().depth == 0) leave_section();
}

void note_step_in_section(const Event& step) {
  const Section& section = *own().section;
  if (section.step.access != Access::everything && extend_footprint(section.site, step)) order_all_sections();
}

void order_all_sections() {
  sections().are_all_ordered = true;
  acquire_from(sections().all_clock);
}

void begin_section_log() {
  sections().undo_log.clear();
  sections().can_undo = true;
  // So the first write to each byte comes to the runtime.
  revoke_tags();
}

void log_section_write(Range range) {
  note_old_value(range);
  Sections& state = sections();
  for (Word at = range.address; at < range.end() && state.can_undo && !alone(); at += sizeof(Word)) {
    const Range word = {at, std::min<Word>(sizeof(Word), range.end() - at)};
    const Value old = read_value(nullptr, word);
    state.undo_log.push({word, old.word(), old.shadow});
    state.can_undo = !state.undo_log.full();
  }
}

bool undo_section() {
  if (!sections().can_undo || alone()) return false;
  own().depth = 0;
  for (const Sections::OldWord& old : std::views::reverse(sections().undo_log.view()))
    write_value(nullptr, old.range, {old.value, old.shadow});
  leave_section();
  return true;
}

}  // namespace heddle::rt::inline schedule
