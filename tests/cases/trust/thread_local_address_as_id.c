// A later thread may get the thread-local block of one that was joined, and take itself for the owner.
// heddle gives each thread its own, and has to say so.
// CASE: => verified assuming:ended
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

static _Thread_local char tag;
static uintptr_t owner;

static void* visit(void* unused) {
  assert(owner != (uintptr_t)&tag);
  owner = (uintptr_t)&tag;
  return NULL;
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, visit, NULL);
    pthread_join(thread, NULL);
  }
}
