// Watches Boost.Test, from release 1.70, with an observer. An observer is not told what a failed check says,
// so the log is turned to a string just before such a check.
#include "framework.h"
#include "text.hpp"

extern "C" {
[[gnu::weak]] void register_observer(void* observer) __asm__(
    "_ZN5boost9unit_test9framework17register_observerERNS0_13test_observerE");
[[gnu::weak]] unsigned long current_unit() __asm__("_ZN5boost9unit_test9framework20current_test_case_idEv");
[[gnu::weak]] void* collector() __asm__("_ZN5boost9unit_test19results_collector_t8instanceEv");
[[gnu::weak]] const void* results_of(void* collector, unsigned long unit) __asm__(
    "_ZNK5boost9unit_test19results_collector_t7resultsEm");
[[gnu::weak]] bool has_passed(const void* results) __asm__("_ZNK5boost9unit_test12test_results6passedEv");
[[gnu::weak]] void* test_log() __asm__("_ZN5boost9unit_test15unit_test_log_t8instanceEv");
[[gnu::weak]] void set_stream(void* log,
                              void* stream) __asm__("_ZN5boost9unit_test15unit_test_log_t10set_streamERSo");
/// It exists if observers have `test_unit_timed_out`.
[[gnu::weak]] void collect_time_out() __asm__(
    "_ZN5boost9unit_test19results_collector_t19test_unit_timed_outERKNS0_9test_unitE");
[[gnu::weak]] extern char standard_output __asm__("_ZSt4cout");
}

namespace heddle::frameworks {
namespace {

/// The start of `boost::unit_test::test_unit`.
struct Unit {
  enum Type : int { test_case = 0x01, suite = 0x10 };

  Type type;
};

/// The start of `boost::execution_exception`.
struct Exception {
  int code;
  const char* start;
  const char* end;
};

enum CheckResult : int { failed, passed, warned };

bool is_watching = false;
thread_local bool is_logging_to_text = false;
thread_local Text log_text;

/// The results allow for the failures that a test expects.
bool unit_is_passing() { return has_passed(results_of(collector(), current_unit())); }

/// From `file.cpp(12): error: in "suite/test": check a == b has failed`.
const char* without_place(const char* entry) {
  constexpr char end_of_place[] = "\": ";
  const char* end = __builtin_strstr(entry, end_of_place);
  if (end != nullptr) return end + sizeof end_of_place - 1;
  return *entry != '\0' ? entry : "a check of the test failed";
}

/// `boost::unit_test::test_observer`. The order of the functions matters.
class Observer {
 public:
  virtual void test_start(unsigned long cases) { cases_left_ = cases; }
  virtual void test_finish() {
    // A precondition does not hold, or a test that another depends on was skipped.
    if (cases_left_ != 0) __heddle_test_skips();
    if (!unit_is_passing()) __heddle_test_fails("Boost.Test says that the test failed");
    __heddle_tests_end();
  }
  virtual void test_aborted() {}
  virtual void test_unit_start(const Unit& unit) {
    if (unit.type != Unit::test_case) return;
    cases_left_--;
    __heddle_tests_begin();
  }
  virtual void test_unit_finish() {}
  virtual void test_unit_skipped_with_reason() {}
  virtual void test_unit_skipped() {}
  virtual void test_unit_timed_out() {}
  virtual void test_unit_aborted() {}
  virtual void assertion_result(CheckResult result) {
    const bool fails_test = result == failed && !unit_is_passing();
    if (fails_test) __heddle_check_fails(without_place(is_logging_to_text ? log_text.finish() : ""));
    if (is_logging_to_text) {
      set_stream(test_log(), &standard_output);
      log_text.close();
      is_logging_to_text = false;
    }
    __heddle_test_checks(result == failed);
  }
  virtual void exception_caught(const Exception& exception) {
    if (unit_is_passing()) return;
    Text message;
    message.open();
    message << "the test threw: " << Characters{exception.start, exception.end - exception.start};
    __heddle_test_throws(message.finish());
  }
  /// After the observer that collects the results.
  virtual int priority() { return 100; }

 protected:
  ~Observer() = default;

 private:
  unsigned long cases_left_ = 0;
};

struct LastingObserver final : Observer {};

constinit LastingObserver observer;

}  // namespace

extern "C" void __heddle_watch_boost_test() {
  if (is_watching || !__heddle_prepare_tests()) return;
  is_watching = register_observer != nullptr && collect_time_out != nullptr && Text::is_available();
  if (is_watching) register_observer(&observer);
}

/// Precedes `report_assertion`. The branch is what lets the solver look for inputs that fail the check.
extern "C" void __heddle_boost_test_check(const bool& holds) {
  if (holds || !is_watching || is_logging_to_text) return;
  log_text.open();
  is_logging_to_text = true;
  set_stream(test_log(), &log_text);
}

}  // namespace heddle::frameworks
