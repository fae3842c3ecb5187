// What the program has said about its signals: their actions, and each thread's mask. The real signals are
// the runtime's (faults.hpp).
//
// signal_queues.hpp has the signals that are pending, signal_handlers.hpp their delivery, and
// schedule/interruptions.hpp the points at which that happens.
#pragma once

#include <csignal>
#include <optional>

#include "runtime/base/threads.hpp"
#include "trace/effect.hpp"

namespace heddle::rt::inline kernel {

inline constexpr int signal_count = 64;

/// A set of signals, as the kernel has it.
using SignalSet = Word;

inline constexpr SignalSet all_signals = ~SignalSet{0};
constexpr SignalSet bit_of(int signal) { return SignalSet{1} << (signal - 1); }
constexpr bool is_signal(int number) { return number >= 1 && number <= signal_count; }
inline constexpr SignalSet unstoppable_signals = bit_of(SIGKILL) | bit_of(SIGSTOP);

/// As the kernel has it.
struct SignalAction {
  static constexpr Word by_default = 0;
  static constexpr Word ignoring = 1;

  Word handler = by_default;
  Word flags = 0;
  Word restorer = 0;
  SignalSet mask = 0;
};

struct Signals : RunPart<Signals> {
  /// Lets the scheduler deliver them.
  Signals();

  struct OfThread {
    SignalSet mask = 0;
    /// The mask to go back to after a call, such as `sigsuspend`, that waits with another.
    std::optional<SignalSet> usual_mask;
    /// Those that it waits for in `sigwait` or its like.
    SignalSet awaited = 0;
    /// All that it has ever waited for, or asked about.
    SignalSet has_awaited = 0;
    /// Those that can be pending for it.
    SignalSet expected = 0;
    /// Some signal is expected, or a sender has to know its mask.
    bool is_recipient = false;
    bool has_exited = false;
    /// Only kept to be read back.
    stack_t stack = {nullptr, SS_DISABLE, 0};
    /// What the senders to this very thread had done.
    std::optional<ClockId> clock;

    [[nodiscard]] SignalSet accepted() const { return ~mask | awaited; }
  };

  /// Where they differ from those that the program had before the first run.
  RunMap<SignalAction> changed_actions;
  PerThread<OfThread> threads;
};

inline Signals::OfThread& signals_of(const Thread& thread) { return part<Signals>().threads[thread]; }

/// Before the runtime installs its own handlers.
void save_initial_actions();

SignalAction action_for(int signal);
/// Whether the program has a function of its own for the signal.
bool has_handler(int signal);
/// Whether its action is to do nothing, by the program's wish or by default.
bool is_ignored(int signal);
/// For `SA_RESETHAND`.
void reset_action(int signal);

/// The running thread has just created the child, which starts with that mask.
void inherit_signals(const Thread& child, SignalSet mask);

/// After a change to what the thread blocks, awaits or expects.
void update_openness(const Thread& thread);
/// Changes the running thread's mask in a step that senders can notice, if there are any. It delivers
/// nothing.
void change_mask(SignalSet mask);

/// The mask for the rest of a system call such as `sigsuspend` or `ppoll`, unless its address is null.
void wait_with_mask(Word mask_address);

// System calls.
long set_signal_action(const SystemCall& call);
long set_signal_mask(const SystemCall& call);
long set_signal_stack(const SystemCall& call);

}  // namespace heddle::rt::inline kernel
