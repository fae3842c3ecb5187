// Bug: regcomp without regfree leaks.
// CASE: => bug:leak
#define _GNU_SOURCE
#include <regex.h>

static int matches(const char* text) {
  regex_t pattern;
  if (regcomp(&pattern, "^a+$", REG_EXTENDED)) return 0;
  return regexec(&pattern, text, 0, 0, 0) == 0;
}
int main(void) { return !matches("aaa"); }
