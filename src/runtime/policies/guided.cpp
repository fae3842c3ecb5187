// Steers threads along abstract traces. trace/guidance.hpp has the rules.
#include "runtime/policies/guided.hpp"

#include <tuple>

#include "runtime/base/containers.hpp"
#include "runtime/core/coverage.hpp"
#include "runtime/core/targets.hpp"
#include "runtime/policies/policy.hpp"
#include "runtime/threads/ending.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

using Leg = Segment;

/// A thread that takes this many steps in one round lets other candidates have as many.
constexpr std::uint32_t fair_share = 256;
/// A candidate that waits with a time limit is made to time out only early in a round.
constexpr std::uint32_t steps_with_time_outs = 16;
constexpr std::uint32_t max_visits = 1 << 14;

enum class Role : std::uint8_t { free, held, parked };

struct Walker {
  Role role = Role::free;
  /// Its rank, as it was in this leg after this many of its steps.
  Rank rank = hopeless;
  std::uint32_t ranked_in = UINT32_MAX;
  std::uint32_t ranked_after = 0;
  /// How many steps it has taken in this round.
  std::uint32_t steps = 0;
  std::uint32_t visits = 0;
};

struct Tour {
  std::span<const Leg> legs;
  std::uint32_t leg = 0;
  std::uint32_t rounds = 0;
  std::uint32_t steps_in_round = 0;
  std::uint32_t visits_left = 0;
  /// The thread that is in the block of a `pass` leg, and has yet to get through it.
  Thread* inside = nullptr;
  ThreadId last_finisher = ThreadId::main;
  Thread* on_detour = nullptr;
  Word detour_left = 0;
  Word random = 0;
};

constinit Tour tour;
/// By `Thread::rank`.
constinit Buffer<Walker, max_threads> walkers;
/// For each thread and mark, one more than the number of the thread's other events at its last visit.
constinit WordMap<std::uint32_t> visits;

bool is_over() { return tour.leg == tour.legs.size(); }
const Leg& leg() { return tour.legs[tour.leg]; }
ThreadId wanted_thread() { return leg().same_thread ? tour.last_finisher : leg().thread; }
Word draw() { return mix(mix(tour.random += 0x9e37'79b9'7f4a'7c15)); }

Walker& walker(const Thread& thread) {
  while (walkers.size() <= thread.rank) walkers.push({});
  return walkers[thread.rank];
}

void reset() {
  tour = {.legs = channel->test.policy.segments.view(),
          .visits_left = std::min(max_visits, settings.limits.max_steps / 8),
          .random = mix(channel->test.policy.seed)};
  walkers.clear();
  visits.clear();
  for (const Leg& each : tour.legs) observe_block(each.block);
  for (const SiteId mark : channel->test.policy.marks) observe_block(mark);
  partial_order_policy.reset();
}

Rank rank_at(SiteId site, const abi::Frame* frame) {
  const std::span table =
      channel->test.policy.stretches.view().subspan(leg().first_stretch, leg().stretch_count);
  Rank rank = rank_in(table, site);
  for (; frame != nullptr; frame = frame->caller) rank = std::min(rank, rank_in(table, site_id(frame->site)));
  return rank;
}

Rank rank_of(const Thread& thread) {
  if (thread.status != Status::active) return hopeless;
  Walker& known = walker(thread);
  if (known.ranked_in == tour.leg && known.ranked_after == thread.step_count) return known.rank;
  known.rank = rank_at(site_id(thread.site), thread.frame);
  known.ranked_in = tour.leg;
  known.ranked_after = thread.step_count;
  return known.rank;
}

void begin_round() {
  tour.inside = nullptr;
  tour.steps_in_round = 0;
  for (Walker& each : walkers) each.steps = 0;
}

void end_leg() {
  add_event({.kind = EventKind::visit,
             .intent = EventKind::visit,
             .flags = static_cast<std::uint8_t>(tour.rounds < leg().rounds ? Event::failed : 0),
             .site = leg().block,
             .before = tour.rounds,
             .expected = tour.leg + 1});
  tour.leg++;
  tour.rounds = 0;
  begin_round();
}

void end_round(const Thread& thread) {
  walker(thread).role = leg().aim == Aim::arrive ? Role::parked : Role::held;
  tour.last_finisher = thread.id;
  if (++tour.rounds == leg().rounds) return end_leg();
  begin_round();
}

bool may_walk(const Thread& thread) {
  const auto wanted = wanted_thread();
  return wanted == ThreadId::none ? walker(thread).role != Role::parked : wanted == thread.id;
}

/// Returns whether that ended a round.
bool reach_goal(Thread& thread) {
  if (leg().aim == Aim::pass) return tour.inside = &thread, false;
  end_round(thread);
  return true;
}

/// The thread, or the one that holds what it waits for. Null if none of them can go on.
Thread* mover_for(Thread& waiting) {
  Thread* thread = &waiting;
  for (std::size_t hops = 0; thread != nullptr && hops < live_threads().size(); hops++) {
    const Readiness state = readiness(*thread);
    if (state == Readiness::ready) return thread;
    if (state == Readiness::reluctant) return walker(*thread).steps < steps_with_time_outs ? thread : nullptr;
    // Others may well have to run before a thread that is joined, if that one is being held back.
    if (thread->status != Status::active || thread->next.intent == EventKind::join) return nullptr;
    thread = thread_named(blocker_of(*thread));
    if (thread != nullptr && walker(*thread).role == Role::parked) return nullptr;
  }
  return nullptr;
}

Word tie_break(const Thread& thread) {
  return channel->test.policy.detours == 0 ? index(thread.id)
                                           : mix(mix(channel->test.policy.seed + index(thread.id)));
}

auto standing_of(const Thread& thread, Rank rank) {
  const Walker& state = walker(thread);
  return std::tuple(state.steps / fair_share, state.role, rank, tie_break(thread));
}

/// The leg's own thread, or else the last of its creators that exists.
Thread* nearest_to(ThreadId id) {
  while (index(id) < channel->threads.size && thread_named(id) == nullptr)
    id = channel->threads[index(id)].creator;
  return thread_named(id);
}

/// The best candidate that can get on, else the best; null if there is none.
Thread* best_candidate() {
  if (const auto wanted = wanted_thread(); wanted != ThreadId::none) {
    Thread* thread = nearest_to(wanted);
    if (thread == nullptr || thread->status != Status::active) return nullptr;
    return thread->id != wanted || rank_of(*thread) != hopeless ? thread : nullptr;
  }
  Thread* best = nullptr;
  bool best_can_move = false;
  for (Thread* thread : live_threads()) {
    const Rank rank = may_walk(*thread) ? rank_of(*thread) : hopeless;
    if (rank == hopeless) continue;
    const bool is_better = best == nullptr || standing_of(*thread, rank) < standing_of(*best, rank_of(*best));
    if (best_can_move && !is_better) continue;
    const bool can_move = mover_for(*thread) != nullptr;
    if (!can_move && !is_better) continue;
    best = thread;
    best_can_move = can_move;
  }
  return best;
}

Thread* any_other() {
  Thread* best = nullptr;
  const auto order = [](Thread& thread) {
    return std::tuple(readiness(thread) != Readiness::ready, standing_of(thread, 0));
  };
  for (Thread* thread : live_threads())
    if (readiness(*thread) != Readiness::blocked && (best == nullptr || order(*thread) < order(*best)))
      best = thread;
  return best;
}

/// A thread that cannot be ranked until it has gone a little further.
Thread* unplaced_thread() {
  // Otherwise the first thread to be made would always go first, and no tie would ever be broken.
  const bool gathers = channel->test.policy.detours != 0 && (channel->test.policy.seed & 8) != 0;
  for (Thread* thread : live_threads()) {
    if (gathers && thread->next.kind == EventKind::create && readiness(*thread) == Readiness::ready)
      return thread;
    const bool is_unplaced = thread->next.kind == EventKind::start || is_about_to_arrive(*thread) ||
                             !in_user_code(site_switch(thread->next.site));
    if (is_unplaced && walker(*thread).steps < fair_share && readiness(*thread) == Readiness::ready)
      return thread;
  }
  return nullptr;
}

Thread* thread_on_detour() {
  if (channel->test.policy.detours == 0) return nullptr;
  if (draw() % std::max(channel->test.policy.expected_steps, 1U) < channel->test.policy.detours) {
    tour.on_detour = live_threads()[draw() % live_threads().size()];
    tour.detour_left = 1 + draw() % (Word{1} << draw() % 6);
  }
  if (tour.detour_left == 0 || readiness(*tour.on_detour) == Readiness::blocked)
    return tour.detour_left = 0, nullptr;
  tour.detour_left--;
  return tour.on_detour;
}

/// Null once the legs are over, or if no thread can go on.
Thread* pursue() {
  if (tour.inside != nullptr && rank_of(*tour.inside) != at_goal) end_round(*tour.inside);
  if (Thread* thread = unplaced_thread()) return thread;
  while (!is_over()) {
    Thread* best = tour.steps_in_round < channel->test.policy.patience ? best_candidate() : nullptr;
    if (best == nullptr) {
      end_leg();
      continue;
    }
    if (may_walk(*best) && rank_of(*best) == at_goal && reach_goal(*best)) continue;
    if (Thread* thread = thread_on_detour()) return thread;
    Thread* mover = mover_for(*best);
    return mover != nullptr ? mover : any_other();
  }
  return nullptr;
}

Decision choose() {
  Thread* thread = live_threads().empty() ? nullptr : pursue();
  if (thread == nullptr)
    return (channel->test.policy.detours == 0 ? standard_policy : partial_order_policy).choose();
  return {thread, static_cast<std::uint16_t>(
                      channel->test.policy.detours == 0 ? 0 : draw() % thread->next.alternatives)};
}

void observe(const Event& step) {
  if (step.kind != EventKind::create && step.kind != EventKind::start) {
    tour.steps_in_round++;
    walker(*current).steps++;
  }
  if (channel->test.policy.detours != 0 && is_over()) partial_order_policy.observe(step);
}

}  // namespace

const PolicyHooks guided_policy = {reset, choose, observe};

void guide_at_block(SiteId block) {
  if (channel->test.policy.kind != PolicyKind::guided) return;
  std::uint32_t& last_visit = visits[Word{index(current->id)} << 32 | index(block)];
  const std::uint32_t now = current->event_count - walker(*current).visits + 1;
  if (last_visit != now && tour.visits_left > 0) {
    last_visit = now;
    walker(*current).visits++;
    tour.visits_left--;
    add_event({.kind = EventKind::visit, .intent = EventKind::visit, .site = block});
  }
  if (tour.inside == current && (block == leg().block || rank_at(block, __heddle_calls.frame) != at_goal))
    end_round(*current);
  if (!is_over() && leg().block == block && may_walk(*current)) reach_goal(*current);
}

}  // namespace heddle::rt
