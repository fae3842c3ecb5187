// Each of 40 reads may block or come late, which is no reason for 2^40 executions.
// CASE: --strategy dpor => verified exhaustive_executions=1 runs<=100
// CASE: --strategy graph => verified exhaustive_executions=1 runs<=100
// CASE: --strategy flip => verified exhaustive_executions=1 runs<=100
#include <assert.h>
#include <pthread.h>
#include <sys/eventfd.h>

enum { ROUNDS = 20 };

static int ping, pong, ball;

static void* answer(void* unused) {
  for (int round = 0; round < ROUNDS; round++) {
    eventfd_read(ping, &(eventfd_t){0});
    ball++;
    eventfd_write(pong, 1);
  }
  return unused;
}

int main(void) {
  ping = eventfd(0, 0);
  pong = eventfd(0, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, answer, NULL);
  for (int round = 0; round < ROUNDS; round++) {
    eventfd_write(ping, 1);
    eventfd_read(pong, &(eventfd_t){0});
    ball++;
  }
  pthread_join(thread, NULL);
  assert(ball == 2 * ROUNDS);
}
