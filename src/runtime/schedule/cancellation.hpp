// Deferred cancellation.
//
// A cancellation point is a step only once some run has cancelled that thread: the request is watched as
// racing memory is. A request conflicts with everything, since it can end a wait on any object.
#pragma once

#include "runtime/base/threads.hpp"
#include "runtime/memory/clocks.hpp"

namespace heddle::rt::inline schedule {

struct Cancellation {
  /// 1 once another thread has asked for it. A word, since the spin detector reads it as memory.
  Word is_requested = 0;
  EventId requested_by = EventId::none;
  /// What those who asked had done before.
  ClockId clock = new_clock();
  bool is_disabled = false;
  bool is_asynchronous = false;
  /// The thread is unwinding its stack because of a request.
  bool is_under_way = false;
};

struct Cancellations : RunPart<Cancellations> {
  PerThread<Cancellation> threads;
  bool has_request = false;
};

inline Cancellation& cancellation_of(const Thread& thread) { return part<Cancellations>().threads[thread]; }

inline bool must_cancel(const Thread& thread) {
  const Cancellation& state = cancellation_of(thread);
  return state.is_requested != 0 && !state.is_disabled;
}

/// Asks for the thread to be cancelled, unless `*has_finished` by the time that the step is taken.
void request_cancellation(const Thread& target, const Word* has_finished);

void cancellation_point();

/// For the `poll` of a step that is blocked. If true, that step has become one that the request enables.
bool is_interrupted_by_cancel(Event& pending);

[[noreturn]] void act_on_cancel();

/// As `pthread_setcancelstate` and `pthread_setcanceltype`.
int set_cancel_state(int state, int* old);
int set_cancel_type(int type, int* old);

}  // namespace heddle::rt::inline schedule
