// Each thread has a random sequence of its own, even where two are each their creator's first child.
// CASE: => verified
// CASE: -DSHARED => bug:data-race
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

enum { generations = 3 };

static long tokens[generations];

static void *draw(void *raw) {
  long *token = raw;
  pthread_t child = 0;
  if (token + 1 < tokens + generations) pthread_create(&child, NULL, draw, token + 1);
#ifdef SHARED
  token = tokens;
#endif
  getentropy(token, sizeof *token);
  if (child != 0) pthread_join(child, NULL);
  return NULL;
}

int main(void) {
  draw(tokens);
#ifndef SHARED
  assert(tokens[0] != tokens[1] && tokens[1] != tokens[2] && tokens[0] != tokens[2]);
#endif
  return 0;
}
