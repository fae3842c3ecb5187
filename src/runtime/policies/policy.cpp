#include "runtime/policies/policy.hpp"

namespace heddle::rt {
namespace {

constexpr unsigned long_run = 1000;

constinit const PolicyHooks* hooks = nullptr;
constinit ThreadId last_runner = ThreadId::none;
constinit unsigned steps_in_a_row = 0;

const PolicyHooks& hooks_for(PolicyKind policy) {
  switch (policy) {
    case PolicyKind::solo: return alone_policy;
    case PolicyKind::pct: return priorities_policy;
    case PolicyKind::pos: return partial_order_policy;
    case PolicyKind::guided: return guided_policy;
    default: return standard_policy;
  }
}

}  // namespace

void reset_policy() {
  hooks = &hooks_for(channel->test.policy.kind);
  last_runner = ThreadId::none;
  steps_in_a_row = 0;
  if (hooks->reset != nullptr) hooks->reset();
}

Decision choose_next() { return hooks->choose(); }

void note_step(const Event& step) {
  steps_in_a_row = step.thread == last_runner ? steps_in_a_row + 1 : 1;
  last_runner = step.thread;
  if (hooks->observe != nullptr) hooks->observe(step);
}

bool has_run_long() { return steps_in_a_row >= long_run; }

}  // namespace heddle::rt
