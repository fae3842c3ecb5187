/* How the model of a test framework tells the runtime what becomes of a test.
 *
 * A model watches its framework from inside the program, whether or not heddle compiled the framework. The
 * pass starts it, by the table in instrument/prepare/test_frameworks.cpp. It names the framework's functions
 * by weak symbols, so that a release without them still links. The tests of such a release are never seen to
 * run. runtime/entry/test_framework.cpp is the other half. */
#ifndef HEDDLE_FRAMEWORK_H
#define HEDDLE_FRAMEWORK_H

#include <stdbool.h>

#include "../model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns whether heddle runs the program. If not, the model must do nothing. */
bool __heddle_prepare_tests(void);

void __heddle_tests_begin(void);
void __heddle_test_skips(void);
/* The test has passed, unless it was skipped or the program goes on to exit with a status other than 0. */
void __heddle_tests_end(void);

/* The calling thread makes a check that does not fail the test at once. If the test fails in the end, its
 * last doubtful check is blamed, or else its last check. */
void __heddle_test_checks(bool is_doubtful);

/* These are the finding `test-failure`: at the check in progress, where the calling thread last threw an
 * exception, and at the check that is blamed. */
void __heddle_check_fails(const char* message);
void __heddle_test_throws(const char* message);
void __heddle_test_fails(const char* message);

/* The framework has lent this object of its own to the calling thread, so earlier uses cannot race. */
void __heddle_framework_lends(const void* object);

/* Calls a virtual function of the framework's. A model's own call would have the unknown effect. */
void __heddle_call_framework(void (*function)(void*), void* object);

#ifdef __cplusplus
}
#endif

#endif
