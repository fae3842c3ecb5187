#include "runtime/sync/futex.hpp"

#include <cerrno>

#include "runtime/schedule/deadline.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {

long wait_on_futex(Word address, std::uint32_t expected, Time deadline) {
  if (deadline == malformed_deadline) return -EINVAL;
  const abi::Site site = calling_site();
  const bool is_spurious = choose_spurious(site);
  // The step reads the word and joins the queue at once, so the word stands for the queue too.
  const Effect effect = {.kind = EventKind::wait,
                         .accesses = {Use{{Space::futex_word, {address, sizeof expected}}, Mode::update}}};
  const bool waits = perform(site, effect, [&](Operation& operation) {
    const NodeId found = operation.read().expression(8 * sizeof expected);
    if (!decide(site, equals(found, expected), Event::check)) operation.fail();
  });
  if (!waits) return -EAGAIN;

  const SyncObject& queue = sync_object_at(address);
  waiter(current()).queue = &queue;
  const bool is_woken = await_wake(queue, is_spurious ? current_time() : deadline);
  return is_woken || is_spurious ? 0 : -ETIMEDOUT;
}

long wake_from_futex(Word address, std::uint32_t count) {
  return notify(sync_object_at(address), std::max(count, 1U), Space::wait_queue);
}

}  // namespace heddle::rt::inline sync
