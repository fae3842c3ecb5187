// A failed EXPECT or ASSERT of GoogleTest is a finding.
#include "runtime/base/interpose.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"

using namespace heddle;
using namespace heddle::rt;

/// As `testing::internal::AssertHelper::AssertHelperData` begins.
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
