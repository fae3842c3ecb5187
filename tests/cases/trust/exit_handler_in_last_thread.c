// Bug: after main's pthread_exit, the exit handlers run in whichever thread ends last.
// CASE: -DSTORAGE= => verified
// CASE: -DSTORAGE=_Thread_local => inconclusive reason:pthread_exit
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static STORAGE const char* log_name;

static void close_log(void) { assert(log_name != NULL); }

static void* work(void* unused) {
  usleep(20000);
  return NULL;
}

int main(void) {
  log_name = "main";
  atexit(close_log);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_exit(NULL);
}
