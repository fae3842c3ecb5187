#include "runtime/kernel/proxy.hpp"

#include <sys/wait.h>

#include <cerrno>

#include "runtime/base/coverage.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/shared_descriptions.hpp"
#include "runtime/schedule/fault_choice.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

Processes& processes() { return part<Processes>(); }

bool has_died(const Child& child) {
  siginfo_t details = {};
  system_call(SYS_waitid, P_PID, child.real_id, &details, WEXITED | WNOHANG | WNOWAIT | __WALL, nullptr);
  return details.si_pid != 0;
}

void await_turn(const Child& child) {
  constexpr timespec between_checks = {.tv_nsec = 100 * millisecond};
  Link& link = *child.link;
  while (link.turn.load() == Link::Turn::child) {
    const long result = system_call(SYS_futex, &link.turn, FUTEX_WAIT, Link::Turn::child, &between_checks);
    if (result == -ETIMEDOUT && has_died(child)) cut_run(link.site, GapKind::process_destroyed);
  }
}

void command(const Child& child, Command what) {
  Link& link = *child.link;
  link.command = what;
  link.last_expiry = part<Expiries>().last;
  link.expired_at = part<Expiries>().now;
  link.pass_to(Link::Turn::child);
  await_turn(child);
}

/// The child has written to the trace under the name of the thread that it is a copy of.
class Adoption {
 public:
  void finish() const {
    for (Event& event : std::span(recorded().events.begin() + events_, recorded().events.end())) {
      event.thread = current().id;
      event.ordinal = current().event_count;
      current().event_count++;
    }
    for (Failure& failure : std::span(recorded().failures.begin() + failures_, recorded().failures.end()))
      failure.thread = current().id;
    for (const SiteId block : recorded().covered.view().subspan(covered_)) note_covered(block);
  }

  /// A test of a framework may expect its child to die.
  void discount_failures() const {
    if (recorded().summary.test == TestProgress::not_started || recorded().failures.size == failures_) return;
    const abi::Site site = site_switch(recorded().failures[failures_].site);
    recorded().failures.size = failures_;
    cut_run(site, GapKind::not_followed, {"a failure in a child process, which the test may expect,"});
  }

 private:
  std::uint32_t events_ = recorded().events.size;
  std::uint32_t failures_ = recorded().failures.size;
  std::uint32_t covered_ = recorded().covered.size;
};

void check_watchdog(const Link& link) { processes().has_overdue_watchdog |= link.watchdog <= current_time(); }

void let_run(const Child& child) {
  Link& link = *child.link;
  link.event = scheduled(current()).last_step;
  link.time = current_time();
  link.steps_left = part<Recorder>().steps_left;
  link.spurious_used = part<Scheduler>().spurious_used;
  link.faults_used = part<FaultBudget>().used;
  const Adoption adoption;
  command(child, Command::go_on);
  adoption.finish();
  adoption.discount_failures();
  wait_until(link.time);
  check_watchdog(link);
  part<Recorder>().steps_left = link.steps_left;
  part<Scheduler>().spurious_used = link.spurious_used;
  part<FaultBudget>().used = link.faults_used;
}

/// Another thread may have used it up since the child asked.
bool has_budget_for(const Event& choice) {
  if (choice.has(Event::fault)) return part<FaultBudget>().used < semantics().faults;
  return part<Scheduler>().spurious_used < semantics().spurious;
}

Readiness poll_child(const Condition& condition, Event& pending) {
  const Child& child = *static_cast<const Child*>(condition.subject);
  if (running() && child.link->last_expiry != part<Expiries>().last) command(child, Command::refresh);
  pending = child.link->step;
  pending.thread = child.proxy->id;
  if (pending.kind == EventKind::choose && !has_budget_for(pending)) pending.alternatives = 1;
  return child.link->readiness;
}

void take_step_for(const Child& child) {
  static constexpr ThreadId no_holder = ThreadId::none;
  const Link& link = *child.link;
  Scheduled& self = scheduled(current());
  self.next = link.step;
  self.condition = {poll_child, &child, link.deadline, &no_holder};
  self.has_yielded = link.has_yielded;
  self.is_spinning = link.is_spinning;
  if (semantics().reads_from) note_step_off_cells(link.site, self.next);
  take_step(link.site);
  self.is_spinning = false;
}

void end_life(Child& child) {
  const abi::Site site = child.link->site;
  child.status = child.link->status;
  const Use descriptors = {{Space::kernel_object, all_descriptors}, Mode::write};
  perform(site, {.accesses = {descriptors}}, [&](Operation& operation) {
    operation.event().flags |= Event::check;
    end_real_process(child);
  });

  Effect effect = effect_on_all_signals({ProcessAction::exit});
  effect.releases = {clock_of_process()};
  perform(site, effect, [&](Operation& /*operation*/) {
    child.state = Child::State::zombie;
    processes().changes++;
    const SignalAction action = action_for(SIGCHLD);
    const bool is_unwanted = action.handler == SignalAction::ignoring;
    if (is_unwanted || (action.flags & SA_NOCLDWAIT) != 0) reap(child);
    if (!is_unwanted) queue_signal(notice_of_end(child));
  });
}

void send_for(const Child& child) {
  Link& link = *child.link;
  const abi::Frame frame = {nullptr, link.site};
  __heddle_calls.frame = &frame;
  link.result = send_to_process(link.target, link.signal);
  __heddle_calls.frame = nullptr;
}

/// Comes before the scheduler's next choice, when the running thread has done all the work of its last step.
void share_last_step() {
  for (const Child* child = processes().children; child != nullptr; child = child->next)
    if (child->link != nullptr) check_watchdog(*child->link);
  const EventId last = scheduled(current()).last_step;
  if (last == EventId::none || last == processes().last_shared) return;
  processes().last_shared = last;
  const Event& step = recorded().events[index(last)];
  if (!is_between_processes(step)) return;
  if (step.stored != NodeId::none) refuse_input_between_processes();
  refuse_inputs_in_descriptors();
  if (current().is_helper())
    notice_changes_by_others();
  else
    skip_own_changes();
  for (const Child* child = processes().children; child != nullptr; child = child->next) {
    if (child->link == nullptr || child->proxy == &current()) continue;
    const Link& link = *child->link;
    const bool waits = link.request == ChildRequest::pause || link.readiness != Readiness::ready;
    if (!waits) continue;
    child->link->event = last;
    command(*child, Command::notice_change);
  }
}

/// What a thread tells a child, the child can pass on to another thread. A child's view of descriptors is its
/// own, so all such steps are taken to do that. This hides no race, since the search tries them in each
/// order.
Event& take_step_beside_children(abi::Site site) {
  Event& step = take_own_step(site);
  if (step.access == Access::none || !is_between_processes(step)) return step;
  const bool is_proxy = current().is_helper();
  acquire_from(processes().children_clock);
  if (is_proxy) acquire_from(processes().threads_clock);
  release_into(is_proxy ? processes().children_clock : processes().threads_clock);
  return step;
}

bool is_outdated(const Thread& thread) {
  const auto* child = static_cast<const Child*>(thread.helper_argument);
  return thread.helper_body == stand_in_for && child->link != nullptr && child->link->is_outdated;
}

}  // namespace

void stand_in_for(void* argument) {
  Child& child = *static_cast<Child*>(argument);
  const Link& link = *child.link;
  for (;;) {
    let_run(child);
    switch (link.request) {
      case ChildRequest::step: take_step_for(child); break;
      case ChildRequest::send_signal: send_for(child); break;
      case ChildRequest::pause:
        scheduled(current()).site = link.site;
        pause_running_thread();
        break;
      case ChildRequest::stop: stop_thread(link.stop);
      case ChildRequest::end_run: end_run(link.outcome);
      case ChildRequest::exit: end_life(child); return;
    }
  }
}

void begin_sharing_steps() {
  static constexpr ProcessHooks in_parent = {
      .take_step = take_step_beside_children, .before_choice = share_last_step, .is_outdated = is_outdated};
  part<Scheduler>().processes = &in_parent;
  processes().threads_clock = new_clock();
  processes().children_clock = new_clock();
}

void forward_signal(Child& child, const Signal& signal) {
  require_expected(child.proxy, signal.number);
  if (child.link == nullptr) return;
  if (signal.value.shadow != 0) refuse_input_between_processes();
  child.link->forwarded = signal;
  child.link->event = scheduled(current()).last_step;
  command(child, Command::take_signal);
  // The child may have refused the signal.
  if (child.link->request == ChildRequest::end_run) end_run(child.link->outcome);
}

}  // namespace heddle::rt::inline kernel
