// Pipes, eventfds and socket pairs that a `fork` has left in several processes.
//
// Each process has its own `Description` of such an object, and does not see what the others do to it. So it
// asks the real kernel, through two edge-triggered epoll sets, the *probes*: after another process's step,
// they hold just the events that this step has caused.
#pragma once

#include "runtime/kernel/description.hpp"

namespace heddle::rt::inline kernel {

/// Before a fork.
void share_descriptions();
/// In the child, at once; and when it first has its turn.
void leave_probes_to_parent();
void inherit_descriptions();

/// After a step of another process: notifies the descriptions that it has changed.
void notice_changes_by_others();
/// After a step of this process, whose models have made their own notifications.
void skip_own_changes();

/// An epoll set keeps a member until the last process has closed it. This returns a descriptor that shows the
/// object's readiness for so long, but does not keep it open.
int make_remnant(int descriptor);
PollEvents readiness_of_remnant(int remnant);

}  // namespace heddle::rt::inline kernel
