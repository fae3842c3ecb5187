#include "runtime/kernel/signal_handlers.hpp"

#include <ucontext.h>

#include <cerrno>
#include <cfenv>
#include <cstring>
#include <utility>

#include "runtime/base/failures.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/child_process.hpp"
#include "runtime/kernel/timers.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

Signals::OfThread& own() { return signals_of(current()); }
std::uint32_t current_tick() { return current_clock()[current().rank]; }

/// Keeps what the interrupted code has in the runtime and in the processor, as the kernel keeps its
/// registers.
class Interruption {
 public:
  explicit Interruption(abi::Site site) : frame_{__heddle_calls.frame, site} {
    // Between two calls, a function has no frame in the list.
    if (site != calling_site()) __heddle_calls.frame = &frame_;
    __heddle_calls.callee = nullptr;
    std::fegetenv(&float_environment_);
    std::fesetenv(FE_DFL_ENV);
  }

  ~Interruption() {
    __heddle_calls = calls_;
    set_caller(caller_);
    in_library() = in_library_;
    // Other threads may have run, so the system calls of an interrupted library call need steps of their own.
    scheduled(current()).is_in_file_call = false;
    interruptions_of(current()).is_deferred = is_deferred_;
    std::fesetenv(&float_environment_);
  }

  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

 private:
  abi::Frame frame_;
  abi::Calls calls_ = __heddle_calls;
  Caller caller_ = set_caller({});
  bool in_library_ = in_library();
  bool is_deferred_ = std::exchange(interruptions_of(current()).is_deferred, false);
  std::fenv_t float_environment_ = {};
};

void act_by_default(const Signal& signal) {
  const int number = signal.number;
  if (number == SIGSTOP || number == SIGTSTP || number == SIGTTIN || number == SIGTTOU)
    cut_run(signal.site, GapKind::not_followed, {"a signal that stops the process"});
  if (is_child_process()) end_by_signal(number);
  if (number == SIGABRT) abort_program();
  fail_on_signal(signal.site, number);
}

/// Without the shadow of the signal's value. A child's status lies where that value does.
siginfo_t details_of(const Signal& signal) {
  siginfo_t details = {};
  details.si_signo = signal.number;
  details.si_code = signal.code;
  if (signal.code == SI_KERNEL || signal.number == 0) return details;
  details.si_value.sival_ptr = pointer_to(signal.value.word());
  if (signal.code == SI_TIMER) {
    details.si_timerid = signal.timer_id;
    details.si_overrun = signal.overruns;
  } else {
    details.si_pid = static_cast<pid_t>(signal.process);
    details.si_uid = static_cast<uid_t>(system_call(SYS_getuid));
  }
  return details;
}

/// What a handler is told of the code that it interrupts. Of the registers, only these two mean anything.
void describe_interrupted(ucontext_t& context, SignalSet mask) {
  context.uc_stack = own().stack;
  context.uc_mcontext.gregs[REG_RIP] = static_cast<greg_t>(address_of(__builtin_return_address(0)));
  context.uc_mcontext.gregs[REG_RSP] = static_cast<greg_t>(address_of(&context));
  context.uc_mcontext.fpregs = &context.__fpregs_mem;
  std::memcpy(&context.uc_sigmask, &mask, sizeof mask);
}

/// Returns the mask that the handler leaves for the interrupted code, which had `mask`.
SignalSet call_handler(abi::Site site, const Signal& signal, Word handler, SignalSet mask) {
  siginfo_t details = details_of(signal);
  const Range value = {address_of(&details.si_value), sizeof(sigval)};
  if (signal.value.shadow != 0) write_value(site, value, signal.value);
  ucontext_t context = {};
  describe_interrupted(context, mask);
  const mcontext_t before = context.uc_mcontext;
  {
    const Interruption interruption(site);
    reinterpret_cast<void (*)(int, siginfo_t*, void*)>(handler)(signal.number, &details, &context);
  }
  if (signal.value.shadow != 0) clear_shadows(value);
  if (!std::ranges::equal(before.gregs, context.uc_mcontext.gregs))
    cut_run(site, GapKind::not_followed, {"a signal handler that changes registers"});
  std::memcpy(&mask, &context.uc_sigmask, sizeof mask);
  return mask;
}

void reset_in_step(abi::Site site, int signal) {
  const DeferredSignals deferred(DeferredSignals::at_once);
  perform(site, effect_on_all_signals({ProcessAction::change_action, signal}), [&](Operation& /*operation*/) {
    reset_action(signal);
    update_timers();
  });
}

/// Right after the step that took the signal.
Handling handle(abi::Site site, const Signal& signal) {
  const SignalAction action = action_for(signal.number);
  const SignalSet mask = std::exchange(own().usual_mask, std::nullopt).value_or(own().mask);
  own().mask |= action.mask;
  if ((action.flags & SA_NODEFER) == 0) own().mask |= bit_of(signal.number);
  update_openness(current());
  if ((action.flags & SA_RESETHAND) != 0) reset_in_step(site, signal.number);
  // Linux sets up the frames of all the signals that it can before any handler runs, so the last goes first.
  deliver_signals(site);
  change_mask(call_handler(site, signal, action.handler, mask));
  return (action.flags & SA_RESTART) != 0 ? Handling::restarts : Handling::interrupts;
}

/// For a signal that could have come anywhere in the thread's private work. Memory in which that work meets
/// the handler comes to be watched, so that the search can put the handler between any two of its accesses.
Handling handle_asynchronously(abi::Site site, const Signal& signal, std::uint32_t first_tick) {
  const Races::Overlaps outer = overlaps_of_handlers();
  begin_epoch();
  set_overlaps_of_handlers({.interrupted = {interruptions_of(current()).earlier_work_began, current_tick()}});
  const Handling handling = handle(site, signal);
  begin_epoch();
  set_overlaps_of_handlers({.interrupted = outer.interrupted, .handlers = {first_tick, current_tick()}});
  return handling;
}

/// For a signal that the thread has not sent itself.
Handling handle_from_other(abi::Site site, const Signal& signal, std::uint32_t first_tick) {
  add_assumption(AssumptionKind::handler_interrupts_source);
  if (signal.sender != nullptr && !signal.sender->is_helper())
    add_assumption(AssumptionKind::signal_is_prompt);
  Reentry& reentry = interruptions_of(current()).reentry;
  const Reentry::Interrupted outer =
      reentry.begin_handler(clock_named(clock_of_senders(signal))[current().rank]);
  const Handling handling = alone() ? handle(site, signal) : handle_asynchronously(site, signal, first_tick);
  reentry.end_handler(outer);
  return handling;
}

/// No other handler runs between the look that found the signal and the step that takes it.
std::optional<Signal> take_unblocked(abi::Site site) {
  const DeferredSignals deferred(DeferredSignals::at_once);
  return take_signal(site, ~own().mask);
}

}  // namespace

Handling deliver_signals(abi::Site site) {
  const std::uint32_t first_tick = current_tick() + 1;
  Handling first = Handling::no_handler;
  own().awaited = 0;
  while (next_signal(current(), ~own().mask) != nullptr) {
    const std::optional<Signal> signal = take_unblocked(site);
    if (signal && has_handler(signal->number)) {
      const bool is_own = signal->sender == &current();
      const Handling handling = is_own ? handle(site, *signal) : handle_from_other(site, *signal, first_tick);
      if (first == Handling::no_handler) first = handling;
    } else if (signal && !is_ignored(signal->number)) {
      act_by_default(*signal);
    }
    if (own().is_recipient) look_again(site);
  }
  if (expects_signals()) interruptions_of(current()).has_delivered = true;
  return first;
}

void store_details(Word address, const Signal& signal) {
  give_result(address, details_of(signal));
  if (signal.value.shadow != 0)
    store_argument({address + offsetof(siginfo_t, si_value), sizeof(sigval)}, signal.value);
}

bool finish_system_call(long& result) {
  const abi::Site site = calling_site();
  // With a mask of its own, a call that finds nothing ready still lets the signals in.
  if (own().usual_mask && result == 0 && is_open_to_signals()) {
    look_again(site);
    if (has_signal(current())) result = -error_for(Restart::never);
  }
  bool is_finished = true;
  for (const Restart restart : {Restart::never, Restart::if_asked}) {
    if (result != -error_for(restart)) continue;
    is_finished = !restarts_after_signal(site, restart);
    result = -EINTR;
    scheduled(current()).is_in_file_call = false;
  }
  if (const std::optional<SignalSet> usual = std::exchange(own().usual_mask, std::nullopt)) {
    change_mask(*usual);
    if (is_open_to_signals()) restarts_after_signal(site, Restart::never);
  }
  return is_finished;
}

void fail_on_signal(abi::Site site, int signal) {
  const char* name = sigabbrev_np(signal);
  fail(FindingKind::crash, site, "the program is killed by SIG%s", name != nullptr ? name : "RT");
}

}  // namespace heddle::rt::inline kernel
