// From glibc 2.38 the headers send `strtol` to a version that knows "0b". Inputs pass through both.
// CASE: => bug:assertion
// CASE: -DOLD => verified
#include <assert.h>
#include <heddle.h>

#ifdef OLD
long parse(const char *text, char **end, int base) __asm__("strtol");
#else
long parse(const char *text, char **end, int base) __asm__("__isoc23_strtol");
#endif

int main(void) {
  char text[] = "0b1?";
  heddle_input(text[3]);
  assert(parse(text, 0, 0) != 3);  // BUG
  return 0;
}
