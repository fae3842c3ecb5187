// The seeded policies, `Pct` and `Pos`. Both run the thread of highest priority, and differ in when
// priorities change.
#include <algorithm>
#include <bit>
#include <tuple>

#include "runtime/schedule/policies/policy.hpp"
#include "runtime/schedule/scheduler.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// Set in every drawn priority, which puts it above those of threads that were demoted.
constexpr Word drawn_bit = Word{1} << 63;
/// In all but one of this many steps, nothing times out while something else can happen.
constexpr Word steps_per_time_out = 16;

Policies& state() { return part<Policies>(); }

Word& priority_of(const Thread& thread) {
  Word& priority = state().threads[thread].priority;
  if (priority == 0) priority = state().random.draw() | drawn_bit;
  return priority;
}

void demote(const Thread& thread) {
  state().lowest_priority--;
  priority_of(thread) = state().lowest_priority;
}

/// The holds lapse, in case the other threads are waiting in a loop.
bool is_held(const Thread& thread) {
  const auto& holds = policy().holds;
  return state().kind != PolicyKind::guided && state().choices_made <= 2 * policy().expected_steps &&
         std::ranges::find(holds, scheduled(thread).next.site) != holds.end();
}

std::uint16_t draw_choice(const Event& step) {
  const auto choice = static_cast<std::uint16_t>(state().random.draw() % step.alternatives);
  if (choice == 0 || !step.has(Event::fault)) return choice;
  // Otherwise the first few operations would use up the faults of every run. Some runs have them often, and
  // others seldom, since the share of steps that can have one is not known.
  const unsigned rarity = mix(policy().seed) % (std::bit_width(policy().expected_steps) + 1);
  return state().random.happens(1, 1U << rarity) ? choice : 0;
}

}  // namespace

Decision choose_by_priority() {
  state().choices_made++;
  if (scheduled(current()).has_yielded || has_run_long()) demote(current());
  const bool may_time_out = state().random.draw() % steps_per_time_out == 0;
  Thread* best = nullptr;
  std::tuple<bool, bool, Word> best_standing;
  for (Thread* thread : live_threads()) {
    const Readiness how = readiness(*thread);
    if (how == Readiness::blocked) continue;
    const std::tuple standing(may_time_out || how == Readiness::ready, !is_held(*thread),
                              priority_of(*thread));
    if (best != nullptr && standing <= best_standing) continue;
    best = thread;
    best_standing = standing;
  }
  if (best == nullptr) return {};
  return {best, draw_choice(scheduled(*best).next)};
}

void observe_for_pct() {
  if (state().random.happens(policy().priority_changes, policy().expected_steps)) demote(current());
}

void observe_for_pos(const Event& step) {
  for (const Thread* thread : live_threads())
    if (thread == &current() || conflict(step, scheduled(*thread).next)) priority_of(*thread) = 0;
}

}  // namespace heddle::rt::inline schedule
