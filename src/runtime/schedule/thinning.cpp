#include "runtime/schedule/thinning.hpp"

#include "runtime/base/recorder.hpp"
#include "runtime/schedule/cancellation.hpp"
#include "runtime/schedule/interruptions.hpp"
#include "runtime/schedule/policies/policy.hpp"
#include "runtime/schedule/scheduler.hpp"
#include "runtime/schedule/sections.hpp"

namespace heddle::rt::inline schedule {
namespace {

/// The mean distance between recorded steps doubles after so many events.
constexpr std::uint32_t events_per_doubling = 2048;
constexpr std::uint32_t max_doublings = 14;
/// So many skipped steps count as one toward `Limits::max_steps`, by which sleepers lose patience.
constexpr std::uint32_t skipped_per_step = 512;

/// Signals, child processes and cancellation refer to the events of steps.
bool needs_all_events() {
  return expects_signals() || part<Scheduler>().processes != nullptr || part<Cancellations>().has_request;
}

/// A report needs the life of each thread, and a choice needs its move.
bool needs_event(const Event& step) {
  constexpr Word first_request = layout::pseudo_object(layout::Pseudo::cancellation).address;
  constexpr Word end_of_requests = layout::pseudo_object(layout::Pseudo::cancellation, max_threads).address;
  switch (step.intent) {
    case EventKind::start:
    case EventKind::create:
    case EventKind::join:
    case EventKind::section: return true;
    case EventKind::choose: return step.alternatives > 1;
    default:
      return step.access == Access::everything ||
             (step.access == Access::write &&
              layout::holds({first_request, end_of_requests - first_request}, step.footprint.address));
  }
}

}  // namespace

void plan_skips() {
  const std::uint32_t events = recorded().events.size;
  const std::uint32_t doublings = std::min(events / events_per_doubling, max_doublings);
  // A fixed distance could meet a loop at the same step each time.
  part<Thinning>().steps_to_skip = doublings == 0 ? 0 : mix(mix(events)) % (2U << doublings);
}

Thread* choose_for_skipped_step() {
  if (needs_all_events() || current().status != Status::active) return nullptr;
  Thread* next = &current();
  if (scheduled(*next).has_yielded || readiness(*next) != Readiness::ready) {
    next = choose_continue().thread;
    if (next == nullptr || readiness(*next) != Readiness::ready) return nullptr;
  }
  if (needs_event(scheduled(*next).next)) return nullptr;
  part<Thinning>().skips_chosen_step = true;
  return next;
}

void count_skipped_step(abi::Site site) {
  Thinning& state = part<Thinning>();
  state.skips_chosen_step = false;
  state.steps_to_skip--;
  count_step_in_a_row(current().id);
  std::uint32_t& count = recorded().summary.unrecorded_steps;
  const std::uint32_t limit = settings().limits.max_unrecorded_steps;
  if (count >= limit) cut_run(site, GapKind::step_limit, {.number = limit});
  count++;
  // Threads that outlive `main` get no more steps than in any other run.
  if (count % skipped_per_step == 0 || part<Recorder>().is_limited_by_exit) spend_step(site);
}

}  // namespace heddle::rt::inline schedule
