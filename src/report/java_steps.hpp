#pragma once

#include <algorithm>

#include "trace/event.hpp"
#include "trace/program_map.hpp"

namespace heddle::report {

/// Whether the step stands for an operation of one of the JDK's executors, futures, queues or synchronisers,
/// or for the end of a wait in one. See java/src/heddle/vm/Guards.java.
constexpr bool is_on_java_synchroniser(const Event& step) {
  const bool can_be_one =
      step.intent == EventKind::take || step.intent == EventKind::give || step.intent == EventKind::resume;
  return can_be_one && step.expected == 1;
}

/// See java/src/heddle/Server.java.
inline bool is_junit_program(const ProgramMap& program) {
  return std::ranges::any_of(program.functions,
                             [](const Function& each) { return each.symbol.starts_with("heddle.test"); });
}

/// In a JUnit test, whether the step is JUnit's own, and says nothing about how the test's threads met.
constexpr bool is_step_of_junit(const Event& step) {
  const bool shapes_run =
      step.kind == EventKind::create || step.kind == EventKind::join || step.kind == EventKind::expire;
  return step.site == SiteId::none && !shapes_run && step.missed == 0;
}

}  // namespace heddle::report
