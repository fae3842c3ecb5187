#include "runtime/sync/section.hpp"

#include <ranges>

#include "runtime/base/containers.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/memory/access.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/sync/section_reach.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {

/// The sections that began at one site in this run.
struct Section {
  SiteId site;
  Event step;
  /// What they have released.
  Clock clock;
  Time time = 0;
  EventId last_step = EventId::none;
};

namespace {

struct OldWord {
  Range range;
  Word value;
  Shadow shadow;
};

constinit Buffer<OldWord, 1 << 16> old_words;
constinit bool can_undo = false;

constinit Buffer<Section*, 1 << 20> sections;
constinit WordMap<Section*> sections_by_site;
/// What every section has released.
constinit Clock all_sections;
/// Whether sections order each other as one lock would, whatever they touch.
constinit bool are_all_ordered = false;

/// Data races are defined by that order. Under `Test::fresh_reads`, the steps inside say what is touched.
bool learns_reaches() {
  return !settings.semantics.kinds.has(FindingKind::data_race) && !settings.semantics.fresh_reads;
}

Section& section_at(SiteId site) {
  Section*& section = sections_by_site[index(site)];
  if (section != nullptr) return *section;
  section = sections.push(new (run_arena.make_uninitialized<Section>()) Section{
      .site = site, .step = learns_reaches() ? section_step(site) : unbounded_section_step()});
  return *section;
}

/// A section comes after the earlier ones that it conflicts with.
void follow_rivals(Event& step) {
  if (are_all_ordered) acquire_from(all_sections);
  if (!learns_reaches()) return;
  for (const Section* other : sections) {
    if (other->last_step == EventId::none || !conflict(other->step, step)) continue;
    acquire_from(other->clock);
    current->time = std::max(current->time, other->time);
    if (other->step.access != Access::read &&
        (step.source == EventId::none || other->last_step > step.source))
      step.source = other->last_step;
  }
}

void enter_section() {
  const abi::Site site = calling_site();
  Section& section = section_at(site_id(site));
  follow_rivals(take_step(site, section.step));
  current->section = &section;
}

void leave_section() {
  if (alone()) return;
  Section& section = *current->section;
  section.clock.join(current->clock);
  section.time = std::max(section.time, current->time);
  section.last_step = current->last_step;
  release_into(all_sections);
}

}  // namespace

void reset_sections() {
  sections.clear();
  sections_by_site.clear();
  all_sections = {};
  are_all_ordered = !learns_reaches();
  reset_reaches();
}

void note_step_in_section(const Event& step) {
  const Section& section = *current->section;
  if (section.step.access != Access::everything && extend_reach(section.site, step)) order_all_sections();
}

void order_all_sections() {
  are_all_ordered = true;
  acquire_from(all_sections);
}

void begin_section_log() {
  old_words.clear();
  can_undo = true;
  // So the first write to each byte comes to the runtime.
  revoke_tags();
}

void log_section_write(Range range) {
  for (Word at = range.address; at < range.end() && can_undo && !alone(); at += sizeof(Word)) {
    const Range word = {at, std::min<Word>(sizeof(Word), range.end() - at)};
    old_words.push({word, static_cast<Word>(peek(nullptr, word)), read_shadow(word)});
    can_undo = !old_words.full();
  }
}

void forbid_section_undo() { can_undo = false; }

bool undo_section() {
  if (!can_undo || alone()) return false;
  current->atomic_depth = 0;
  for (const OldWord& old : std::views::reverse(old_words)) {
    poke(nullptr, old.range, old.value);
    write_shadow(old.range, old.shadow);
  }
  leave_section();
  return true;
}

}  // namespace heddle::rt

using namespace heddle;
using namespace heddle::rt;

HEDDLE_EXPORT void __VERIFIER_atomic_begin() {
  if (!running()) return;
  if (current->atomic_depth == 0) enter_section();
  current->atomic_depth++;
}

HEDDLE_EXPORT void __VERIFIER_atomic_end() {
  if (!running() || current->atomic_depth == 0) return;
  if (--current->atomic_depth == 0) leave_section();
}
