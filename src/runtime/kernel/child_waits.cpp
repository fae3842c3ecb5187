#include "runtime/kernel/child_waits.hpp"

#include <sys/resource.h>
#include <sys/wait.h>

#include <cerrno>

#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/processes.hpp"
#include "runtime/kernel/signal_handlers.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

/// All processes of a run are in one group, so a wait for that group is one for any child.
constexpr long any_child = -1;
constexpr int linux_options = __WNOTHREAD | __WALL;

struct Wait {
  long id;
  int options;
  /// What it has found.
  const Child* child = nullptr;

  [[nodiscard]] bool is_for(const Child& each) const {
    return each.state != Child::State::reaped && (id == any_child || id == each.id);
  }

  /// The oldest that has ended, or else any that is alive. Null if there is none.
  [[nodiscard]] Child* candidate() const {
    Child* found = nullptr;
    for (Child* each = part<Processes>().children; each != nullptr; each = each->next) {
      if (is_for(*each) && each->state == Child::State::zombie) return each;
      if (is_for(*each)) found = each;
    }
    return found;
  }

  [[nodiscard]] bool would_block() const {
    const Child* found = candidate();
    return found != nullptr && found->state == Child::State::alive;
  }
};

Readiness poll_children(const Condition& condition, Event& pending) {
  pending.kind = pending.intent;
  pending.source = EventId::none;
  const bool is_ready = !static_cast<const Wait*>(condition.subject)->would_block();
  return is_ready || is_interrupted_by_cancel(pending) ? Readiness::ready : Readiness::blocked;
}

/// Returns the child's id, 0 if it is alive, or the negated error number.
long collect(Wait& wait) {
  Child* child = wait.candidate();
  if (child == nullptr) return -ECHILD;
  if (child->state == Child::State::alive) return 0;
  wait.child = child;
  if ((wait.options & WNOWAIT) != 0) return child->id;
  reap(*child);
  child->is_joined = true;
  return child->id;
}

Effect effect_of_wait() {
  Effect effect = effect_on_all_signals({ProcessAction::await_child});
  effect.acquires = {clock_of_process()};
  return effect;
}

/// A step that only reads, so that a loop which polls for a child is a spin loop.
bool finds_nothing_yet(const Wait& wait) {
  Effect effect = effect_of_wait();
  effect.accesses = {bookkeeping(footprint_of_all_signals(), Mode::read, &part<Processes>().changes)};
  effect.is_progress = false;
  perform(calling_site(), effect);
  return wait.would_block();
}

long collect_at_once(Wait& wait) {
  long result = 0;
  if (finds_nothing_yet(wait)) return result;
  perform(calling_site(), effect_of_wait(), [&](Operation& operation) {
    operation.event().flags |= Event::check;
    result = collect(wait);
  });
  return result;
}

long collect_when_ended(Wait& wait) {
  const Effect effect = as_blocking(effect_of_wait(), {poll_children, &wait, for_ever});
  long result = 0;
  const auto action = [&](Operation& /*operation*/) {
    if (wait.would_block()) act_on_cancel();
    result = collect(wait);
  };
  const WaitEnd end = perform_wait(calling_site(), effect, Interruptible::yes, action);
  return end == WaitEnd::interrupted ? -error_for(Restart::if_asked) : result;
}

long await(Wait& wait, Word usage) {
  const bool may_block = (wait.options & WNOHANG) == 0;
  const bool is_interrupted = may_block && has_interruption_fault(calling_site());
  const long result = may_block && !is_interrupted ? collect_when_ended(wait) : collect_at_once(wait);
  if (result == 0 && is_interrupted) return -EINTR;
  if (result <= 0) return result;
  if ((wait.options & WNOWAIT) == 0) note_joined(*wait.child->proxy);
  if (usage != 0) give_result(usage, rusage{});
  return result;
}

/// With `--allow-side-effects`, a fork is not followed.
bool are_children_real() { return channel->setup.allow_side_effects; }

}  // namespace

long wait_for_child(const SystemCall& call) {
  if (are_children_real()) return unknown_call(call);
  Wait wait = {call.integer(0) == 0 ? any_child : call.integer(0), call.integer(2)};
  if ((wait.options & ~(WNOHANG | WUNTRACED | WCONTINUED | linux_options)) != 0) return -EINVAL;
  if (wait.id < any_child) cut_run(calling_site(), GapKind::not_followed, {"a wait for a process group"});
  const long result = await(wait, call[3]);
  if (result > 0 && call[1] != 0) store_argument({call[1], sizeof(int)}, wait.child->status);
  return result;
}

long wait_for_child_details(const SystemCall& call) {
  if (are_children_real()) return unknown_call(call);
  const int type = call.integer(0);
  Wait wait = {type == P_ALL ? any_child : call.integer(1), call.integer(3)};
  const int changes = WEXITED | WSTOPPED | WCONTINUED;
  if ((wait.options & ~(changes | WNOHANG | WNOWAIT | linux_options)) != 0) return -EINVAL;
  if ((wait.options & changes) == 0 || (type == P_PID && wait.id <= 0)) return -EINVAL;
  if ((type != P_ALL && type != P_PID) || (wait.options & WEXITED) == 0)
    cut_run(calling_site(), GapKind::not_followed, {"a wait for a process group, or for a child to stop,"});
  const long result = await(wait, call[4]);
  if (result < 0) return result;
  if (call[2] != 0) store_details(call[2], result != 0 ? notice_of_end(*wait.child) : Signal{});
  return 0;
}

}  // namespace heddle::rt::inline kernel
