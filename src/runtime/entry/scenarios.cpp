// The functions of <heddle/linearizable/hooks.hpp>. They record the calls of a scenario, for people to read.
// None is a step, and none allocates in the program's heap, so a run is the same with and without that
// record.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/test_run.hpp"
#include "runtime/symbolic/decisions.hpp"
#include "runtime/sync/setup.hpp"

namespace heddle::rt::inline entry {
namespace {

bool is_recording() { return running() && explaining(); }

ScenarioCall* find_call(unsigned number) {
  return is_recording() && number < recorded().calls.size ? &recorded().calls[number] : nullptr;
}

ScenarioCall::Moment next_moment() {
  std::uint32_t last = 0;
  for (const ScenarioCall& call : recorded().calls)
    last = std::max({last, call.begin.number, call.end.number});
  return {.position = recorded().events.size, .number = last + 1};
}

void append(unsigned number, const char* addition) {
  ScenarioCall* call = find_call(number);
  if (call == nullptr) return;
  TextId& text = call->end.number != 0 ? call->result : call->text;
  text = add_text("%s%s", &recorded().text[index(text)], addition);
}

}  // namespace

HEDDLE_EXPORT unsigned __heddle_inputs_drawn() { return is_recording() ? recorded().inputs.size : 0; }

HEDDLE_EXPORT int __heddle_depends_on_inputs(int /*value*/) {
  const auto shadow = static_cast<NodeId>(__heddle_calls.arguments[0]);
  return running() && shadow != NodeId::none && is_symbolic(shadow) ? 1 : 0;
}

HEDDLE_EXPORT void __heddle_scenario_begins() {
  if (!running()) return;
  FaultKinds only_reuse{.bits = 0};
  only_reuse.add(FaultKind::reuse);
  if (semantics().faults != 0 && semantics().fault_kinds != only_reuse)
    cut_run(calling_site(), GapKind::wrong_use,
            {"heddle::Linearizable",
             "a call with a fault has another result than the model's, so --faults needs --fault reuse"});
  if (explaining()) recorded().calls.size = 0;
}

HEDDLE_EXPORT unsigned __heddle_call_drawn(unsigned length_input, unsigned first_input) {
  if (!is_recording() || recorded().calls.full()) return UINT32_MAX;
  recorded().calls.push(
      {.count_input = length_input, .first_input = first_input, .end_input = recorded().inputs.size});
  return recorded().calls.size - 1;
}

HEDDLE_EXPORT void __heddle_call_begins(unsigned number) {
  ScenarioCall* call = find_call(number);
  if (call == nullptr) return;
  call->thread = current().id;
  call->begin = next_moment();
}

HEDDLE_EXPORT void __heddle_call_returns(unsigned number) {
  if (ScenarioCall* call = find_call(number)) call->end = next_moment();
}

HEDDLE_EXPORT void __heddle_trying_orders(int is_trying) {
  if (!running()) return;
  TestRun& test = part<TestRun>();
  test.is_trying_orders = is_trying != 0;
  if (!test.has_run_scenario) find_deleted_held_locks();
  test.has_run_scenario = true;
}

HEDDLE_EXPORT void __heddle_orders_in_one_thread() {
  if (running()) add_assumption(AssumptionKind::calls_ignore_their_thread);
}

HEDDLE_EXPORT void __heddle_argument_not_drawn() {
  if (running()) add_assumption(AssumptionKind::result_parameter_is_unread);
}

HEDDLE_EXPORT void __heddle_spell_text(unsigned call, const char* text) { append(call, text); }

HEDDLE_EXPORT void __heddle_spell_value(unsigned call, unsigned shown) {
  if (!is_recording()) return;
  constexpr char mark = ScenarioCall::value_mark;
  append(call, &recorded().text[index(add_text("%c%u%c", mark, shown - 1, mark))]);
}

HEDDLE_EXPORT void __heddle_wrong_use(const char* subject, const char* message) {
  if (running()) cut_run(calling_site(), GapKind::wrong_use, {subject, message});
  std::fprintf(stderr, "%s: %s\n", subject, message);
  std::abort();
}

HEDDLE_EXPORT void __heddle_not_linearizable(unsigned calls, int in_one_thread) {
  if (!running()) __heddle_wrong_use("heddle::Linearizable", "not linearizable");
  if (calls == 1) fail(FindingKind::not_linearizable, calling_site(), "the model gives another result");
  fail(FindingKind::not_linearizable, calling_site(),
       "no order of these %u calls, one at a time%s, gives their results", calls,
       in_one_thread != 0 ? " in one thread" : "");
}

}  // namespace heddle::rt::inline entry
