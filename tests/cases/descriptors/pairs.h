// Ways to get two descriptors, so that what is written to `ends[1]` can be read from `ends[0]`.
#include <arpa/inet.h>
#include <sys/eventfd.h>
#include <sys/un.h>
#include <unistd.h>

static int ends[2];

void make_pipe(void) { pipe(ends); }
void make_eventfd(void) { ends[0] = ends[1] = eventfd(0, 0); }
void make_packet_pair(void) { socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends); }

static void connect_through(void* address, socklen_t size, int type) {
  const int family = ((struct sockaddr*)address)->sa_family;
  ends[0] = socket(family, type, 0);
  bind(ends[0], address, size);
  getsockname(ends[0], address, &size);
  if (type == SOCK_STREAM) listen(ends[0], 1);
  ends[1] = socket(family, type, 0);
  connect(ends[1], address, size);
  if (type == SOCK_STREAM) ends[0] = accept(ends[0], NULL, NULL);
}

void make_tcp(void) { connect_through(&(struct sockaddr_in){AF_INET}, sizeof(struct sockaddr_in), SOCK_STREAM); }
void make_udp(void) { connect_through(&(struct sockaddr_in){AF_INET}, sizeof(struct sockaddr_in), SOCK_DGRAM); }
void make_named(void) {
  connect_through(&(struct sockaddr_un){AF_UNIX, "name"}, sizeof(struct sockaddr_un), SOCK_STREAM);
}
void make_abstract(void) {
  connect_through(&(struct sockaddr_un){AF_UNIX, "\0name"}, sizeof(struct sockaddr_un), SOCK_DGRAM);
}
