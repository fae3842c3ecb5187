#include "runtime/schedule/helpers.hpp"

#include "runtime/schedule/context.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {
namespace {

[[noreturn]] void run_helper() {
  record_chosen_step();
  current().helper_body(current().helper_argument);
  retire(current());
  leave_for_good();
}

}  // namespace

Thread& start_helper(void (*body)(void*), void* argument, Effect effect) {
  effect.kind = EventKind::create;
  effect.is_progress = true;
  effect.other = next_child_id();
  perform(calling_site(), effect, [&](Operation& operation) {
    if (effect.accesses.empty()) operation.event().flags |= Event::check;
  });
  Thread& helper = add_child();
  helper.helper_body = body;
  helper.helper_argument = argument;
  start_clock(helper);
  prepare_context(helper, run_helper);
  schedule_start(helper, calling_site());
  scheduled(helper).next.flags |= Event::check;
  release_into(id_of(clocks_of(helper).own));
  return helper;
}

unsigned count_live_peers() {
  return std::ranges::count_if(
      live_threads(), [](const Thread* thread) { return thread != &current() && !thread->is_helper(); });
}

}  // namespace heddle::rt::inline schedule
