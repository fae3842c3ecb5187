// Makes random calls that never block on a few descriptors, and prints each result. The sequences follow from
// the seeds FIRST to LAST. Sockets reach only ports of 127.0.0.1 that this program holds at that moment.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/timerfd.h>
#include <sys/un.h>
#include <unistd.h>

enum kind { closed, plain, counter, tcp, local, udp, set };
enum { slots = 6, calls_in_sequence = 60 };

static int descriptor[slots];
static enum kind kinds[slots];
static unsigned long long state;

static unsigned draw(unsigned limit) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (state >> 33) % limit;
}

static long show(const char* call, int slot, long result) {
  printf("%s(%d) = %ld %s\n", call, slot, result, result < 0 ? strerrorname_np(errno) : "");
  return result;
}

static void put(int slot, int number, enum kind kind) {
  descriptor[slot] = number;
  kinds[slot] = kind;
}

static struct sockaddr_in bind_locally(int socket) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof address;
  bind(socket, (struct sockaddr*)&address, size);
  getsockname(socket, (struct sockaddr*)&address, &size);
  return address;
}

/// Leaves a client and what `listener` has accepted, or the listener itself.
static void connect_to(int listener, const void* address, socklen_t size, int client, enum kind kind) {
  const int listens = draw(8) != 0;
  if (listens) show("listen", 1, listen(listener, 4));
  show("connect", 0, connect(client, address, size));
  if (draw(2)) show("connect", 0, connect(client, address, size));
  put(0, client, kind);
  put(1, listener, kind);
  if (!listens || draw(4) == 0) return;
  put(1, accept4(listener, NULL, NULL, SOCK_NONBLOCK), kind);
  close(listener);
}

static int tcp_socket(void) {
  const int number = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  setsockopt(number, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
  return number;
}

static void make_tcp_pair(void) {
  const int listener = tcp_socket();
  const struct sockaddr_in address = bind_locally(listener);
  connect_to(listener, &address, sizeof address, tcp_socket(), tcp);
}

static void make_named_pair(int type) {
  const int listener = socket(AF_UNIX, type | SOCK_NONBLOCK, 0);
  const struct sockaddr_un address = {AF_UNIX, "socket"};
  unlink(address.sun_path);
  show("bind", 1, bind(listener, (const struct sockaddr*)&address, sizeof address));
  const int client = socket(AF_UNIX, type | SOCK_NONBLOCK, 0);
  connect_to(listener, &address, sizeof address, client, local);
}

/// These stay open to the end, and so keep their ports.
static void make_udp_pair(void) {
  struct sockaddr_in addresses[2];
  for (int slot = 0; slot < 2; slot++) {
    put(slot, socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0), udp);
    addresses[slot] = bind_locally(descriptor[slot]);
  }
  connect(descriptor[0], (struct sockaddr*)&addresses[1], sizeof addresses[1]);
  // One that is connected to itself takes nothing from the other.
  const unsigned peer = draw(3);
  if (peer < 2) connect(descriptor[1], (struct sockaddr*)&addresses[peer], sizeof addresses[peer]);
}

static void make_pair(void) {
  static const int types[] = {SOCK_STREAM, SOCK_SEQPACKET, SOCK_DGRAM};
  int ends[2];
  const unsigned choice = draw(8);
  printf("pair %u\n", choice);
  if (choice == 0) {
    pipe2(ends, O_NONBLOCK);
    for (int slot = 0; slot < 2; slot++) put(slot, ends[slot], plain);
  } else if (choice == 1) {
    socketpair(AF_UNIX, types[draw(3)] | SOCK_NONBLOCK, 0, ends);
    for (int slot = 0; slot < 2; slot++) put(slot, ends[slot], local);
  } else if (choice == 2) {
    make_named_pair(types[draw(2)]);
  } else if (choice == 3) {
    make_udp_pair();
  } else {
    make_tcp_pair();
  }
}

static void do_read(int slot) {
  char bytes[16] = {0};
  const int is_socket = kinds[slot] >= tcp && kinds[slot] <= udp;
  const size_t size = kinds[slot] == counter ? 8 : 1 + draw(8);
  const long count = is_socket ? recv(descriptor[slot], bytes, size, draw(4) == 0 ? MSG_PEEK : 0)
                               : read(descriptor[slot], bytes, size);
  if (show("read", slot, count) > 0) printf("%d %d\n", bytes[0], bytes[count - 1]);
}

static void do_write(int slot) {
  char bytes[8] = {(char)draw(3)};
  if (kinds[slot] != counter) memset(bytes, draw(100), sizeof bytes);
  show("write", slot, write(descriptor[slot], bytes, kinds[slot] == counter ? 8 : 1 + draw(6)));
}

static void do_poll(int slot) {
  struct pollfd entry = {descriptor[slot], POLLIN | POLLOUT | POLLRDHUP | POLLPRI};
  show("poll", slot, poll(&entry, 1, 0));
  printf("%x\n", entry.revents);
}

static void do_select(int slot) {
  fd_set sets[3];
  for (int i = 0; i < 3; i++) FD_ZERO(&sets[i]);
  for (int i = 0; i < 3; i++) FD_SET(descriptor[slot], &sets[i]);
  show("select", slot, select(descriptor[slot] + 1, &sets[0], &sets[1], &sets[2], &(struct timeval){0}));
  printf("%d%d\n", FD_ISSET(descriptor[slot], &sets[0]), FD_ISSET(descriptor[slot], &sets[1]));
}

static int any_set(void) { return descriptor[draw(4) == 0 ? 4 : 3]; }

static void do_control(int slot) {
  static const int operations[] = {EPOLL_CTL_ADD, EPOLL_CTL_ADD, EPOLL_CTL_MOD, EPOLL_CTL_DEL};
  static const unsigned wanted[] = {EPOLLIN, EPOLLOUT, EPOLLIN | EPOLLOUT, EPOLLIN | EPOLLRDHUP};
  static const unsigned modes[] = {0, EPOLLET, EPOLLET, EPOLLONESHOT};
  struct epoll_event event = {wanted[draw(4)], {.u64 = slot}};
  event.events |= modes[draw(4)];
  const int operation = operations[draw(4)];
  printf("operation %d events %x\n", operation, event.events);
  show("epoll_ctl", slot, epoll_ctl(any_set(), operation, descriptor[slot], &event));
}

/// The order is left out, since polling a real set changes it.
static void do_wait(void) {
  struct epoll_event events[2 * slots];
  const long count = show("epoll_wait", 0, epoll_wait(any_set(), events, 2 * slots, 0));
  for (unsigned slot = 0; slot < slots; slot++) {
    unsigned found = 0;
    for (int i = 0; i < count; i++) found |= events[i].data.u64 == slot ? events[i].events : 0;
    if (found != 0) printf("%u: %x\n", slot, found);
  }
}

static void do_close(int slot) {
  if (kinds[slot] == set || kinds[slot] == udp) return;
  if (kinds[slot] == tcp && draw(4) == 0)
    show("linger", slot, setsockopt(descriptor[slot], SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger)));
  show("close", slot, close(descriptor[slot]));
  kinds[slot] = closed;
}

static void do_duplicate(int slot) {
  if (kinds[5] != closed || kinds[slot] == set) return;
  put(5, dup(descriptor[slot]), kinds[slot]);
  printf("dup(%d)\n", slot);
}

static void do_accept(int slot) {
  const int number = accept4(descriptor[slot], NULL, NULL, SOCK_NONBLOCK);
  if (show("accept", slot, number < 0 ? -1 : 0) < 0) return;
  close(descriptor[slot]);
  descriptor[slot] = number;
}

static void do_ask(int slot) {
  int value = -1;
  struct sockaddr_storage address;
  socklen_t size = sizeof value;
  switch (draw(3)) {
    case 0: show("FIONREAD", slot, ioctl(descriptor[slot], FIONREAD, &value)); break;
    case 1: show("SO_ERROR", slot, getsockopt(descriptor[slot], SOL_SOCKET, SO_ERROR, &value, &size)); break;
    default:
      size = sizeof address;
      value = show("getpeername", slot, getpeername(descriptor[slot], (struct sockaddr*)&address, &size)) == 0 ? size : 0;
  }
  printf("%d\n", value);
}

static void do_shut_down(int slot) {
  const int how = draw(3);
  printf("how %d\n", how);
  show("shutdown", slot, shutdown(descriptor[slot], how));
}

static void make_call(void) {
  static void (*const calls[])(int) = {do_read, do_read, do_read,   do_write,   do_write,   do_write,  do_poll,
                                       do_poll, do_ask,  do_select, do_control, do_control, do_accept, do_duplicate};
  const int slot = draw(3) != 0 ? draw(2) : draw(slots);
  const unsigned choice = draw(40);
  if (choice >= 30) {
    do_wait();
  } else if (kinds[slot] != closed) {
    (choice == 28 ? do_close : choice == 29 ? do_shut_down : calls[choice / 2])(slot);
  }
}

int main(void) {
  signal(SIGPIPE, SIG_IGN);
  for (unsigned seed = FIRST; seed <= LAST; seed++) {
    printf("seed %u\n", seed);
    state = seed;
    make_pair();
    put(2, draw(4) == 0 ? timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK)
                        : eventfd(0, EFD_NONBLOCK | (draw(2) ? EFD_SEMAPHORE : 0)), counter);
    put(3, epoll_create1(0), set);
    put(4, epoll_create1(0), set);
    for (int call = 0; call < calls_in_sequence; call++) make_call();
    for (int slot = 0; slot < slots; slot++) {
      if (kinds[slot] != closed) close(descriptor[slot]);
      kinds[slot] = closed;
    }
  }
}
