#include "runtime/entry/run.hpp"

#include "runtime/base/trap.hpp"
#include "runtime/entry/server.hpp"
#include "runtime/kernel/output.hpp"
#include "runtime/schedule/context.hpp"
#include "runtime/schedule/ending.hpp"
#include "runtime/schedule/twin_joins.hpp"
#include "runtime/schedule/waking.hpp"

namespace heddle::rt::inline entry {
namespace {

[[noreturn]] void finish_run(Outcome outcome) {
  outcome = end_children(outcome);
  if (outcome == Outcome::exited || outcome == Outcome::discarded) watch_abandoned_handlers();
  flush_output();
  phase = Phase::starting;
  outcome = review_task_threads(outcome);
  if (outcome == Outcome::failed) measure_hold_up();
  outcome = discount_early_expiries(outcome);
  recorded().summary.outcome = outcome;
  list_pending_threads();
  if (explaining()) finish_explanations();
  watch_contended_polls();
  check_twin_joins(outcome);
  if (channel->setup.plain) finish_process();
  leave_program();
}

}  // namespace

Run::Run() : control_({.stop_thread = stop_running_thread, .end_run = finish_run}) {}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the program reaches the parts through
// `part`.
void Run::execute() {
  rearm_trap();
  phase = Phase::running;
  enter_program(run_program);
}

bool Run::can_rewind() const { return !control_.needs_new_process && channel->greeting.traps_system_calls; }

}  // namespace heddle::rt::inline entry
