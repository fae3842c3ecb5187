// A fiber yields in one thread and goes on in another. An input still passes through its calls.
// CASE: => bug:assertion
#include <assert.h>
#include <heddle.h>
#include <pthread.h>
#include <ucontext.h>

static ucontext_t fiber, in_main, in_worker;
static char stack[1 << 17];
static int request, answer;

__attribute__((noinline)) int next_of(int value) { return value + 1; }

static void task(void) {
  swapcontext(&fiber, &in_main);
  answer = next_of(request);
  swapcontext(&fiber, &in_worker);
}

static void* resume(void* unused) {
  swapcontext(&in_worker, &fiber);
  return unused;
}

int main(void) {
  request = heddle_range(0, 100);
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&fiber, task, 0);
  swapcontext(&in_main, &fiber);
  pthread_t worker;
  pthread_create(&worker, NULL, resume, NULL);
  pthread_join(worker, NULL);
  assert(answer != 42);  // BUG
}
