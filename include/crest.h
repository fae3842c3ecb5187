/* Lets harnesses written for CREST run under heddle. */
#ifndef HEDDLE_CREST_H
#define HEDDLE_CREST_H

#include "heddle.h"

#define CREST_char(x) heddle_input(x)
#define CREST_unsigned_char(x) heddle_input(x)
#define CREST_short(x) heddle_input(x)
#define CREST_unsigned_short(x) heddle_input(x)
#define CREST_int(x) heddle_input(x)
#define CREST_unsigned_int(x) heddle_input(x)
#define CREST_long(x) heddle_input(x)
#define CREST_unsigned_long(x) heddle_input(x)

#endif
