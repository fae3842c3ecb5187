// What models/google_test.c tells the runtime of a GoogleTest test.
#include <unistd.h>

#include <algorithm>
#include <string_view>

#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/schedule/fault_choice.hpp"

namespace heddle::rt::inline entry {
namespace {

/// `std::string` of libstdc++.
struct String {
  const char* text;
  Word size;
  Word buffer[2];
};

/// `testing::TestPartResult`, whose layout is public through its inline accessors.
struct TestPartResult {
  enum Type : int { success, failure, fatal_failure, skip };

  Type type;
  String file;
  int line;
  String summary;
};

/// `testing::TestPartResultReporterInterface`.
struct Reporter {
  struct Table {
    void* destructors[2];
    void (*report)(Reporter* self, const TestPartResult* result);
  };

  const Table* table;
};

/// These select, shard or repeat tests, change what a failure does, or name files and sockets to report to.
bool steers_google_test(std::string_view variable) {
  constexpr std::string_view starts[] = {"GTEST_ALSO_RUN_DISABLED_TESTS=",
                                         "GTEST_BREAK_ON_FAILURE=",
                                         "GTEST_FAIL_FAST=",
                                         "GTEST_FILTER=",
                                         "GTEST_FLAGFILE=",
                                         "GTEST_INSTALL_FAILURE_SIGNAL_HANDLER=",
                                         "GTEST_OUTPUT=",
                                         "GTEST_RANDOM_SEED=",
                                         "GTEST_REPEAT=",
                                         "GTEST_SHARD_INDEX=",
                                         "GTEST_SHARD_STATUS_FILE=",
                                         "GTEST_SHUFFLE=",
                                         "GTEST_STREAM_RESULT_TO=",
                                         "GTEST_THROW_ON_FAILURE=",
                                         "GTEST_TOTAL_SHARDS=",
                                         "TESTBRIDGE_TEST_ONLY=",
                                         "TESTBRIDGE_TEST_RUNNER_FAIL_FAST=",
                                         "TEST_PREMATURE_EXIT_FILE=",
                                         "XML_OUTPUT_FILE="};
  return std::ranges::any_of(starts, [&](std::string_view start) { return variable.starts_with(start); });
}

/// A test that was skipped stays so.
void advance_test(TestProgress progress) {
  if (running() && recorded().summary.test != TestProgress::skipped) recorded().summary.test = progress;
}

}  // namespace

/// Returns whether heddle runs the program. If so, heddle alone decides which test runs and how often.
HEDDLE_EXPORT bool __heddle_prepare_google_test() {
  if (phase != Phase::running && phase != Phase::starting) return false;
  has_test_framework = true;
  if (environ == nullptr) return true;
  char** end = environ;
  while (*end != nullptr) end++;
  *std::remove_if(environ, end, steers_google_test) = nullptr;
  return true;
}

HEDDLE_EXPORT void __heddle_tests_begin() {
  advance_test(TestProgress::started);
  if (running()) part<FaultBudget>().framework_call = user_site(calling_site());
}

HEDDLE_EXPORT void __heddle_tests_end() { advance_test(TestProgress::passed); }

HEDDLE_EXPORT void __heddle_test_part(const TestPartResult* result, bool has_known_strings, Reporter* next) {
  const bool fails = result->type == TestPartResult::failure || result->type == TestPartResult::fatal_failure;
  if (fails && running()) {
    std::string_view summary = has_known_strings ? result->summary.text : "an assertion of the test failed";
    while (summary.starts_with('\n')) summary.remove_prefix(1);
    while (summary.ends_with('\n')) summary.remove_suffix(1);
    fail(FindingKind::test_failure, calling_site(), "%.*s", static_cast<int>(summary.size()), summary.data());
  }
  if (result->type == TestPartResult::skip) advance_test(TestProgress::skipped);
  next->table->report(next, result);
}

/// Its statement would run in a child process.
HEDDLE_EXPORT bool __heddle_refuses_death_test() {
  if (!running()) return false;
  add_gap(calling_site(), GapKind::not_followed, {"the statement of a death test"});
  return true;
}

}  // namespace heddle::rt::inline entry
