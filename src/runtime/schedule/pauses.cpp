#include "runtime/schedule/pauses.hpp"

#include "runtime/schedule/context.hpp"

namespace heddle::rt::inline schedule {

void pause_run(Pause reason) {
  // The runner's request to end the run has to wait, since the server's stack is in use.
  phase = Phase::starting;
  pause_plan.reason = reason;
  pause_program();
  pause_plan.reason = Pause::none;
  phase = Phase::running;
}

}  // namespace heddle::rt::inline schedule
