// libc cannot count heddle's heap, and the family of an internet address decides its size.
// CASE: --entry measures_heap => inconclusive reason:heap
// CASE: --entry parses_into_short_field => bug:out-of-bounds
// CASE: --entry prints_short_field => bug:out-of-bounds
// CASE: => verified
#include <arpa/inet.h>
#include <assert.h>
#include <malloc.h>
#include <string.h>

void measures_heap(void) {
  const size_t before = mallinfo2().uordblks;
  void *block = malloc(50000);
  assert(mallinfo2().uordblks >= before + 50000);
  free(block);
}

void parses_into_short_field(void) {
  struct in_addr address;
  inet_pton(AF_INET6, "::1", &address);  // BUG
}

void prints_short_field(void) {
  struct in_addr address = {0};
  char text[INET6_ADDRSTRLEN];
  inet_ntop(AF_INET6, &address, text, sizeof text);  // BUG
}

int main(void) {
  struct in_addr address;
  char text[INET_ADDRSTRLEN];
  assert(inet_pton(AF_INET, "127.0.0.1", &address) == 1);
  assert(strcmp(inet_ntop(AF_INET, &address, text, sizeof text), "127.0.0.1") == 0);
  return 0;
}
