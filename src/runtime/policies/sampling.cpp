// Seeded policies: PCT (Burckhardt et al., ASPLOS 2010) and partial-order sampling (Yuan et al., CAV 2018).
#include <tuple>

#include "runtime/policies/policy.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

constinit Word random_state = 0;
/// By rank; 0 until drawn.
constinit Word priorities[max_threads];
constinit unsigned threads_seen = 0;
/// Below every drawn priority, and falling.
constinit Word lowest_priority = 0;

constinit std::uint32_t choices_made = 0;

Word draw() { return mix(mix(random_state += 0x9e37'79b9'7f4a'7c15)); }

void reset_priorities() {
  random_state = mix(channel->test.policy.seed);
  threads_seen = choices_made = 0;
  lowest_priority = Word{1} << 32;
}

Word& priority_of(const Thread& thread) {
  while (threads_seen <= thread.rank) priorities[threads_seen++] = 0;
  Word& priority = priorities[thread.rank];
  if (priority == 0) priority = draw() | Word{1} << 63;
  return priority;
}

/// `Test::guidance` lists sites where threads are held back while any other can go on. That lines up many
/// threads in one window, which priorities alone seldom do. The holds lapse, in case the others are waiting
/// in a loop.
bool is_held(const Thread& thread) {
  const auto& sites = channel->test.policy.holds;
  return channel->test.policy.kind != PolicyKind::guided &&
         choices_made <= 2 * channel->test.policy.expected_steps &&
         std::find(sites.begin(), sites.end(), thread.next.site) != sites.end();
}

Decision choose_highest() {
  choices_made++;
  if (current->yielded || has_run_long()) priority_of(*current) = --lowest_priority;
  // In most steps nothing times out while something else can happen.
  const bool patient = draw() % 16 != 0;
  Thread* best = nullptr;
  std::tuple<bool, bool, Word> best_rank;
  for (Thread* thread : live_threads()) {
    const Readiness state = readiness(*thread);
    if (state == Readiness::blocked) continue;
    const std::tuple rank(!patient || state == Readiness::ready, !is_held(*thread), priority_of(*thread));
    if (best != nullptr && rank <= best_rank) continue;
    best = thread;
    best_rank = rank;
  }
  return {best, static_cast<std::uint16_t>(best != nullptr ? draw() % best->next.alternatives : 0)};
}

void maybe_demote(const Event& /*step*/) {
  if (draw() % std::max(channel->test.policy.expected_steps, 1U) < channel->test.policy.priority_changes)
    priority_of(*current) = --lowest_priority;
}

void redraw_conflicting(const Event& step) {
  for (const Thread* thread : live_threads())
    if (thread == current || conflict(step, thread->next)) priority_of(*thread) = 0;
}

}  // namespace

const PolicyHooks priorities_policy = {reset_priorities, choose_highest, maybe_demote};
const PolicyHooks partial_order_policy = {reset_priorities, choose_highest, redraw_conflicting};

}  // namespace heddle::rt
