#include "runtime/schedule/fault_choice.hpp"

#include <cerrno>
#include <cstring>
#include <utility>

#include "runtime/schedule/perform.hpp"

namespace heddle::rt::inline schedule {
namespace {

Readiness poll_budget(const Condition& /*condition*/, Event& pending) {
  pending.flags |= Event::fault;
  pending.alternatives = part<FaultBudget>().used < semantics().faults ? 2 : 1;
  return Readiness::ready;
}

bool is_in_framework(abi::Site site) {
  if (!has_test_framework) return false;
  if (recorded().summary.test != TestProgress::started) return true;
  const SiteId place = user_site(site);
  return place == part<FaultBudget>().framework_call || !in_user_code(site_switch(place));
}

void note_fault_limit() {
  if (std::exchange(part<FaultBudget>().has_mattered, true)) return;
  constexpr std::size_t room_for_all_names = 64;
  char kinds[room_for_all_names] = "";
  for (std::size_t i = 0; i < fault_kind_names.size() && semantics().faults != 0; i++) {
    if (!semantics().fault_kinds.has(static_cast<FaultKind>(i))) continue;
    if (kinds[0] != '\0') std::strncat(kinds, ", ", 2);
    std::strncat(kinds, fault_kind_names[i].data(), fault_kind_names[i].size());
  }
  add_assumption(AssumptionKind::fault_limit, {.subject = kinds, .number = semantics().faults});
}

}  // namespace

bool offer_fault(abi::Site site, Fault fault) {
  note_fault_limit();
  if (!tries_fault(fault) || is_in_framework(site)) return false;

  const Effect effect = {.kind = EventKind::choose, .enabled_when = {poll_budget}, .expected = index(fault)};
  bool happens = false;
  perform(site, effect, [&](Operation& operation) { happens = operation.choice() == 1; });
  if (!happens) return false;
  part<FaultBudget>().used++;
  note_progress();
  return true;
}

void arm_fault(abi::Site site, std::initializer_list<Fault> faults) {
  disarm_fault();
  for (const Fault fault : faults) {
    if (!has_fault(site, fault)) continue;
    part<FaultBudget>().armed[current().rank] = {fault, scheduled(current()).last_step};
    return;
  }
}

bool strikes(Fault fault) {
  const FaultBudget::Armed armed = part<FaultBudget>().armed.get(current().rank);
  if (armed.fault == Fault::none) return false;
  const bool stands_for_it = scheduled(current()).is_in_file_call && kind_of(armed.fault) == kind_of(fault);
  if (armed.fault != fault && !stands_for_it) return false;
  recorded().events[index(armed.choice)].expected = index(fault);
  disarm_fault();
  return true;
}

void disarm_fault() {
  if (FaultBudget::Armed* armed = part<FaultBudget>().armed.find(current().rank)) *armed = {};
}

int errno_of(Fault fault) {
  switch (fault) {
    case Fault::no_memory: return ENOMEM;
    case Fault::interruption: return EINTR;
    case Fault::io_error: return EIO;
    case Fault::no_space: return ENOSPC;
    case Fault::no_descriptor: return EMFILE;
    case Fault::no_thread:
    case Fault::no_process: return EAGAIN;
    default: return 0;
  }
}

}  // namespace heddle::rt::inline schedule
