// The futex system call, on which the C++ library builds futures, latches, semaphores and atomic waits.
#include "runtime/sync/futex.hpp"

#include <cerrno>

#include "runtime/memory/access.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/system/time.hpp"
#include "runtime/threads/scheduler.hpp"
#include "runtime/threads/spinning.hpp"

namespace heddle::rt {
namespace {

long wait(Range word, std::uint32_t expected, Time deadline) {
  const abi::Site site = calling_site();
  const bool spurious = choose_spurious(site);
  // It reads the word and joins the queue at once, so the word stands for the queue too.
  Event& step = take_step(site, step_on(word, EventKind::wait, Access::write));
  check_bounds(site, word, word.address, Use::read);
  const Bits found = peek(site, word);
  const Shadow shadow = read_shadow(word);
  step.before = step.after = static_cast<Word>(found);
  NodeId value = operand(shadow, found, 32);
  if (settings.semantics.fresh_reads && is_recorded(step)) {
    step.expression = value;
    value = step.symbol = new_shared_read(step, found, 32);
  }
  if (!decide(site, make(Op::eq, value, constant(expected, 32)), Event::check)) {
    journal_read(word, static_cast<Word>(found), shadow);
    return -EAGAIN;
  }
  SyncPoint& queue = point_at(word.address);
  current->queue = &queue;
  return await_wake(queue, spurious ? current->time : deadline) || spurious ? 0 : -ETIMEDOUT;
}

}  // namespace

long futex(const SystemCall& call) {
  const Range word = {call[0], sizeof(std::uint32_t)};
  const int operation = static_cast<int>(call[1]) & FUTEX_CMD_MASK;
  const auto value = static_cast<std::uint32_t>(call[2]);
  const auto* when = pointer_to<const timespec>(call[3]);
  const bool selective = (operation == FUTEX_WAIT_BITSET || operation == FUTEX_WAKE_BITSET) &&
                         static_cast<std::uint32_t>(call[5]) != FUTEX_BITSET_MATCH_ANY;
  const clockid_t clock = (call[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  switch (selective ? -1 : operation) {
    case FUTEX_WAIT: return wait(word, value, when == nullptr ? for_ever : deadline_after(when));
    case FUTEX_WAIT_BITSET: return wait(word, value, when == nullptr ? for_ever : deadline_at(clock, when));
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET: return notify(point_at(word.address), std::max(value, 1U), Liveness::optional);
    default: cut_run(calling_site(), GapKind::futex_operation);
  }
}

}  // namespace heddle::rt
