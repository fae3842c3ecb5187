// Watches Catch2, from release 2.10. Its listeners have changed too often to be of use, so the pass shows
// this file each test as it is registered and each check before Catch2 sees it. Catch2's own verdict, its
// exit status, still counts.
#include "framework.h"
#include "text.hpp"

namespace heddle::frameworks {
namespace {

/// `Catch::ITestInvoker`, with either table of virtual functions.
struct Invoker {
  using Function = void (*)(void* self);

  const Function* table;
};

/// `Catch::NameAndTags`.
struct Title {
  Characters name;
  Characters tags;
};

/// The start of `Catch::AssertionHandler`.
struct Check {
  Characters macro;
  const char* file;
  long line;
  Characters expression;
  int disposition;
};

/// Bits of `Check::disposition`.
constexpr int is_negated = 4;
constexpr int never_fails = 8;

/// Of `Catch::ResultWas::OfType`.
constexpr int explicit_skip = 4;
constexpr int failure_bit = 16;

/// `Catch::ITransientExpression`.
struct Expression {
  struct Table {
    void (*write)(const Expression* self, Text* to);
  };

  const Table* table;
  bool is_binary;
  bool is_true;
};

struct TypeInfo {
  const void* table;
  const char* name;
};

/// A `std::string`, which is never freed.
struct String {
  Characters characters;
  char in_place[16];
};

}  // namespace

extern "C" {
/// From release 3.7, which put two functions before `invoke` in an invoker's table.
[[gnu::weak]] void prepare_test_case() __asm__("_ZN5Catch12ITestInvoker15prepareTestCaseEv");
[[gnu::weak]] void translate_exception(void* result) __asm__("_ZN5Catch24translateActiveExceptionB5cxx11Ev");
const void* __cxa_current_exception_type() noexcept;
}

namespace {

bool is_watching = false;
bool is_release_2 = false;
/// The test at hand has the tag `[!mayfail]` or `[!shouldfail]`.
bool tolerates_failures = false;

/// Tags ignore case.
bool holds(Characters text, const char* part) {
  for (long start = 0; start < text.size; start++) {
    long i = 0;
    while (part[i] != '\0' && start + i < text.size && to_lower(text.start[start + i]) == part[i]) i++;
    if (part[i] == '\0') return true;
  }
  return false;
}

/// Call it only while an exception is being handled.
void describe_exception(Text& message) {
  if (translate_exception == nullptr) return;
  String description;
  translate_exception(&description);
  message << ": " << description.characters;
}

/// Catch2 ends a test with an exception of its own after `SKIP` or a failed `REQUIRE`.
bool handles_own_exception() {
  const auto* type = static_cast<const TypeInfo*>(__cxa_current_exception_type());
  if (type == nullptr) return false;
  return __builtin_strcmp(type->name, "N5Catch20TestFailureExceptionE") == 0 ||
         __builtin_strcmp(type->name, "N5Catch17TestSkipExceptionE") == 0;
}

/// Stands in for a test's invoker, to see the test begin and end. Catch2 invokes a test once for each
/// section.
class WatchedTest : public Invoker {
 public:
  WatchedTest(Invoker* test, const Title& title)
      : Invoker{whole_table + missing_slots()},
        test_(test),
        may_fail_(holds(title.tags, "[!mayfail]") || holds(title.tags, "[!shouldfail]")) {}

 private:
  enum Slot { prepare_slot, tear_down_slot, invoke_slot, destroy_slot, delete_slot };

  static int missing_slots() { return prepare_test_case != nullptr ? 0 : invoke_slot; }

  template <Slot Called>
  static void pass_on(void* self) {
    Invoker* test = static_cast<WatchedTest*>(self)->test_;
    __heddle_call_framework(test->table[Called - missing_slots()], test);
  }

  /// A persistent fixture is made and destroyed outside `invoke`.
  template <Slot Called>
  static void watch(void* self) {
    const bool may_fail = static_cast<WatchedTest*>(self)->may_fail_;
    if (tolerates_failures != may_fail) tolerates_failures = may_fail;
    if (Called == invoke_slot) __heddle_tests_begin();
    try {
      pass_on<Called>(self);
    } catch (...) {
      if (!may_fail && !handles_own_exception()) fail_on_exception();
      __heddle_tests_end();
      throw;
    }
    if (Called == invoke_slot) __heddle_tests_end();
  }

  static void fail_on_exception() {
    Text message;
    message.open();
    describe_exception(message << "the test threw");
    __heddle_test_throws(message.finish());
  }

  static void remove(void* self) {
    pass_on<delete_slot>(self);
    delete static_cast<WatchedTest*>(self);
  }

  static constexpr Function whole_table[] = {watch<prepare_slot>, watch<tear_down_slot>, watch<invoke_slot>,
                                             pass_on<destroy_slot>, remove};

  Invoker* test_;
  bool may_fail_;
};

bool fails_test(const Check& check, bool has_failed) {
  if (!is_watching) return false;
  const bool counts = has_failed && (check.disposition & never_fails) == 0;
  if (counts && !tolerates_failures) return true;
  __heddle_test_checks(counts);
  return false;
}

Text& start_message(const Check& check, Text& message) {
  message.open();
  return message << check.macro << "( " << check.expression << " )";
}

void see_message(const Check& check, int type, Characters text) {
  if (is_watching && type == explicit_skip) __heddle_test_skips();
  if ((type & failure_bit) == 0 || !fails_test(check, true)) return;
  Text message;
  message.open();
  __heddle_check_fails((message << check.macro << ": " << text).finish());
}

}  // namespace

// Each hook has the parameters of the function that it precedes.
extern "C" {

void __heddle_watch_catch2() { is_watching = __heddle_prepare_tests() && Text::is_available(); }

void* __heddle_catch2_register(void* /*self*/, Invoker* test, const void* /*line*/, const void* /*fixture*/,
                               const Title& title) {
  is_release_2 = true;
  return is_watching ? new WatchedTest(test, title) : test;
}

void __heddle_catch3_register(void* /*self*/, Invoker** test, const void* /*line*/, Characters /*fixture*/,
                              const Title& title) {
  if (is_watching) *test = new WatchedTest(*test, title);
}

void __heddle_catch2_expression(const Check& check, const Expression& expression) {
  const bool is_wanted = (check.disposition & is_negated) == 0;
  // The branch is what lets the solver look for inputs that fail the check.
  if (expression.is_true == is_wanted) {
    fails_test(check, false);
    return;
  }
  if (!fails_test(check, true)) return;
  Text message;
  expression.table->write(&expression, &(start_message(check, message) << " failed\n  with expansion: "));
  __heddle_check_fails(message.finish());
}

void __heddle_catch2_message(const Check& check, int type, const Characters& text) {
  see_message(check, type, text);
}

void __heddle_catch2_message_by_value(const Check& check, int type, Characters text) {
  see_message(check, type, text);
}

void __heddle_catch2_no_exception(const Check& check) {
  if (!fails_test(check, true)) return;
  Text message;
  __heddle_check_fails((start_message(check, message) << " did not throw").finish());
}

void __heddle_catch2_exception(const Check& check) {
  if (!is_watching || handles_own_exception() || !fails_test(check, true)) return;
  Text message;
  describe_exception(start_message(check, message) << " threw");
  __heddle_check_fails(message.finish());
}

/// Only Catch2 knows whether the exception's message matches.
void __heddle_catch2_exception_match() { __heddle_test_checks(true); }

/// A `ReusableStringStream` has its index in a pool, and then its stream. In release 2 a virtual table comes
/// first.
void __heddle_catch2_stream(const void* const* members) {
  if (is_watching) __heddle_framework_lends(members[is_release_2 ? 2 : 1]);
}

void __heddle_catch2_status(int status) {
  if (status != 0) __heddle_test_fails("Catch2 says that the test failed");
}
}

}  // namespace heddle::frameworks
