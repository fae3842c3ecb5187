#include "runtime/kernel/signal_queues.hpp"

#include <cerrno>
#include <tuple>

#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/child_process.hpp"
#include "runtime/kernel/child_threads.hpp"
#include "runtime/kernel/descriptor_steps.hpp"
#include "runtime/kernel/guard.hpp"
#include "runtime/kernel/machine.hpp"
#include "runtime/kernel/proxy.hpp"
#include "runtime/kernel/signal_handlers.hpp"
#include "runtime/kernel/signalfd.hpp"
#include "runtime/kernel/timers.hpp"
#include "runtime/memory/twin_groups.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

using layout::Pseudo;

/// As the kernel counts. These queue, where the others merge.
constexpr int first_real_time_signal = 32;
/// Linux gives these out before any other.
constexpr SignalSet fault_signals =
    bit_of(SIGSEGV) | bit_of(SIGBUS) | bit_of(SIGILL) | bit_of(SIGTRAP) | bit_of(SIGFPE) | bit_of(SIGSYS);

/// In place of a signal: the thread only has its mask read.
constexpr int no_signal = 0;
/// The names of expected signals come in a row for each thread, and then one for the process.
constexpr Word names_in_row = signal_count + 1;
constexpr Word row_of_process = max_threads;

SignalQueues& queues() { return part<SignalQueues>(); }
const Thread& main_thread() { return *part<Processes>().main_thread; }

Range names_between(Pseudo kind, Word first, Word last) {
  const Word start = layout::pseudo_object(kind, first).address;
  return {start, layout::pseudo_object(kind, last).end() - start};
}

Word row_of(const Thread* target) { return target != nullptr ? index(target->id) : row_of_process; }

Range name_of_expected(Word row, int signal) {
  return layout::pseudo_object(Pseudo::expected_signals, row * names_in_row + signal);
}

bool has_watched_name(Word first_row, Word last_row) {
  return is_watched_name(names_between(Pseudo::expected_signals, first_row * names_in_row,
                                       last_row * names_in_row + signal_count));
}

/// Once some run has made a signalfd, any step on signals can change what a descriptor does.
constexpr Range name_of_signalfds =
    layout::pseudo_object(Pseudo::expected_signals, (row_of_process + 1) * names_in_row);

/// Some run has left a handler in another way than by returning.
constexpr Range name_of_abandoned_handlers = {name_of_signalfds.address + sizeof(Word), 1};

bool has_signalfds() { return expects_signals() && is_watched_name(name_of_signalfds); }

/// These are by the thread's id, plus one. The first is no thread's, so that the address tells a step on all
/// threads from one on the main thread. The last is for timers.
Range pending_names(Word first, Word last) {
  return has_signalfds() ? all_descriptors : names_between(Pseudo::pending_signals, first, last);
}

Range footprint_of_all_threads() { return pending_names(0, max_threads); }

void require_watched(Range name) {
  if (semantics().fresh_reads) cut_run(calling_site(), GapKind::signal_between_threads);
  if (is_watched_name(name)) return;
  ask_to_watch(name);
  // The signal would never arrive, so what the run did next could be wrong.
  end_run(Outcome::redundant);
}

ClockId clock_in(std::optional<ClockId>& clock) {
  if (!clock) clock = new_clock();
  return *clock;
}

Effect effect_on(Range footprint, ProcessStep step) {
  return {.accesses = {bookkeeping(footprint, Mode::write)}, .is_progress = true, .expected = step.packed()};
}

bool is_for(const Signal& signal, const Thread& thread) {
  return signal.target == nullptr || signal.target == &thread;
}

bool blocks(const Thread& thread, int signal) { return (signals_of(thread).mask & bit_of(signal)) != 0; }

template <class Predicate>
Signal* first_in_order(const Thread& thread, SignalSet among, Predicate counts) {
  const auto rank = [](const Signal& signal) {
    return std::tuple(signal.target == nullptr, (bit_of(signal.number) & fault_signals) == 0, signal.number);
  };
  Signal* first = nullptr;
  for (Signal* each = queues().pending; each != nullptr; each = each->next) {
    if (!is_for(*each, thread) || (bit_of(each->number) & among) == 0 || !counts(*each)) continue;
    if (first == nullptr || rank(*each) < rank(*first)) first = each;
  }
  return first;
}

/// Linux keeps an ignored signal only while it is blocked, since the action may have changed by then.
bool is_dropped(const Signal& signal) {
  if (!is_ignored(signal.number)) return false;
  const Thread& judge = signal.target != nullptr ? *signal.target : main_thread();
  if (&judge != &current()) require_expected(&judge, no_signal);
  return !blocks(judge, signal.number);
}

/// Makes sure that each thread which could take the signal will look for it.
void announce(const Signal& signal) {
  const bool is_forwarded = signal.target == nullptr && signal.process != own_process_id();
  if (child_has_threads() && signal.target != &current() && !is_forwarded)
    cut_run(calling_site(), GapKind::not_followed, {"a signal between the threads of a child process"});
  const bool is_only_thread = alone() || is_child_process();
  const bool is_for_sender = signal.target == &current() || (signal.target == nullptr && is_only_thread);
  if (!is_for_sender) {
    require_expected(signal.target, signal.number);
  } else if (blocks(current(), signal.number)) {
    part<Interruptions>().are_expected = true;
    signals_of(current()).expected |= bit_of(signal.number);
    signals_of(current()).is_recipient = true;
    update_openness(current());
  }
}

bool merges(const Signal& signal, const Signal& earlier) {
  const bool queues_up = signal.number >= first_real_time_signal || signal.code == SI_TIMER;
  return !queues_up && earlier.number == signal.number && earlier.target == signal.target;
}

long send_to_thread(long id, int signal, int code, Value value) {
  if (id <= 0) return -EINVAL;
  const Thread* target = thread_with_id(id);
  if (target == nullptr) return -ESRCH;
  const long result = send_signal(*target, signal, code, value);
  return result == 0 && signals_of(*target).has_exited ? -ESRCH : result;
}

long send_to_child(Child& child, Signal signal) {
  signal.site = calling_site();
  Effect effect = effect_on(footprint_of_signals(*child.proxy), {ProcessAction::send, signal.number});
  effect.other = child.proxy->id;
  perform(signal.site, effect, [&](Operation& /*operation*/) {
    if (signal.number != 0 && child.state == Child::State::alive) forward_signal(child, signal);
  });
  return child.state == Child::State::reaped ? -ESRCH : 0;
}

Value value_in(const siginfo_t* details) {
  return load_argument({address_of(&details->si_value), sizeof(sigval)});
}

}  // namespace

bool any_signal_is_expected() {
  return channel->test.watched.size != 0 && has_watched_name(0, row_of_process + 1);
}

void learn_expected_signals(const Thread& thread, const Thread* proxy) {
  Signals::OfThread& state = signals_of(thread);
  state.expected = 0;
  state.is_recipient = false;
  for (const Word row : {row_of(proxy != nullptr ? proxy : &thread), row_of(proxy)}) {
    if (!has_watched_name(row, row)) continue;
    state.is_recipient = true;
    for (int signal = 1; signal <= signal_count; signal++)
      if (is_watched_name(name_of_expected(row, signal))) state.expected |= bit_of(signal);
  }
  update_openness(thread);
}

void require_expected(const Thread* target, int signal) {
  require_watched(name_of_expected(row_of(target), signal));
}

void require_signalfds() { require_watched(name_of_signalfds); }

bool were_handlers_abandoned() { return is_watched_name(name_of_abandoned_handlers); }

void watch_abandoned_handlers() {
  if (!part<Races>().has_overlaps) return;
  for (const Thread& thread : threads_of_run())
    if (part<Races>().threads[thread].overlaps.interrupted.end != 0) ask_to_watch(name_of_abandoned_handlers);
}

void expect_signals_of_process() {
  for (const Signal* each = queues().pending; each != nullptr; each = each->next)
    if (each->target == nullptr) require_expected(nullptr, each->number);
}

Range footprint_of_signals(const Thread& thread) {
  return pending_names(index(thread.id) + 1, index(thread.id) + 1);
}
Range footprint_of_all_signals() { return pending_names(0, max_threads + 1); }
Range footprint_of_timers() { return pending_names(max_threads + 1, max_threads + 1); }

Effect effect_on_all_signals(ProcessStep step) { return effect_on(footprint_of_all_signals(), step); }

Effect as_blocking(Effect effect, const Condition& condition) {
  // The search would take two threads' steps with one footprint for those on a semaphore, and trust its
  // count.
  Range footprint = footprint_of_all_signals();
  footprint.size += index(current().id);
  effect.kind = EventKind::take;
  effect.accesses = {bookkeeping(footprint, Mode::write)};
  effect.enabled_when = condition;
  // Nor may the thread's own earlier step seem to have left that semaphore empty.
  effect.before = 1;
  effect.after = 1;
  return effect;
}

ClockId clock_of_process() { return clock_in(queues().clock); }

void read_pending_signals(abi::Site site) {
  perform(site, {.accesses = {bookkeeping(footprint_of_signals(current()), Mode::read)}},
          [](Operation& operation) { operation.event().flags |= Event::check; });
}

Signal* next_signal(const Thread& thread, SignalSet among) {
  return first_in_order(thread, among, [](const Signal& /*signal*/) { return true; });
}

bool has_signal(const Thread& thread) {
  return next_signal(thread, signals_of(thread).accepted()) != nullptr;
}

SignalSet pending_signals(const Thread& thread) {
  SignalSet pending = 0;
  for (const Signal* each = queues().pending; each != nullptr; each = each->next)
    if (is_for(*each, thread)) pending |= bit_of(each->number);
  return pending;
}

std::optional<Signal> take_signal(abi::Site site, SignalSet among) {
  const Signal& found = *next_signal(current(), among);
  const bool is_shared = found.is_shared;
  const ProcessStep step = {ProcessAction::receive};
  Effect effect = is_shared ? effect_on_all_signals(step) : effect_on(footprint_of_signals(current()), step);
  effect.acquires = {clock_of_senders(found)};
  std::optional<Signal> taken;
  perform(site, effect, [&](Operation& operation) {
    Signal* signal =
        first_in_order(current(), among, [&](const Signal& each) { return each.is_shared == is_shared; });
    if (signal == nullptr) {
      operation.event().flags |= Event::check;
      return;
    }
    taken = remove_signal(*signal);
    operation.event().expected = ProcessStep{ProcessAction::receive, taken->number}.packed();
  });
  return taken;
}

Signal* queue_signal(const Signal& signal) {
  if (is_dropped(signal)) return nullptr;
  announce(signal);
  Signal** link = &queues().pending;
  for (; *link != nullptr; link = &(*link)->next)
    if (merges(signal, **link)) return *link;
  *link = &run_arena().copy(signal);
  notify_signalfds(signal.number);
  return *link;
}

ClockId clock_of_senders(const Signal& signal) {
  return signal.is_shared ? clock_of_process() : clock_in(signals_of(*signal.target).clock);
}

Signal remove_signal(Signal& signal) {
  Signal** link = &queues().pending;
  while (*link != &signal) link = &(*link)->next;
  *link = signal.next;
  if (signal.timer != nullptr) signal.overruns = restart_timer(*signal.timer);
  return signal;
}

void discard_pending(int signal) {
  for (Signal* each = queues().pending; each != nullptr; each = each->next)
    if (each->number == signal) remove_signal(*each);
}

void send_signal(Signal signal) {
  reveal_identity(current());
  signal.sender = &current();
  if (signal.site == nullptr) signal.site = calling_site();
  if (signal.process == 0) signal.process = own_process_id();
  // Any thread may get a signal to the process, but Linux never passes over a main thread that is running.
  const bool is_taken_at_once = &current() == &main_thread() && !blocks(current(), signal.number);
  if (signal.target == nullptr && is_taken_at_once) signal.target = &current();
  signal.is_shared = signal.target == nullptr;

  Effect effect =
      effect_on(signal.is_shared ? footprint_of_all_threads() : footprint_of_signals(*signal.target),
                {ProcessAction::send, signal.number});
  effect.releases = {clock_of_senders(signal)};
  if (!signal.is_shared) effect.other = signal.target->id;
  perform(signal.site, effect, [&](Operation& /*operation*/) { queue_signal(signal); });
  forbid_checkpoints();
  if (signal.target == &current()) deliver_signals(signal.site);
  // POSIX has the sender take it before the call returns, if no other thread can.
  if (signal.target == nullptr && is_open_to_signals()) restarts_after_signal(signal.site, Restart::never);
}

long send_signal(const Thread& target, int signal, int code, Value value) {
  if (signal != 0 && !is_signal(signal)) return -EINVAL;
  reveal_identity(target);
  if (signal != 0) {
    send_signal({.number = signal, .target = &target, .code = code, .value = value});
  } else if (&target != &current()) {
    // The caller wants to know whether the thread still exists.
    require_expected(&target, no_signal);
    perform(calling_site(), effect_on(footprint_of_signals(target), {ProcessAction::send}));
  }
  return 0;
}

long send_to_process(long process, Signal signal) {
  if (signal.number != 0 && !is_signal(signal.number)) return -EINVAL;
  if (signal.process == 0) signal.process = own_process_id();
  if (process == own_process_id()) {
    if (signal.number != 0) send_signal(signal);
    return 0;
  }
  if (is_child_process()) return send_through_parent(process, signal);
  Child* child = child_with_id(process);
  if (child != nullptr) return send_to_child(*child, signal);
  return unknown_call({SYS_kill, {static_cast<Word>(process), static_cast<Word>(signal.number)}});
}

const Thread* thread_with_id(long id) {
  if (id == own_thread_id()) return &current();
  if (is_child_process() && id == own_process_id()) return part<Processes>().main_thread;
  const bool may_exist = id >= process_id && id - process_id < max_threads;
  const Thread* thread = may_exist ? thread_named(static_cast<ThreadId>(id - process_id)) : nullptr;
  return thread != nullptr && !thread->is_helper() && !is_left_behind(*thread) ? thread : nullptr;
}

long signal_process(const SystemCall& call) {
  return send_to_process(call.integer(0), {.number = call.integer(1)});
}

long signal_thread(const SystemCall& call) {
  if (call.number == SYS_tkill) return send_to_thread(call.integer(0), call.integer(1), SI_TKILL, {});
  if (call.integer(0) != own_process_id()) return unknown_call(call);
  return send_to_thread(call.integer(1), call.integer(2), SI_TKILL, {});
}

long queue_for_process(const SystemCall& call) {
  const auto* details = pointer_to<const siginfo_t>(call[2]);
  const int code = field_at(&details->si_code);
  return send_to_process(call.integer(0),
                         {.number = call.integer(1), .code = code, .value = value_in(details)});
}

long queue_for_thread(const SystemCall& call) {
  if (call.integer(0) != own_process_id()) return unknown_call(call);
  const auto* details = pointer_to<const siginfo_t>(call[3]);
  return send_to_thread(call.integer(1), call.integer(2), field_at(&details->si_code), value_in(details));
}

}  // namespace heddle::rt::inline kernel
