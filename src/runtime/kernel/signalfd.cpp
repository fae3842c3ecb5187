#include "runtime/kernel/signalfd.hpp"

#include <sys/signalfd.h>

#include <utility>

#include "runtime/kernel/arguments.hpp"
#include "runtime/kernel/descriptor_call.hpp"
#include "runtime/kernel/descriptors.hpp"
#include "runtime/kernel/signal_queues.hpp"
#include "runtime/kernel/timers.hpp"
#include "runtime/memory/shadows.hpp"
#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline kernel {
namespace {

signalfd_siginfo record_of(const Signal& signal) {
  signalfd_siginfo record = {.ssi_signo = static_cast<std::uint32_t>(signal.number), .ssi_code = signal.code};
  if (signal.code == SI_TIMER) {
    record.ssi_tid = signal.timer_id;
    record.ssi_overrun = signal.overruns;
  } else if (signal.code != SI_KERNEL) {
    record.ssi_pid = signal.process;
    record.ssi_uid = system_call(SYS_getuid);
  }
  if (signal.value.shadow != 0)
    add_gap(calling_site(), GapKind::input_concretised, {"a read from a signalfd"});
  const bool is_from_child = signal.number == SIGCHLD && signal.code > 0;
  if (is_from_child) {
    record.ssi_status = static_cast<int>(signal.value.word());
  } else {
    record.ssi_int = static_cast<int>(signal.value.word());
    record.ssi_ptr = signal.value.word();
  }
  return record;
}

}  // namespace

/// As in Linux, what it has depends on the thread that asks.
class Signalfd final : public Description {
 public:
  Signalfd() : Description(DescriptorKind::signalfd) {}

  [[nodiscard]] PollEvents readiness() const override {
    return next_signal(current(), mask) != nullptr ? POLLIN : 0;
  }

  void acquire_causes() const override {
    acquire();
    if (const Signal* signal = next_signal(current(), mask)) acquire_from(clock_of_senders(*signal));
  }

  void look() override {
    // A signal that it takes is gone for all other signalfds too.
    note_use_of_files();
    touch();
  }

  long receive(Message& message) override {
    if (message.size() < sizeof(signalfd_siginfo)) return -EINVAL;
    MessageQueue records(MessageQueue::Holder::queue);
    while (records.size() + sizeof(signalfd_siginfo) <= message.size()) {
      Signal* signal = next_signal(current(), mask);
      if (signal == nullptr) break;
      acquire_from(clock_of_senders(*signal));
      signalfd_siginfo record = record_of(remove_signal(*signal));
      iovec bytes = {&record, sizeof record};
      records.push({.parts = {&bytes, 1}}, sizeof record);
    }
    const Word size = records.size();
    records.pop_bytes(message, size);
    return size != 0 ? static_cast<long>(size) : -EAGAIN;
  }

  SignalSet mask = 0;
  Signalfd* next = std::exchange(part<SignalQueues>().signalfds, this);
};

long make_signalfd(const SystemCall& call) {
  require_signalfds();
  const SignalSet mask = argument_at<SignalSet>(call[1]) & ~unstoppable_signals;
  const int flags = call.number == SYS_signalfd4 ? call.integer(3) : 0;
  await_timers(mask);
  change_descriptors(call.integer(0) < 0 ? DescriptorAction::make : DescriptorAction::set_up,
                     call.integer(0));
  // The real one takes no signal.
  constexpr SignalSet none = 0;
  const long descriptor = system_call(SYS_signalfd4, call.integer(0), &none, call[2], flags);
  if (descriptor < 0) return descriptor;
  if (call.integer(0) < 0) install(descriptor, make_description<Signalfd>(), flags);
  auto* signals = static_cast<Signalfd*>(find_description(static_cast<int>(descriptor)));
  if (signals == nullptr)
    cut_run(calling_site(), GapKind::not_followed, {"a signalfd that the run has not made"});
  signals->mask = mask;
  signals->notify(readable);
  return descriptor;
}

void notify_signalfds(int signal) {
  for (Signalfd* each = part<SignalQueues>().signalfds; each != nullptr; each = each->next)
    if ((each->mask & bit_of(signal)) != 0) each->notify(readable);
}

}  // namespace heddle::rt::inline kernel
