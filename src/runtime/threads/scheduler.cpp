#include "runtime/threads/scheduler.hpp"

#include "runtime/core/run.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/policies/policy.hpp"
#include "runtime/sync/section.hpp"
#include "runtime/threads/context.hpp"
#include "runtime/threads/ending.hpp"

namespace heddle::rt {
namespace {

struct Schedule {
  std::uint32_t next_move = 0;
  bool past_prefix = false;
  unsigned sleepers = 0;
  unsigned spurious_used = 0;
  EventId last_step = EventId::none;
  /// For the step that has just been chosen.
  std::uint16_t choice = 0;
  bool preempts = false;
};

/// The last step that wrote to an address, and its thread's time.
struct LastWrite {
  EventId step = EventId::none;
  Time time = 0;
};

constinit Schedule schedule;
constinit WordMap<LastWrite> last_writes;
constinit Event unrecorded;

Thread* follow_prefix() {
  auto& prefix = channel->test.prefix;
  while (schedule.next_move < prefix.size) {
    const Move move = prefix[schedule.next_move++];
    Thread* thread = thread_named(move.thread);
    if (thread != nullptr && readiness(*thread) != Readiness::blocked &&
        move.choice < thread->next.alternatives &&
        (move.site == SiteId::none || move.site == thread->next.site)) {
      recorded().summary.moves_followed++;
      schedule.choice = move.choice;
      return thread;
    }
    if (!settings.lenient) end_run(Outcome::diverged);
  }
  return nullptr;
}

void put_to_sleep() {
  for (const ThreadId id : channel->test.policy.asleep)
    if (Thread* thread = thread_named(id); thread != nullptr && !thread->asleep) {
      thread->asleep = true;
      schedule.sleepers++;
    }
}

/// An attempt that fails here may succeed in another order, so for sleep sets it counts as a write.
Event at_its_strongest(Event step) {
  if (step.has(Event::attempt) && step.access == Access::read) step.access = Access::write;
  return step;
}

void wake_sleepers(const Event& step) {
  for (Thread* thread : live_threads()) {
    if (!thread->asleep) continue;
    readiness(*thread);
    if (!conflict(at_its_strongest(step), at_its_strongest(thread->next))) continue;
    thread->asleep = false;
    schedule.sleepers--;
  }
}

Thread* ask_policy() {
  if (!schedule.past_prefix)
    put_to_sleep();
  else if (schedule.sleepers > 0)
    wake_sleepers(recorded().events[index(schedule.last_step)]);
  schedule.past_prefix = true;
  const Decision decision = choose_next();
  schedule.choice = decision.choice;
  return decision.thread;
}

/// Returns when the running thread has been chosen, which may be at once.
void pass_control() {
  Thread* next = follow_prefix();
  if (next == nullptr) next = ask_policy();
  if (next == nullptr) conclude_run();
  schedule.preempts = next != current && !current->yielded && readiness(*current) == Readiness::ready;
  if (next == current) return;
  revoke_tags();
  switch_to(*next);
}

/// Links the step to the last write of its footprint, and carries time along that link.
void link_to_last_write(Event& step, EventId id) {
  LastWrite& last = last_writes[step.footprint.address];
  if (step.source == EventId::none) step.source = last.step;
  current->time = std::max(current->time, last.time);
  if (step.access != Access::read) last = {id, current->time};
}

SiteId object_behind(Range name) {
  const Object* object = object_before(address_named(name.address));
  return object != nullptr && layout::holds(object->range(), address_named(name.address)) ? object->site
                                                                                          : SiteId::none;
}

bool can_pass_unnoticed(Thread& self) {
  if (self.atomic_depth == 0 &&
      (!alone() || self.next.kind == EventKind::create || self.next.kind == EventKind::choose))
    return false;
  return readiness(self) != Readiness::blocked;
}

/// No other thread can come first, so it needs no move. One that the prefix has for it is used up.
Event& take_step_in_section(abi::Site site) {
  auto& prefix = channel->test.prefix;
  schedule.choice = 0;
  schedule.preempts = false;
  if (schedule.next_move < prefix.size && prefix[schedule.next_move].thread == current->id) {
    const Move move = prefix[schedule.next_move++];
    if (move.choice < current->next.alternatives) schedule.choice = move.choice;
    recorded().summary.moves_followed++;
  }
  current->next.site = user_site(site);
  Event& step = record_chosen_step();
  step.flags |= Event::in_section;
  return step;
}

}  // namespace

void reset_scheduler() {
  schedule = {};
  last_writes.clear();
  unjoined_threads = 1;
  reset_policy();
}

void rejoin_prefix() {
  schedule.next_move = schedule.sleepers = 0;
  schedule.past_prefix = false;
  for (Thread* thread : threads_of_run()) {
    schedule.next_move += thread->step_count;
    thread->asleep = false;
  }
  recorded().summary.moves_followed = schedule.next_move;
}

Event& record_chosen_step() {
  Thread& self = *current;
  readiness(self);
  Event& step = add_event(self.next);
  step.choice = schedule.choice;
  if (schedule.preempts) step.flags |= Event::preempts;
  self.last_step = schedule.last_step = id_of(step);
  self.poll = nullptr;
  self.waiting = self.yielded = false;
  self.step_count++;
  if (step.access != Access::none && !is_bounded_section(step)) link_to_last_write(step, self.last_step);
  if (settings.recording.explain) step.object = object_behind(step.footprint);
  if (step.access == Access::everything || step.kind == EventKind::section) begin_section_log();
  note_step(step);
  return step;
}

Event& take_step(abi::Site site, const Event& step, Poll poll, void* subject) {
  Thread& self = *current;
  self.next = step;
  self.poll = poll;
  self.subject = subject;
  if (self.atomic_depth > 0 && !alone()) note_step_in_section(step);
  if (can_pass_unnoticed(self)) {
    if (settings.semantics.fresh_reads && !alone()) return take_step_in_section(site);
    self.poll = nullptr;
    if (step.kind < EventKind::read || step.kind > EventKind::update) forbid_section_undo();
    if (self.next.alternatives > 1) add_gap(site, GapKind::choice_inside_section);
    return unrecorded = self.next;
  }
  // A section that blocks is split, and its second part is a section too.
  if (self.atomic_depth > 0) self.next.access = Access::everything;
  self.next.site = user_site(site);
  self.site = site;
  self.frame = __heddle_calls.frame;
  self.waiting = true;
  pass_control();
  return record_chosen_step();
}

bool is_recorded(const Event& step) { return &step != &unrecorded; }

void stop_thread(Stop why) {
  Thread& self = *current;
  self.status = Status::stopped;
  self.stop = why;
  if (why != Stop::spin) self.site = calling_site();
  self.frame = __heddle_calls.frame;
  self.next = {.site = user_site(self.site)};
  if (settings.semantics.fresh_reads && self.atomic_depth > 0) self.next.flags = Event::in_section;
  // No other thread may see a section half done.
  if (self.atomic_depth > 0 && (why == Stop::spin || !undo_section())) conclude_inside_section();
  leave_for_good();
}

void leave_for_good() {
  pass_control();
  die("a thread that had stopped was resumed");
}

bool choose_spurious(abi::Site site) {
  if (settings.semantics.spurious == 0) return false;
  const Poll offer = [](Thread& thread) {
    thread.next.alternatives = schedule.spurious_used < settings.semantics.spurious ? 2 : 1;
    return Readiness::ready;
  };
  const Range budget = layout::pseudo_object(layout::Pseudo::spurious_budget);
  const bool spurious =
      take_step(site, step_on_name(budget, EventKind::choose, Access::write), offer).choice == 1;
  if (spurious) schedule.spurious_used++;
  return spurious;
}

}  // namespace heddle::rt
