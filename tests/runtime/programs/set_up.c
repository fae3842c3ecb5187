// The set-up leaves something in each kind of memory and in several parts of the runtime. The threads change all of
// it, and the digest of what they found goes into an atomic, and so into the trace.
#include <fcntl.h>
#include <heddle.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, SMALL = 5 * PAGE, LARGE = 80 * PAGE, LOCKS = 100, ROUNDS = 4 };

static unsigned char table[SMALL];
static unsigned char *areas[4];
static pthread_mutex_t *locks;
static pthread_key_t key;
static _Thread_local unsigned own = 5;
static atomic_uint digest;
static volatile int racy;

static void mix(unsigned value) { atomic_store(&digest, atomic_load_explicit(&digest, memory_order_relaxed) * 31 + value); }
static void at_exit(void) { mix(own); }
static void at_thread_exit(void *value) { mix((unsigned)(long)value); }

static void *work(void *number) {
  racy++;
  pthread_setspecific(key, number);
  for (int round = 0; round < ROUNDS; round++) {
    pthread_mutex_lock(&locks[7]);
    const unsigned at = digest % SMALL;
    mix(areas[round % 4][at]++ + own++);
    unsigned char *fresh = calloc(1, LARGE);
    mix(fresh[at]++);
    if (round % 2 == 0) free(fresh);
    pthread_mutex_unlock(&locks[7]);
  }
  return NULL;
}

int main(int count, char **arguments) {
  unsigned char local[SMALL];
  areas[0] = table;
  areas[1] = local;
  areas[2] = malloc(SMALL);
  areas[3] = malloc(LARGE);
  locks = malloc(LOCKS * sizeof *locks);
  if (!areas[2] || !areas[3] || !locks) return 0;
  for (int area = 0; area < 4; area++)
    for (int i = 0; i < SMALL; i++) areas[area][i] = i * 7 + area;
  for (int i = 0; i < LOCKS; i++) pthread_mutex_init(&locks[i], NULL);
  pthread_key_create(&key, at_thread_exit);
  atexit(at_exit);
  own += time(NULL) + arguments[count - 1][0]++;
  printf("set up\n");
  close(open("/dev/zero", O_RDONLY));

  const int input = heddle_range(0, 9);
  if (input > 4) own++;
  memcpy(areas[2] + PAGE, &input, sizeof input);
  const int later_input = heddle_range(0, 9);
  if (later_input > 4) areas[3][PAGE]++;
  own += areas[3][PAGE];
  pthread_mutex_lock(&locks[7]);

  pthread_t threads[2];
  for (long i = 0; i < 2; i++)
    if (pthread_create(&threads[i], NULL, work, (void *)(i + 1)) != 0) _exit(0);
  pthread_mutex_unlock(&locks[7]);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);

  // The kernel writes to pages that may be protected.
  const int zeros = open("/dev/zero", O_RDONLY);
  for (int area = 0; area < 4; area++) mix(areas[area][2 * PAGE] + read(zeros, areas[area] + PAGE, 2 * PAGE));
  mix(arguments[count - 1][0]++ + zeros);
  free(areas[2]);
  free(areas[3]);
  return 0;
}
