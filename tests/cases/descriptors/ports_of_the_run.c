// The run's own ports behave as Linux's do.
// CASE: -DTEST=refuses_without_listener => verified assuming:loopback
// CASE: -DTEST=keeps_port_after_close => verified
// CASE: -DTEST=serves_both_versions => verified
// CASE: -DTEST=waits_for_backlog => verified
// CASE: -DTEST=times_out => verified
// CASE: -DTEST=leaves_file_behind => verified
#include <arpa/inet.h>
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_in address = {AF_INET};

static int bound_socket(int reuses) {
  const int number = socket(AF_INET, SOCK_STREAM, 0);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  setsockopt(number, SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses);
  if (bind(number, (struct sockaddr*)&address, sizeof address) != 0) return -1;
  getsockname(number, (struct sockaddr*)&address, &(socklen_t){sizeof address});
  return number;
}

static int connected_socket(void) {
  const int number = socket(AF_INET, SOCK_STREAM, 0);
  return connect(number, (struct sockaddr*)&address, sizeof address) == 0 ? number : -1;
}

void refuses_without_listener(void) {
  assert(connected_socket() < 0 && errno == ECONNREFUSED);  // 0.0.0.0, port 0
  bound_socket(0);
  assert(connected_socket() < 0 && errno == ECONNREFUSED);
  assert(bound_socket(0) < 0 && errno == EADDRINUSE);
}

void keeps_port_after_close(void) {
  const int listener = bound_socket(1);
  listen(listener, 1);
  const int client = connected_socket();
  close(accept(listener, NULL, NULL));
  close(client);
  close(listener);
  assert(bound_socket(0) < 0 && errno == EADDRINUSE);
  assert(bound_socket(1) >= 0);
}

void serves_both_versions(void) {
  const int listener = socket(AF_INET6, SOCK_STREAM, 0);
  // The machine may have no IPv6.
  if (listener < 0) return;
  struct sockaddr_in6 name;
  listen(listener, 1);
  getsockname(listener, (struct sockaddr*)&name, &(socklen_t){sizeof name});
  address = (struct sockaddr_in){AF_INET, name.sin6_port, {htonl(INADDR_LOOPBACK)}};
  assert(connected_socket() >= 0);
  assert(accept(listener, (struct sockaddr*)&name, &(socklen_t){sizeof name}) >= 0);
  assert(IN6_IS_ADDR_V4MAPPED(&name.sin6_addr));
}

static void* connect_three(void* unused) {
  for (int client = 0; client < 3; client++) assert(connected_socket() >= 0);
  return unused;
}

void waits_for_backlog(void) {
  const int listener = bound_socket(0);
  listen(listener, 0);
  pthread_t thread;
  pthread_create(&thread, NULL, connect_three, NULL);
  for (int client = 0; client < 3; client++) assert(accept(listener, NULL, NULL) >= 0);
  pthread_join(thread, NULL);
}

void times_out(void) {
  const int listener = bound_socket(0);
  listen(listener, 1);
  setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){5}, sizeof(struct timeval));
  const time_t start = time(NULL);
  assert(accept(listener, NULL, NULL) < 0 && errno == EAGAIN && time(NULL) >= start + 5);
}

void leaves_file_behind(void) {
  const struct sockaddr_un name = {AF_UNIX, "server"};
  const int first = socket(AF_UNIX, SOCK_STREAM, 0), second = socket(AF_UNIX, SOCK_STREAM, 0);
  assert(bind(first, (const struct sockaddr*)&name, sizeof name) == 0);
  close(first);
  struct stat status;
  assert(stat("server", &status) == 0 && S_ISSOCK(status.st_mode));
  assert(bind(second, (const struct sockaddr*)&name, sizeof name) < 0 && errno == EADDRINUSE);
  assert(connect(second, (const struct sockaddr*)&name, sizeof name) < 0 && errno == ECONNREFUSED);
  unlink("server");
  assert(connect(second, (const struct sockaddr*)&name, sizeof name) < 0 && errno == ENOENT);
}

int main(void) { TEST(); }
