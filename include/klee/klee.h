/* Lets harnesses written for KLEE run under heddle. */
#ifndef HEDDLE_KLEE_H
#define HEDDLE_KLEE_H

#include <stddef.h>
#include <stdint.h>

#include "../heddle.h"

#ifdef __cplusplus
extern "C" {
#endif
void klee_make_symbolic(void* address, size_t size, const char* name);
void klee_assume(uintptr_t condition);
int klee_int(const char* name);
/* An input from `begin` up to, but not including, `end`. */
int klee_range(int begin, int end, const char* name);
#ifdef __cplusplus
}
#endif

#define klee_assert(c) heddle_assert(c)
#define klee_abort() __builtin_abort()
#define klee_silent_exit(status) ((void)(status), heddle_assume(0), __builtin_unreachable())
#define klee_report_error(file, line, message, suffix) __heddle_assert_fail(message)

/* These only steer KLEE's search or its output. */
#define klee_prefer_cex(object, condition) ((void)0)
#define klee_print_expr(...) ((void)0)
#define klee_warning(message) ((void)(message))
#define klee_warning_once(message) ((void)(message))
#define klee_open_merge() ((void)0)
#define klee_close_merge() ((void)0)

#endif
