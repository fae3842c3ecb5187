#include "runtime/core/run.hpp"

#include "runtime/base/containers.hpp"
#include "runtime/core/coverage.hpp"
#include "runtime/core/program.hpp"
#include "runtime/core/recorder.hpp"
#include "runtime/core/server.hpp"
#include "runtime/core/targets.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/tags.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/symbolic/input_graph.hpp"
#include "runtime/symbolic/inputs.hpp"
#include "runtime/sync/section.hpp"
#include "runtime/sync/sync_point.hpp"
#include "runtime/system/signals.hpp"
#include "runtime/system/streams.hpp"
#include "runtime/threads/context.hpp"
#include "runtime/threads/ending.hpp"
#include "runtime/threads/keys.hpp"
#include "runtime/threads/scheduler.hpp"

namespace heddle::rt {
namespace {

constinit bool spoiled = false;

}  // namespace

void run_test() {
  settings = settings_of_test();
  begin_trace();
  revoke_tags();
  reset_lines();
  run_arena.clear();
  reset_objects();
  reset_races();
  reset_expressions();
  reset_decisions();
  reset_inputs();
  reset_input_graphs();
  reset_sync_points();
  reset_sections();
  reset_keys();
  reset_signals();
  reset_streams();
  reset_threads();
  begin_coverage();
  reset_targets();
  reset_scheduler();

  mode = Mode::running;
  enter_program(run_program);
}

void end_run(Outcome outcome) {
  mode = Mode::starting;
  recorded().summary.outcome = outcome;
  list_pending_threads();
  watch_contended_polls();
  if (channel->setup.plain) finish_process();
  leave_program();
}

void spoil_process() { spoiled = true; }
bool process_is_spoiled() { return spoiled; }

}  // namespace heddle::rt
