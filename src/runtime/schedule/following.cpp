#include "runtime/schedule/following.hpp"

#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline schedule {
namespace {

using Follower = Followers::OfThread;

Follower& follower(const Thread& thread) { return part<Followers>().threads[thread]; }
const Event& step_at(const Followers::Link& link) { return recorded().events[index(link.step)]; }

bool waits_to_follow(const Thread& thread) { return scheduled(thread).next.kind == EventKind::follow; }

/// Whether no other thread can notice the step, and `source` says all that it has learnt.
bool is_passive(const Event& step) {
  if (step.kind == EventKind::fence) return true;
  return step.intent == EventKind::read && step.has(Event::on_cell) && step.order != MemoryOrder::plain;
}

bool has_stayed_passive(const Follower& self) {
  const bool has_decided = current().event_count != scheduled(current()).step_count;
  return !has_decided && (self.last == &self.first || is_passive(step_at(*self.last)));
}

bool are_alike(const Event& a, const Event& b) {
  return is_passive(a) && is_passive(b) && a.kind == b.kind && a.order == b.order &&
         a.footprint == b.footprint && a.source == b.source && a.before == b.before &&
         a.expression == b.expression;
}

bool still_matches(const Follower& self) {
  return self.last == &self.first || are_alike(step_at(*self.last), step_at(*self.followed));
}

bool is_wanted_step_blocked(const Thread& thread) {
  if (!waits_to_follow(thread)) return readiness(thread) == Readiness::blocked;
  Follower& state = follower(thread);
  const Condition& condition = state.wanted_when;
  return condition.poll != nullptr && condition.poll(condition, state.wanted) == Readiness::blocked;
}

/// The elder may never take a step that this thread could. So the two differ after all.
bool is_stranded(const Thread& thread) {
  const Thread& elder = *follower(thread).elder;
  if (elder.status != Status::active || !follower(elder).lists_steps) return true;
  return !is_wanted_step_blocked(thread) && is_wanted_step_blocked(elder);
}

Readiness poll_elder(const Condition& condition, Event& pending) {
  const Thread& thread = *static_cast<const Thread*>(condition.subject);
  if (const Followers::Link* next = follower(thread).followed->next) {
    pending.source = next->step;
    return Readiness::ready;
  }
  if (!is_stranded(thread)) return Readiness::blocked;
  tell_apart(*twin(thread).group);
  return Readiness::ready;
}

void take_follow_step(abi::Site site) {
  Follower& self = follower(current());
  Scheduled& state = scheduled(current());
  self.wanted = state.next;
  self.wanted.site = user_site(site);
  self.wanted_when = state.condition;
  state.next = {.kind = EventKind::follow, .intent = EventKind::follow};
  state.condition = {poll_elder, &current()};
  take_step(site);
  state.next = self.wanted;
  state.condition = self.wanted_when;

  if (!part<Followers>().has_followed) add_assumption(AssumptionKind::twins_ignore_addresses);
  part<Followers>().has_followed = true;
}

bool corresponds(const Followers::Link* link, const Event& wanted) {
  return link != nullptr && step_at(*link).intent == wanted.intent && step_at(*link).site == wanted.site;
}

}  // namespace

void begin_following(const Thread& child, const Thread* elder) {
  Follower& state = follower(child);
  state.lists_steps = true;
  state.elder = elder;
  if (elder != nullptr) state.followed = &follower(*elder).first;
}

void follow_elder(abi::Site site) {
  Follower& self = follower(current());
  if (!self.lists_steps || waits_to_follow(current())) return;
  self.lists_steps = has_stayed_passive(self);
  if (self.elder == nullptr) return;
  if (!self.lists_steps || !still_matches(self)) {
    self.elder = nullptr;
    return;
  }

  take_follow_step(site);
  self.followed = self.followed->next;
  if (corresponds(self.followed, self.wanted)) return;
  tell_apart(*twin(current()).group);
  self.elder = nullptr;
}

void list_for_younger_twin(EventId step) {
  Follower& self = follower(current());
  if (!self.lists_steps || waits_to_follow(current())) return;
  Followers::Link& link = run_arena().copy(Followers::Link{step});
  self.last->next = &link;
  self.last = &link;
}

const Event& wanted_step(const Thread& thread) {
  return waits_to_follow(thread) ? follower(thread).wanted : scheduled(thread).next;
}

const Condition& wanted_condition(const Thread& thread) {
  return waits_to_follow(thread) ? follower(thread).wanted_when : scheduled(thread).condition;
}

}  // namespace heddle::rt::inline schedule
