// Questions about single steps that several strategies ask.
#pragma once

#include "trace/trace.hpp"

namespace heddle::search {

/// Whether another thread can disable the step by taking its lock or semaphore first.
constexpr bool acquires(const Event& step) {
  return !step.has(Event::attempt) && (step.kind == EventKind::lock || step.kind == EventKind::lock_shared ||
                                       step.kind == EventKind::take);
}

/// Whether the step is blocked until its `source` has run.
constexpr bool waits_for_source(const Event& step) {
  return !step.has(Event::attempt) && step.source != EventId::none &&
         (step.kind == EventKind::start || step.kind == EventKind::join || step.kind == EventKind::resume ||
          step.kind == EventKind::follow);
}

/// The step that the thread of an `expire` was blocked at.
constexpr Event step_awaited_until(const Event& expiry) {
  return {.kind = expiry.intent,
          .intent = expiry.intent,
          .access = expiry.intent == EventKind::lock_shared ? Access::read : Access::write,
          .thread = expiry.thread,
          .ordinal = expiry.ordinal,
          .site = expiry.site,
          .footprint = expiry.footprint};
}

/// Whether the event ends a wait for a lock or a semaphore, which the thread might have got in another order.
constexpr bool ends_wait_to_acquire(const Event& event) {
  return event.kind == EventKind::expire && acquires(step_awaited_until(event));
}

constexpr bool reads_cell(const Event& step) {
  return step.has(Event::on_cell) && step.kind != EventKind::write;
}

/// Whether the step writes a cell, or would with other inputs.
constexpr bool may_write_cell(const Event& step) {
  return step.has(Event::on_cell) && (step.kind != EventKind::read || step.has(Event::decides));
}

constexpr bool is_commuting_arrival(const Event& step) {
  return step.kind == EventKind::arrive && step.access == Access::read;
}

/// Orders threads by their names, because two workers may number the same threads differently.
constexpr bool precedes(std::span<const ThreadName> names, ThreadId a, ThreadId b) {
  if (a == ThreadId::main || b == ThreadId::main) return b != ThreadId::main;
  const ThreadName first = names[index(a)];
  const ThreadName second = names[index(b)];
  return first.creator == second.creator ? first.ordinal < second.ordinal
                                         : precedes(names, first.creator, second.creator);
}

/// Whether the operation takes or releases a lock or a semaphore.
constexpr bool is_on_counter(EventKind kind) { return kind >= EventKind::lock && kind <= EventKind::give; }

/// Whether the step takes or releases a read lock.
constexpr bool is_by_reader(const Event& step) {
  return step.kind == EventKind::lock_shared || step.kind == EventKind::unlock_shared;
}

constexpr bool covers(Range outer, Range inner) {
  return outer.address <= inner.address && inner.end() <= outer.end();
}

/// Whether the operation is on a lock, a semaphore, a queue or a barrier.
constexpr bool is_on_sync_object(EventKind kind) {
  return kind >= EventKind::lock && kind <= EventKind::arrive;
}

/// Whether the event has a condition for the path constraint.
constexpr bool is_decision(const Event& event) { return !event.is_step() && event.kind != EventKind::visit; }

/// Whether `PendingThread::next` is a step that the thread wants to take.
constexpr bool has_next_step(const PendingThread& thread) {
  return thread.state == PendingThread::State::blocked || thread.state == PendingThread::State::enabled;
}

}  // namespace heddle::search
