// A coroutine runs on a global array, with locals of its own, and a nameless temporary file is no side effect.
// CASE: => verified
#include <assert.h>
#include <stdio.h>
#include <ucontext.h>

static ucontext_t caller, coroutine;
static char stack[65536];
static FILE *log_file;

static void bump(int *counter) { ++*counter; }

static void count(void) {
  for (int counter = 0;; swapcontext(&coroutine, &caller)) {
    bump(&counter);
    fputc('0' + counter, log_file);
  }
}

static void resume(void) {
  int own = 0;
  swapcontext(&caller, &coroutine);
  bump(&own);
}

int main(void) {
  log_file = tmpfile();
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&coroutine, count, 0);
  for (int i = 0; i < 3; i++) resume();
  fseek(log_file, -1, SEEK_END);
  assert(fgetc(log_file) == '3');
  return 0;
}
