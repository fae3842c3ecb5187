#include <ctype.h>
#include <stdint.h>

#include "model.h"

/* The tests are macros, so that they can also fill the tables. As in glibc, `isupper` and its like return the
 * bit of their class. */
#define IN(c, first, last) ((unsigned)(c) - (first) <= (last) - (first))
#define UPPER(c) IN(c, 'A', 'Z')
#define LOWER(c) IN(c, 'a', 'z')
#define DIGIT(c) IN(c, '0', '9')
#define ALPHA(c) IN((c) | case_bit, 'a', 'z')
#define ALNUM(c) (ALPHA(c) | DIGIT(c))
#define XDIGIT(c) (DIGIT(c) | IN((c) | case_bit, 'a', 'f'))
#define SPACE(c) (((c) == ' ') | IN(c, '\t', '\r'))
#define BLANK(c) (((c) == ' ') | ((c) == '\t'))
#define PRINT(c) IN(c, ' ', '~')
#define GRAPH(c) IN(c, '!', '~')
#define CNTRL(c) (IN(c, 0, 31) | ((c) == 127))
#define PUNCT(c) (GRAPH(c) & !ALNUM(c))

int isascii(int c) { return IN(c, 0, 127); }
int toascii(int c) { return c & 127; }

/* A negative `char`, other than EOF, comes back as the `unsigned char` that it stands for. */
#define TO_LOWER(c) ((c) + case_bit * UPPER(c) + 256 * IN(c, -128U, -2U))
#define TO_UPPER(c) ((c) - case_bit * LOWER(c) + 256 * IN(c, -128U, -2U))

int tolower(int c) { return TO_LOWER(c); }
int toupper(int c) { return TO_UPPER(c); }

/* Preprocessed source has glibc's macros expanded, and they read tables that run from -128 to 255. */
#define CLASSES(c)                                                                           \
  (UPPER(c) * _ISupper | LOWER(c) * _ISlower | DIGIT(c) * _ISdigit | ALPHA(c) * _ISalpha |   \
   ALNUM(c) * _ISalnum | XDIGIT(c) * _ISxdigit | SPACE(c) * _ISspace | BLANK(c) * _ISblank | \
   PRINT(c) * _ISprint | GRAPH(c) * _ISgraph | CNTRL(c) * _IScntrl | PUNCT(c) * _ISpunct)
#define FOUR(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, (c) + 4), FOUR(f, (c) + 8), FOUR(f, (c) + 12)
#define SIXTY_FOUR(f, c) SIXTEEN(f, c), SIXTEEN(f, (c) + 16), SIXTEEN(f, (c) + 32), SIXTEEN(f, (c) + 48)
#define TABLE(f)                                              \
  {SIXTY_FOUR(f, -128), SIXTY_FOUR(f, -64), SIXTY_FOUR(f, 0), \
   SIXTY_FOUR(f, 64),   SIXTY_FOUR(f, 128), SIXTY_FOUR(f, 192)}

/* The place of character 0 in a table. */
enum { table_zero = 128 };

static const unsigned short character_classes[] = TABLE(CLASSES);

/* glibc looks the character up, and so leaves its table for any other number. Compilers expand `isdigit`. */
static int checked(int c, int result) {
  if (!IN(c, -128U, 255U)) (void)((const volatile unsigned short*)character_classes)[table_zero + (long)c];
  return result;
}

int isupper(int c) { return checked(c, UPPER(c) * _ISupper); }
int islower(int c) { return checked(c, LOWER(c) * _ISlower); }
int isdigit(int c) { return DIGIT(c) * _ISdigit; }
int isalpha(int c) { return checked(c, ALPHA(c) * _ISalpha); }
int isalnum(int c) { return checked(c, ALNUM(c) * _ISalnum); }
int isxdigit(int c) { return checked(c, XDIGIT(c) * _ISxdigit); }
int isspace(int c) { return checked(c, SPACE(c) * _ISspace); }
int isblank(int c) { return checked(c, BLANK(c) * _ISblank); }
int isprint(int c) { return checked(c, PRINT(c) * _ISprint); }
int isgraph(int c) { return checked(c, GRAPH(c) * _ISgraph); }
int iscntrl(int c) { return checked(c, CNTRL(c) * _IScntrl); }
int ispunct(int c) { return checked(c, PUNCT(c) * _ISpunct); }

const unsigned short** __ctype_b_loc(void) {
  static const unsigned short* const zero = character_classes + table_zero;
  return (const unsigned short**)&zero;
}

const int32_t** __ctype_tolower_loc(void) {
  static const int32_t table[] = TABLE(TO_LOWER);
  static const int32_t* const zero = table + table_zero;
  return (const int32_t**)&zero;
}

const int32_t** __ctype_toupper_loc(void) {
  static const int32_t table[] = TABLE(TO_UPPER);
  static const int32_t* const zero = table + table_zero;
  return (const int32_t**)&zero;
}
