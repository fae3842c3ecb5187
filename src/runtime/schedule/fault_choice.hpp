// Whether an operation has a fault is a choice at a step, so every strategy searches faults.
//
// Such steps conflict with nothing, though they share one budget. That loses no execution: no search reverses
// a race by dropping a fault, so the runs that lead to an execution have none but its faults, and the budget
// is never in their way.
#pragma once

#include <initializer_list>

#include "runtime/base/threads.hpp"

namespace heddle::rt::inline schedule {

struct FaultBudget : RunPart<FaultBudget> {
  struct Armed {
    Fault fault = Fault::none;
    EventId choice = EventId::none;
  };

  unsigned used = 0;
  /// By rank.
  RunMap<Armed> armed;
  /// Some operation of this run could have had a fault.
  bool has_mattered = false;
  /// Where the program has handed over to its test framework.
  SiteId framework_call = SiteId::none;
};

/// If so, only the tests have faults, and the framework has none. It may be set before the first run.
inline constinit bool has_test_framework = false;

inline bool tries_fault(Fault fault) {
  return semantics().faults != 0 && semantics().fault_kinds.has(kind_of(fault));
}

/// The part of `has_fault` that a run with no faults needs only once.
bool offer_fault(abi::Site site, Fault fault);

/// Whether the running thread's next operation has this fault. Call it before the operation's own step.
inline bool has_fault(abi::Site site, Fault fault) {
  const bool is_settled = semantics().faults == 0 && part<FaultBudget>().has_mattered;
  return !is_settled && offer_fault(site, fault);
}

/// For an operation that learns only in its step which faults it can have. What is on offer must not depend
/// on the schedule, so one of `faults` may be *armed* before the step, and does nothing unless it then
/// strikes.
void arm_fault(abi::Site site, std::initializer_list<Fault> faults);
/// Whether the running thread has this fault armed, which it then no longer has. In a library's call on
/// files, any fault of the kind `io` stands for the first that can happen.
bool strikes(Fault fault);
void disarm_fault();

/// 0 for a fault that is no error.
int errno_of(Fault fault);

}  // namespace heddle::rt::inline schedule
