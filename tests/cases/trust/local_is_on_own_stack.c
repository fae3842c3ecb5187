// A local lies within the bounds that libc gives for the stack.
// CASE: => inconclusive reason:stack
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdint.h>

static void* work(void* unused) {
  pthread_attr_t attributes;
  void* low;
  size_t size;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  assert((uintptr_t)&size - (uintptr_t)low < size);
  return NULL;
}
int main(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_join(worker, NULL);
}
