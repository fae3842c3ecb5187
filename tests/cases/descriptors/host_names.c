// Names that need no name service are found inside the run. Any other leads outside it.
// CASE: -DTEST=meets_at_localhost => verified assuming:localhost
// CASE: -DTEST=lists_both_versions --ignore leak => verified
// CASE: -DTEST=refuses_bad_requests => verified
// CASE: -DTEST=needs_name_service => inconclusive reason:outside
// CASE: -DTEST=forgets_to_free => bug:leak
// CASE: -DTEST=reads_after_free => bug:use-after-free
#include <assert.h>
#include <netdb.h>
#include <pthread.h>
#include <stddef.h>
#include <string.h>

static struct addrinfo* find(const char* host, int flags) {
  const struct addrinfo hints = {.ai_flags = flags, .ai_socktype = SOCK_STREAM};
  struct addrinfo* found;
  assert(getaddrinfo(host, "8080", &hints, &found) == 0);  // BUG
  return found;
}

static void* connect_to(void* host) {
  struct addrinfo* found = find(host, AI_ADDRCONFIG);
  assert(connect(socket(found->ai_family, SOCK_STREAM, 0), found->ai_addr, found->ai_addrlen) == 0);
  freeaddrinfo(found);
  return NULL;
}

void meets_at_localhost(void) {
  struct addrinfo* own = find(NULL, AI_PASSIVE);
  const int listener = socket(own->ai_family, SOCK_STREAM, 0);
  assert(bind(listener, own->ai_addr, own->ai_addrlen) == 0 && listen(listener, 2) == 0);
  freeaddrinfo(own);
  pthread_t client;
  pthread_create(&client, NULL, connect_to, "localhost");
  connect_to("127.0.0.1");
  pthread_join(client, NULL);
}

static int is_spelled(const struct addrinfo* entry, const char* expected) {
  char host[NI_MAXHOST];
  assert(getnameinfo(entry->ai_addr, entry->ai_addrlen, host, sizeof host, NULL, 0, NI_NUMERICHOST) == 0);
  return strcmp(host, expected) == 0;
}

void lists_both_versions(void) {
  const struct addrinfo* server = find(NULL, AI_PASSIVE);
  assert(is_spelled(server, "0.0.0.0") && is_spelled(server->ai_next, "::") && !server->ai_next->ai_next);
  const struct addrinfo* client = find(NULL, 0);
  assert(is_spelled(client, "::1") && is_spelled(client->ai_next, "127.0.0.1"));
}

void refuses_bad_requests(void) {
  struct addrinfo* found;
  assert(getaddrinfo(NULL, NULL, NULL, &found) == EAI_NONAME);
  assert(getaddrinfo("localhost", NULL, &(struct addrinfo){AI_NUMERICHOST}, &found) == EAI_NONAME);
  assert(getaddrinfo("localhost", NULL, &(struct addrinfo){0, AF_UNIX}, &found) == EAI_FAMILY);
}

void needs_name_service(void) { find("no-such-host.invalid", 0); }
void forgets_to_free(void) { find("::1", 0); }

void reads_after_free(void) {
  struct addrinfo* found = find("::1", 0);
  freeaddrinfo(found);
  assert(found->ai_family == AF_INET6);  // BUG
}

int main(void) { TEST(); }
