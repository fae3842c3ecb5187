#include "runtime/sync/futex.hpp"

#include <cerrno>

#include "runtime/schedule/deadline.hpp"
#include "runtime/schedule/perform.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/sync/atomics.hpp"
#include "runtime/sync/wait_queue.hpp"

namespace heddle::rt::inline sync {
namespace {

constexpr Word word_size = sizeof(std::uint32_t);

bool holds(Operation& operation, abi::Site site, std::uint32_t expected) {
  const NodeId found = operation.read().expression(8 * word_size);
  return decide(site, equals(found, expected), Event::check);
}

/// Where there is no `Bucket`: the kernel's lock orders each call on a futex after those before it.
void pass_through_kernel(const SyncObject& queue) {
  acquire_from(queue.clock);
  release_into(queue.clock);
}

/// One step reads the word and joins the queue, so the word stands for the queue too. Null if the word holds
/// something else.
const SyncObject* join_queue_at_once(Word address, std::uint32_t expected) {
  const abi::Site site = calling_site();
  const Effect effect = {.kind = EventKind::wait,
                         .accesses = {Use{{Space::futex_word, {address, word_size}}, Mode::update}}};
  const bool waits = perform(site, effect, [&](Operation& operation) {
    if (!holds(operation, site, expected)) operation.fail();
  });
  pass_through_kernel(sync_object_at(address));
  if (!waits) return nullptr;
  waiter(current()).queue = &sync_object_at(address);
  return waiter(current()).queue;
}

/// A search by reads-from has to see the kernel's load of the word as a step on the cell. So it is done as in
/// Linux: a lock, the *bucket*, keeps any wake-up from coming between that load and the joining of the queue.
class Bucket {
 public:
  explicit Bucket(Word address)
      : word_{address, word_size},
        lock_(sync_object_at(layout::futex_buckets + stable_name(address))),
        queue_(sync_object_at(layout::futex_queues + stable_name(address))) {}

  /// Null if the word holds something else.
  const SyncObject* join_queue(std::uint32_t expected) {
    lock();
    fence();
    const bool waits = load_finds(expected);
    if (waits) {
      perform(site_, {.kind = EventKind::wait,
                      .accesses = {Use{{Space::wait_queue, {queue_.address, 1}}, Mode::write}},
                      .is_progress = true});
      waiter(current()).queue = &queue_;
    }
    unlock();
    return waits ? &queue_ : nullptr;
  }

  unsigned wake(unsigned count) {
    fence();
    lock();
    const unsigned woken = notify(queue_, count, Space::wait_queue);
    unlock();
    return woken;
  }

 private:
  static Readiness poll_lock(const Condition& condition, Event& pending) {
    pending.flags |= Event::check;
    pending.before = static_cast<const SyncObject*>(condition.subject)->state;
    return admits(EventKind::lock, pending.before) ? Readiness::ready : Readiness::blocked;
  }

  [[nodiscard]] Effect effect_on_lock(EventKind kind) const {
    return {.kind = kind, .accesses = {bookkeeping({lock_.address, 1}, Mode::update)}};
  }

  void lock() {
    // To block here would split the section, as the real call never does.
    if (in_section() && lock_.state != 0)
      cut_run(site_, GapKind::not_followed, {"a futex in an atomic section while another thread uses it"});
    Effect effect = effect_on_lock(EventKind::lock);
    effect.enabled_when = {poll_lock, &lock_, for_ever, &lock_.owner};
    effect.acquires = {lock_.clock};
    effect.after = held_exclusively;
    perform(site_, effect);
    lock_.state = held_exclusively;
    lock_.owner = current().id;
  }

  void unlock() {
    Effect effect = effect_on_lock(EventKind::unlock);
    effect.releases = {lock_.clock};
    effect.before = held_exclusively;
    perform(site_, effect, [](Operation& operation) { operation.event().flags |= Event::check; });
    lock_.state = 0;
    lock_.owner = ThreadId::none;
  }

  void fence() const {
    const Scheduled& self = scheduled(current());
    const EventId step_before = self.last_step;
    perform_fence(site_, MemoryOrder::seq_cst);
    if (self.last_step != step_before) recorded().events[index(self.last_step)].flags |= Event::check;
  }

  [[nodiscard]] bool load_finds(std::uint32_t expected) const {
    const Effect effect = {.kind = EventKind::read,
                           .accesses = {Use{{Space::futex_word, word_}, Mode::read, MemoryOrder::seq_cst}}};
    bool is_found = false;
    perform(site_, effect, [&](Operation& operation) {
      operation.event().flags |= Event::check;
      is_found = holds(operation, site_, expected);
    });
    return is_found;
  }

  abi::Site site_ = calling_site();
  Range word_;
  SyncObject& lock_;
  const SyncObject& queue_;
};

}  // namespace

long wait_on_futex(Word address, std::uint32_t expected, Time deadline) {
  if (deadline == malformed_deadline) return -EINVAL;
  const bool is_spurious = choose_spurious(calling_site());
  const bool is_interrupted = !is_spurious && has_interruption_fault(calling_site());
  const SyncObject* queue =
      semantics().reads_from ? Bucket(address).join_queue(expected) : join_queue_at_once(address, expected);
  if (queue == nullptr) return -EAGAIN;
  const WaitEnd end =
      await_wake(*queue, is_spurious || is_interrupted ? current_time() : deadline, Interruptible::yes);
  if (end == WaitEnd::interrupted) return -error_for(restart_of_wait(deadline));
  if (end == WaitEnd::succeeded || is_spurious) return 0;
  return is_interrupted ? -EINTR : -ETIMEDOUT;
}

long wake_from_futex(Word address, std::uint32_t count) {
  const unsigned most = std::max(count, 1U);
  if (semantics().reads_from) return Bucket(address).wake(most);
  const SyncObject& queue = sync_object_at(address);
  const unsigned woken = notify(queue, most, Space::wait_queue);
  pass_through_kernel(queue);
  return woken;
}

}  // namespace heddle::rt::inline sync
