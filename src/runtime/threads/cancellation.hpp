// Deferred cancellation.
//
// A cancellation point is a step only once some run has cancelled that thread: the request is watched as
// racing memory is. A request conflicts with everything, since it can end a wait on any object.
#pragma once

#include "runtime/threads/thread.hpp"

namespace heddle::rt {

void cancellation_point();

inline bool must_cancel(const Thread& thread) { return thread.cancel_requested && !thread.cancel_disabled; }

/// For the `Poll` of a step that is blocked. If true, that step has become one that the request enables.
bool is_interrupted_by_cancel(Thread& thread);

[[noreturn]] void act_on_cancel();

}  // namespace heddle::rt
