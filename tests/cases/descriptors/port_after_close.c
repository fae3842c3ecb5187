// A port comes free when its socket has closed, or a minute later if that closed a connection first.
// CASE: -DRUN=binds_after_time_wait => verified
// CASE: -DRUN=learns_from_refusal => verified
#include <assert.h>
#include <netinet/in.h>
#include <pthread.h>
#include <unistd.h>

static struct sockaddr_in address = {AF_INET};
static int listener, has_stopped;

static int try_to(int (*call)(int, const struct sockaddr*, socklen_t), int descriptor) {
  return call(descriptor, (const struct sockaddr*)&address, sizeof address) == 0;
}

static int new_socket(void) { return socket(AF_INET, SOCK_STREAM, 0); }

void binds_after_time_wait(void) {
  const int client = new_socket();
  try_to(connect, client);
  close(accept(listener, NULL, NULL));
  close(client);
  close(listener);
  sleep(59);
  assert(!try_to(bind, new_socket()));
  sleep(2);
  assert(try_to(bind, new_socket()));
}

static void* stop(void* unused) {
  has_stopped = 1;
  close(listener);
  return unused;
}

void learns_from_refusal(void) {
  const int client = new_socket();
  pthread_t server;
  pthread_create(&server, NULL, stop, NULL);
  if (!try_to(connect, client)) assert(has_stopped);
  pthread_join(server, NULL);
}

int main(void) {
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  address.sin_port = htons(8080);
  listener = new_socket();
  try_to(bind, listener);
  listen(listener, 1);
  RUN();
}
