// Bug: localtime_r gives the old zone if it runs before the other thread's tzset.
// CASE: => bug:assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static void* reload(void* unused) { tzset(); return 0; }
static void* stamp(void* unused) {
  time_t t = 0;
  struct tm date;
  localtime_r(&t, &date);
  assert(date.tm_hour == 9);
  return 0;
}
int main(void) {
  pthread_t a, b;
  setenv("TZ", "UTC0", 1);
  tzset();
  setenv("TZ", "JST-9", 1);
  pthread_create(&a, 0, reload, 0);
  pthread_create(&b, 0, stamp, 0);
  pthread_join(a, 0);
  pthread_join(b, 0);
}
