// `vsnprintf` uses up its list, and a list has nothing after its last argument.
// CASE: -DFAULT=0 --check uninitialized-read => verified
// CASE: -DFAULT=1 => bug:assertion
// CASE: -DFAULT=2 => bug:crash
// CASE: -DFAULT=2 --check uninitialized-read => bug:uninitialized-read
#define _GNU_SOURCE
#include <assert.h>
#include <heddle.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int round_trip(const char* format, ...) {
  va_list list;
  va_list copy;
  va_start(list, format);
  va_copy(copy, list);
  char measured[16];
  vsnprintf(measured, sizeof measured, format, FAULT == 1 ? list : copy);
  char* text = NULL;
  vasprintf(&text, format, list);
  va_end(copy);
  va_end(list);
  const int number = atoi(text);
  free(text);
  return number;
}

static size_t total_length(const char* first, ...) {
  va_list list;
  va_start(list, first);
  size_t total = 0;
  for (const char* each = first; each != NULL; each = va_arg(list, const char*)) total += strlen(each);  // BUG
  va_end(list);
  return total;
}

int main(void) {
  const int port = heddle_range(4321, 4322);
  assert(round_trip("%d", port) == port);  // BUG
  assert((FAULT == 2 ? total_length("usr", "lib") : total_length("usr", "lib", NULL)) == 6);
}
