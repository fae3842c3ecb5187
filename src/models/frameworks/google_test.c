/* Watches GoogleTest.
 *
 * It uses two of GoogleTest's own points of extension, whose virtual functions have been the same in every
 * release. A reporter gets each result that the test does not intercept itself, GoogleMock's too. An
 * environment, registered before any other, learns when the tests begin and when they have all ended.
 * runtime/entry/google_test.cpp reads the results. */
#include <stddef.h>

#include "framework.h"

/* `testing::ScopedFakeTestPartResultReporter`, which gets a new table once it has installed itself. */
struct reporter {
  const struct reporter_table* table;
  int mode;
  struct reporter* replaced;
  void* results;
};

struct reporter_table {
  void (*destroy)(void* self);
  void (*delete)(void* self);
  void (*report)(struct reporter* self, const void* result);
};

/* `testing::Environment`. */
struct environment {
  const struct environment_table* table;
};

struct environment_table {
  void (*destroy)(void* self);
  void (*delete)(void* self);
  void (*set_up)(void* self);
  void (*tear_down)(void* self);
};

__attribute__((weak)) void install_reporter(struct reporter* self, int mode, void* results) __asm__(
    "_ZN7testing32ScopedFakeTestPartResultReporterC1ENS0_13InterceptModeEPNS_19TestPartResultArrayE");
__attribute__((weak)) void* unit_test(void) __asm__("_ZN7testing8UnitTest11GetInstanceEv");
__attribute__((weak)) void add_environment(void* tests, struct environment* environment) __asm__(
    "_ZN7testing8UnitTest14AddEnvironmentEPNS_11EnvironmentE");
/* It exists if GoogleTest's strings are those of libstdc++'s present ABI. */
__attribute__((weak)) void message_text(void) __asm__("_ZNK7testing7Message9GetStringB5cxx11Ev");

void __heddle_test_part(const void* result, bool has_known_strings, void* next_reporter);
bool __heddle_refuses_death_test(void);

static void stay(void* self) { (void)self; }

static void report(struct reporter* self, const void* result) {
  __heddle_test_part(result, message_text != NULL, self->replaced);
}

static void set_up(void* self) {
  (void)self;
  __heddle_tests_begin();
}

static void tear_down(void* self) {
  (void)self;
  __heddle_tests_end();
}

void __heddle_watch_google_test(void) {
  enum { intercept_all_threads = 1 };
  static const struct reporter_table reporter_table = {stay, stay, report};
  static const struct environment_table environment_table = {stay, stay, set_up, tear_down};
  static struct reporter reporter;
  static struct environment environment = {&environment_table};

  if (reporter.table != NULL || !__heddle_prepare_tests()) return;
  if (install_reporter == NULL || unit_test == NULL || add_environment == NULL) return;
  install_reporter(&reporter, intercept_all_threads, NULL);
  reporter.table = &reporter_table;
  add_environment(unit_test(), &environment);
}

/* As `testing::internal::DeathTest::Create`. With no death test, the macro passes over its statement. */
static bool make_no_death_test(const char* statement, void* matcher, const char* file, int line,
                               void** made) {
  (void)statement;
  (void)matcher;
  (void)file;
  (void)line;
  *made = NULL;
  return true;
}

void* __heddle_death_test_maker(void* original) {
  return __heddle_refuses_death_test() ? (void*)make_no_death_test : original;
}
