#include "runtime/schedule/twin_joins.hpp"

#include "runtime/base/recorder.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/sections.hpp"

namespace heddle::rt::inline schedule {
namespace {

TwinJoins::OfThread& expected() { return part<TwinJoins>().threads[current()]; }
std::uint32_t own_tick() { return current_clock()[current().rank]; }
bool is_between_joins() { return twin(current()).groups_being_joined > 0; }

void expect_present_clock() { expected() = {own_tick(), current_time()}; }

bool is_atomic_access(const Event& step) {
  return is_memory_access(step.intent) && step.has(Event::on_cell) && step.order != MemoryOrder::plain;
}

/// The creator's last step may have been a release, which only that atomic's readers learn of.
bool has_expected_clock() {
  const Event& last = recorded().events[index(scheduled(current()).last_step)];
  const bool has_released =
      expected().has_used_atomic && last.kind != EventKind::read && releases(last.order);
  const std::uint32_t tick = expected().tick + (has_released ? 1 : 0);
  return own_tick() == tick && current_time() == expected().time;
}

/// Returns false if there is no room.
bool add_private_atomic(Range footprint) {
  auto& all = part<TwinJoins>().private_atomics;
  for (TwinGroup* group : part<TwinGroups>().with_twins)
    if (group->creator == &current() && group->is_being_joined) group->has_steps_between_joins = true;
  const auto is_same = [&](const auto& known) {
    return known.thread == &current() && known.footprint == footprint;
  };
  if (std::ranges::any_of(all, is_same)) return true;
  if (all.full()) return false;
  all.push({&current(), footprint});
  return true;
}

bool is_used_by_others(const TwinJoins::PrivateAtomic& atomic) {
  return std::ranges::any_of(recorded().events, [&](const Event& event) {
    if (event.thread == atomic.thread->id || event.access == Access::none) return false;
    return event.access == Access::everything || event.footprint.overlaps(atomic.footprint);
  });
}

void check_private_atomics() {
  for (const TwinJoins::PrivateAtomic& atomic : part<TwinJoins>().private_atomics) {
    if (!is_used_by_others(atomic)) continue;
    for (TwinGroup* group : part<TwinGroups>().with_twins)
      if (group->creator == atomic.thread && group->has_steps_between_joins) tell_apart(*group);
  }
}

/// Whether the creator would get further if the twins changed places.
bool waits_for_wrong_twin(const TwinGroup& group) {
  const Event& next = scheduled(*group.creator).next;
  if (next.intent != EventKind::join) return false;
  const Thread& awaited = *thread_named(next.other);
  if (twin(awaited).group != &group || awaited.status == Status::ended) return false;
  for (const Thread* each = group.youngest; each != nullptr; each = twin(*each).elder)
    if (each->status == Status::ended && !twin(*each).is_joined) return true;
  return false;
}

}  // namespace

void before_join(const Thread& target) {
  if (!semantics().symmetry) return;
  TwinGroup* group = twin(target).group;
  if (group == nullptr) return;
  if (group->creator != &current() || in_section()) {
    tell_apart(*group);
    return;
  }
  if (group->size == 1 || group->is_being_joined) return;

  group->is_being_joined = true;
  Twin& self = twin(current());
  self.groups_being_joined++;
  if (self.groups_being_joined > 1) return;
  self.before_joins.clear();
  self.before_joins.join(current_clock());
  expect_present_clock();
}

void after_join(const Thread& target) {
  if (!semantics().symmetry || !is_between_joins()) return;
  expect_present_clock();
  // The race check does not compare the creator's accesses with those of unknown calls.
  if (part<Races>().has_unseen_accesses) tell_apart_groups_joined_by(current());
  TwinGroup* group = twin(target).group;
  if (group == nullptr || group->creator != &current() || !group->is_being_joined) return;
  twin(target).is_joined = true;
  group->joined++;
  if (group->joined < group->size) return;
  group->is_being_joined = false;
  twin(current()).groups_being_joined--;
}

void check_step_between_joins() {
  if (!is_between_joins()) return;
  const Event& next = scheduled(current()).next;
  const bool is_join = next.intent == EventKind::join && !next.has(Event::attempt);
  const bool is_harmless = is_join || (is_atomic_access(next) && add_private_atomic(next.footprint));
  if (!is_harmless || !has_expected_clock()) tell_apart_groups_joined_by(current());
  expect_present_clock();
  expected().has_used_atomic = !is_join;
}

void check_twin_joins(Outcome outcome) {
  // After any other outcome, a longer run stands for this one, or there is a gap.
  const bool is_complete =
      outcome == Outcome::exited || outcome == Outcome::failed || outcome == Outcome::discarded;
  for (TwinGroup* group : part<TwinGroups>().with_twins) {
    if (!group->is_being_joined) continue;
    const bool has_given_up = group->creator->status != Status::active;
    if (has_given_up || (is_complete && waits_for_wrong_twin(*group))) tell_apart(*group);
  }
  check_private_atomics();
}

}  // namespace heddle::rt::inline schedule
