// The elder's memory lies below the younger's, and a program can find that out.
// CASE: --strategy graph -DCOMPARE => bug:assertion
// CASE: --strategy graph -DSUBTRACT => bug:assertion
// CASE: --strategy graph -DHASH => bug:assertion
// CASE: --strategy graph => verified exhaustive_executions=1
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static atomic_int tickets;
static char* _Atomic blocks[2];

static void* draw(void* unused) {
  char* block = malloc(16);
  for (char *at = block, *end = block + 16; at < end; at++) *at = 0;
  assert((uintptr_t)block % 16 == 0);
  blocks[tickets++] = (char*)((uintptr_t)block | 1);
  return NULL;
}

static uintptr_t hash(const char* pointer) { return (uintptr_t)pointer >> 4; }

int main(void) {
  pthread_t twins[2];
  for (int i = 0; i < 2; i++) pthread_create(&twins[i], NULL, draw, NULL);
  for (int i = 0; i < 2; i++) pthread_join(twins[i], NULL);
#if defined(COMPARE)
  assert(blocks[0] < blocks[1]);
#elif defined(SUBTRACT)
  assert(blocks[1] - blocks[0] > 0);
#elif defined(HASH)
  assert(hash(blocks[0]) < hash(blocks[1]));
#else
  assert(blocks[0] != blocks[1]);
#endif
}
