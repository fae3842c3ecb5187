#include "runtime/entry/test_framework.hpp"

#include <unistd.h>

#include <algorithm>

#include "runtime/base/failures.hpp"
#include "runtime/base/modules.hpp"
#include "runtime/base/test_run.hpp"
#include "runtime/kernel/abort.hpp"
#include "runtime/memory/lines.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/schedule/fault_choice.hpp"

namespace heddle::rt::inline entry {
namespace {

/// These select, shard or repeat tests, change what a failure does, or name files and sockets to report to.
bool steers_tests(std::string_view variable) {
  constexpr std::string_view starts[] = {"BAZEL_TEST=",
                                         "BOOST_TEST_",
                                         "GTEST_ALSO_RUN_DISABLED_TESTS=",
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
                                         "TEST_SHARD_INDEX=",
                                         "TEST_SHARD_STATUS_FILE=",
                                         "TEST_TOTAL_SHARDS=",
                                         "XML_OUTPUT_FILE="};
  return std::ranges::any_of(starts, [&](std::string_view start) { return variable.starts_with(start); });
}

/// A test that was skipped stays so.
void advance_test(TestProgress progress) {
  if (recorded().summary.test != TestProgress::skipped) recorded().summary.test = progress;
}

/// A model is called by its framework, whose code goes on afterwards.
void return_to_framework() { in_library() = true; }

[[noreturn]] void fail_test(abi::Site site, std::string_view message) {
  while (message.starts_with('\n')) message.remove_prefix(1);
  while (message.ends_with('\n')) message.remove_suffix(1);
  fail(FindingKind::test_failure, site, "%.*s", static_cast<int>(message.size()), message.data());
}

abi::Site or_calling_site(SiteId site) { return site != SiteId::none ? site_switch(site) : calling_site(); }

}  // namespace

bool is_framework_symbol(std::string_view symbol) {
  constexpr std::string_view nested = "_ZN";
  if (!has_test_framework || !symbol.starts_with(nested)) return false;
  symbol.remove_prefix(nested.size());
  const bool is_const = symbol.starts_with('K');
  if (is_const) symbol.remove_prefix(1);
  constexpr std::string_view namespaces[] = {"7doctest", "5Catch", "5boost9unit_test", "5boost10test_tools"};
  return std::ranges::any_of(namespaces, [&](std::string_view name) { return symbol.starts_with(name); });
}

void note_framework_call(Arguments /*arguments*/) {
  part<TestRun>().calls_framework[address_of(calling_site())] = true;
}

/// heddle alone decides which test runs, and how often.
bool __heddle_prepare_tests() {
  if (phase != Phase::running && phase != Phase::starting) return false;
  has_test_framework = true;
  if (environ == nullptr) return true;
  char** end = environ;
  while (*end != nullptr) end++;
  *std::remove_if(environ, end, steers_tests) = nullptr;
  return true;
}

HEDDLE_EXPORT void __heddle_tests_begin() {
  if (!running()) return;
  advance_test(TestProgress::started);
  part<FaultBudget>().framework_call = user_site(calling_site());
  return_to_framework();
}

void __heddle_test_skips() {
  if (running()) advance_test(TestProgress::skipped);
}

HEDDLE_EXPORT void __heddle_tests_end() {
  if (!running()) return;
  if (recorded().summary.test == TestProgress::started) advance_test(TestProgress::passed);
  return_to_framework();
}

HEDDLE_EXPORT void __heddle_test_checks(bool is_doubtful) {
  if (!running()) return;
  TestRun& test = part<TestRun>();
  if (is_doubtful || !test.is_doubtful) test.blamed_check = user_site(calling_site());
  test.is_doubtful |= is_doubtful;
  return_to_framework();
}

void __heddle_check_fails(const char* message) {
  if (running()) fail_test(calling_site(), message);
}

HEDDLE_EXPORT void __heddle_test_throws(const char* message) {
  if (running()) fail_test(or_calling_site(last_throw()), message);
}

/// A framework also fails when it has no test to run, or has skipped them all.
HEDDLE_EXPORT void __heddle_test_fails(const char* message) {
  if (!running()) return;
  const TestProgress progress = recorded().summary.test;
  if (progress == TestProgress::started || progress == TestProgress::passed)
    fail_test(or_calling_site(part<TestRun>().blamed_check), message);
}

HEDDLE_EXPORT void __heddle_framework_lends(const void* memory) {
  const Object* object = running() && !alone() ? object_meant_by(address_of(memory)) : nullptr;
  if (object == nullptr) return;
  for_each_line(object->range(), [](Line& line, Word bytes) {
    for (unsigned word = 0; word < std::size(line.accesses); word++)
      if (static_cast<std::uint8_t>(bytes >> (word * sizeof(Word))) != 0) line.accesses[word] = nullptr;
  });
}

HEDDLE_EXPORT void __heddle_call_framework(void (*function)(void*), void* object) {
  if (running()) in_library() = true;
  function(object);
}

}  // namespace heddle::rt::inline entry
