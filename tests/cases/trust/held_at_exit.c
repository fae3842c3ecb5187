// A variable of a function in progress keeps its block, though nothing will read the variable again.
// CASE: => verified
// CASE: -O2 => verified
// CASE: -DOVERWRITES => bug:leak
// CASE: -O2 -DOVERWRITES => bug:leak
#include <heddle.h>
#include <stdint.h>
#include <stdlib.h>

struct pair {
  char* first;
  char* second;
};

static void stop(void* parameter, int way) {
  char* unread = malloc(1);
  if (way == 0) exit(0);
  free(unread);
  free(parameter);
}

int main(void) {
  const int way = heddle_range(0, 3);
  char* sometimes = NULL;
  if (way < 2) sometimes = malloc(1);
  const uintptr_t number = (uintptr_t)malloc(1);
  char* inside = (char*)malloc(8) + 4;
  struct pair pair;
  pair.second = malloc(1);
  char* in_memory[40];
  in_memory[way] = malloc(1);
  char* block = malloc(1);  // BUG
#ifdef OVERWRITES
  block = malloc(2);
#endif
  stop(malloc(1), way);
  exit(0);
}
