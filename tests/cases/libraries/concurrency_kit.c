// Concurrency Kit is written in assembly. Its locks and its ring order plain data.
// CASE: => verified
// CASE: -DWITH_RING => verified
// CASE: -DNO_LOCK => bug:data-race
#include <assert.h>
#include <ck_ring.h>
#include <ck_spinlock.h>
#include <pthread.h>

static ck_spinlock_ticket_t lock = CK_SPINLOCK_TICKET_INITIALIZER;
static ck_ring_t ring;
static ck_ring_buffer_t buffer[4];
static int counter;

static void *work(void *item) {
#if defined WITH_RING
  *(int *)item = 7;
  ck_ring_enqueue_mpmc(&ring, buffer, item);
  int *taken;
  if (ck_ring_dequeue_mpmc(&ring, buffer, &taken)) assert(*taken == 7);
#elif defined NO_LOCK
  counter++;  // BUG
#else
  ck_spinlock_ticket_lock(&lock);
  counter++;
  ck_spinlock_ticket_unlock(&lock);
#endif
  return NULL;
}

int main(void) {
  int items[2];
  ck_ring_init(&ring, 4);
  pthread_t thread;
  pthread_create(&thread, NULL, work, &items[1]);
  work(&items[0]);
  pthread_join(thread, NULL);
  return 0;
}
