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

/* ConCREST has these declare shared variables, which heddle finds by itself. */
#define CREST_shared_char(x) ((void)0)
#define CREST_shared_int(x) ((void)0)

#endif
