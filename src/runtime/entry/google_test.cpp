// The results of GoogleTest, as models/frameworks/google_test.c passes them on.
#include "runtime/base/modules.hpp"
#include "runtime/base/recorder.hpp"
#include "runtime/entry/test_framework.hpp"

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

}  // namespace

/// For programs that an earlier release built.
HEDDLE_EXPORT bool __heddle_prepare_google_test() { return __heddle_prepare_tests(); }

HEDDLE_EXPORT void __heddle_test_part(const TestPartResult* result, bool has_known_strings, Reporter* next) {
  const bool fails = result->type == TestPartResult::failure || result->type == TestPartResult::fatal_failure;
  if (fails)
    __heddle_check_fails(has_known_strings ? result->summary.text : "an assertion of the test failed");
  if (result->type == TestPartResult::skip) __heddle_test_skips();
  next->table->report(next, result);
}

/// Its statement would run in a child process.
HEDDLE_EXPORT bool __heddle_refuses_death_test() {
  if (!running()) return false;
  add_gap(calling_site(), GapKind::not_followed, {"the statement of a death test"});
  return true;
}

}  // namespace heddle::rt::inline entry
