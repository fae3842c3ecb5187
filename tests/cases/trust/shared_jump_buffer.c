// Bug: two threads use one jmp_buf for their errors.
// CASE: => bug:data-race
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>

static jmp_buf on_error;
static void* parse(void* text) {
  if (setjmp(on_error) != 0) return NULL;
  if (*(char*)text == '!') longjmp(on_error, 1);
  return text;
}
int main(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, parse, "!");
  parse("a");
  pthread_join(worker, NULL);
}
