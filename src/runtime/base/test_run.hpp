// What the runtime keeps about the test of a framework. entry/test_framework.cpp fills it in.
#pragma once

#include "runtime/base/process.hpp"

namespace heddle::rt::inline base {

struct TestRun : RunPart<TestRun> {
  /// The check to blame if the framework says, when it is all over, that the test has failed.
  SiteId blamed_check = SiteId::none;
  bool is_doubtful = false;
  /// <heddle/linearizable.hpp> is repeating its calls in an order that may never have happened.
  bool is_trying_orders = false;
  /// From then on that header deletes its subjects, and the calls may have left their locks held.
  bool has_run_scenario = false;
  /// By site.
  RunMap<bool> calls_framework;
};

}  // namespace heddle::rt::inline base
