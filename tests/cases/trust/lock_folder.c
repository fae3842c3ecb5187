// A folder that only one thread can make is a lock. Folders with different names order nothing.
// CASE: -DSECOND=first => verified
// CASE: -DSECOND=second => bug:data-race
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

char first[] = "first", second[] = "second";
int count;

void *add(void *name) {
  if (mkdir(name, 0700) != 0) return NULL;
  count++;
  rmdir(name);
  return NULL;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, NULL, add, SECOND);
  add(first);
  pthread_join(other, NULL);
}
