// The ways in which a program says that it has failed, besides libc's `assert`.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/base/failures.hpp"
#include "runtime/base/interpose.hpp"
#include "runtime/base/modules.hpp"

namespace heddle::rt::inline entry {

HEDDLE_EXPORT void __heddle_assert_fail(const char* condition) {
  if (running()) fail(FindingKind::assertion, calling_site(), "%s", condition);
  std::fprintf(stderr, "heddle_assert(%s) failed\n", condition);
  std::abort();
}

HEDDLE_EXPORT void __heddle_reach_error() { __heddle_assert_fail("reach_error() was called"); }

/// `std::__glibcxx_assert_fail`: a precondition of the C++ library does not hold.
HEDDLE_EXPORT void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int line, const char* function,
                                                         const char* condition) {
  if (!running()) __assert_fail(condition, file, line, function);
  const bool is_index = function != nullptr && std::strstr(function, "operator[]") != nullptr;
  fail(is_index ? FindingKind::out_of_bounds : FindingKind::assertion, calling_site(),
       "the C++ library requires %s", condition);
}

/// As GoogleTest's `testing::internal::AssertHelper::AssertHelperData` begins.
struct TestResult {
  enum Type : int { success, failure, fatal_failure, skip };

  Type type;
  const char* file;
  int line;
  const char* message;
};

/// The pass calls this with the `AssertHelper` that is about to report, whether or not GoogleTest is
/// instrumented.
HEDDLE_EXPORT void __heddle_test_result(const TestResult* const* helper) {
  if (!running()) return;
  const TestResult& result = **helper;
  if (result.type == TestResult::failure || result.type == TestResult::fatal_failure)
    fail(FindingKind::test_failure, calling_site(), "%s", result.message);
}

}  // namespace heddle::rt::inline entry
