// The child's side of process_link.hpp. Its scheduler makes no choices.
#pragma once

#include "runtime/kernel/processes.hpp"

namespace heddle::rt::inline kernel {

/// Right after the real fork. Returns when the proxy has taken its first step.
void become_child(Child& self);

/// The child's next `exit` has this status, which may be an input.
void note_exit_status(Value status);
/// The child ends, as if by that signal's default action.
[[noreturn]] void end_by_signal(int signal);

/// As `kill`, for another process of the run.
long send_through_parent(long process, const Signal& signal);

}  // namespace heddle::rt::inline kernel
