/* Lets harnesses written for CUTE run under heddle. */
#ifndef HEDDLE_CUTE_H
#define HEDDLE_CUTE_H

#include "heddle.h"

#define CUTE_input(x) heddle_input(x)
#define CUTE_input_array(p, n) heddle_input_array(p, n)
#define CUTE_assume(c) heddle_assume(c)
#define CUTE_assert(c) heddle_assert(c)

#define CUTE_character(x) heddle_input(x)
#define CUTE_unsigned_character(x) heddle_input(x)
#define CUTE_short(x) heddle_input(x)
#define CUTE_unsigned_short(x) heddle_input(x)
#define CUTE_integer(x) heddle_input(x)
#define CUTE_unsigned_integer(x) heddle_input(x)
#define CUTE_long(x) heddle_input(x)
#define CUTE_unsigned_long(x) heddle_input(x)

#endif
