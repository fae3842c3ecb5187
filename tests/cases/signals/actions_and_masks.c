// What Linux does with the signals that a thread sends to itself. The program passes natively too.
// CASE: => verified executions=1
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

static char order[16];
static siginfo_t last;

static void log_entry(char entry) { order[strlen(order)] = entry; }

static void log_signal(int signal, siginfo_t* details, void* context) {
  log_entry(signal == SIGUSR1 ? '1' : signal == SIGUSR2 ? '2' : 'a' + details->si_value.sival_int);
  last = *details;
}

static void raise_once_more(int signal, siginfo_t* details, void* context) {
  log_entry('(');
  if (order[1] == 0) raise(signal);
  log_entry(')');
}

static void handle(int signal, void (*handler)(int, siginfo_t*, void*), int flags, int also_blocked) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
  if (also_blocked) sigaddset(&action.sa_mask, also_blocked);
  sigaction(signal, &action, NULL);
}

static void block_all(int how) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(how, &all, NULL);
}

static int is_pending(int signal) {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, signal);
}

static void expect(const char* wanted) {
  assert(strcmp(order, wanted) == 0);
  memset(order, 0, sizeof order);
}

static void unblock_two(const char* wanted) {
  block_all(SIG_BLOCK);
  raise(SIGUSR2);
  raise(SIGUSR1);
  raise(SIGUSR1);
  assert(is_pending(SIGUSR1) && is_pending(SIGUSR2) && !is_pending(SIGHUP));
  block_all(SIG_UNBLOCK);
  expect(wanted);
}

static void flags_of_an_action(void) {
  handle(SIGUSR1, raise_once_more, 0, 0);
  raise(SIGUSR1);
  expect("()()");
  handle(SIGUSR1, raise_once_more, SA_NODEFER, 0);
  raise(SIGUSR1);
  expect("(())");
  handle(SIGUSR1, log_signal, SA_RESETHAND, 0);
  raise(SIGUSR1);
  expect("1");
  assert(last.si_code == SI_TKILL && last.si_pid == getpid() && last.si_uid == getuid());
  assert(signal(SIGUSR1, SIG_DFL) == SIG_DFL);
}

static void order_of_delivery(void) {
  handle(SIGUSR1, log_signal, 0, 0);
  handle(SIGUSR2, log_signal, 0, 0);
  unblock_two("21");
  handle(SIGUSR1, log_signal, 0, SIGUSR2);
  unblock_two("12");

  handle(SIGRTMIN, log_signal, 0, 0);
  block_all(SIG_BLOCK);
  for (int i = 0; i < 3; i++) sigqueue(getpid(), SIGRTMIN, (union sigval){i});
  block_all(SIG_UNBLOCK);
  expect("abc");
  assert(last.si_code == SI_QUEUE);
}

static void ignored_signals(void) {
  block_all(SIG_BLOCK);
  raise(SIGUSR1);
  signal(SIGUSR1, SIG_IGN);
  assert(!is_pending(SIGUSR1));
  raise(SIGUSR1);
  assert(is_pending(SIGUSR1));
  block_all(SIG_UNBLOCK);
  raise(SIGCHLD);
  block_all(SIG_BLOCK);
  assert(!is_pending(SIGUSR1) && !is_pending(SIGCHLD));
}

static void taking_without_a_handler(void) {
  sigset_t all;
  sigfillset(&all);
  kill(getpid(), SIGHUP);
  raise(SIGTERM);
  raise(SIGINT);
  assert(sigwaitinfo(&all, &last) == SIGINT && last.si_code == SI_USER);
  const int descriptor = signalfd(-1, &all, SFD_NONBLOCK);
  struct signalfd_siginfo details[3];
  assert(read(descriptor, details, 1) < 0 && errno == EINVAL);
  assert(read(descriptor, details, sizeof details) == 2 * sizeof details[0]);
  assert(details[0].ssi_signo == SIGTERM && details[0].ssi_code == SI_TKILL && details[1].ssi_signo == SIGHUP);
  assert(read(descriptor, details, sizeof details) < 0 && errno == EAGAIN);
  assert(sigtimedwait(&all, NULL, &(struct timespec){0}) < 0 && errno == EAGAIN);
  assert(sigtimedwait(&all, NULL, &(struct timespec){0, -1}) < 0 && errno == EINVAL);
}

int main(void) {
  flags_of_an_action();
  order_of_delivery();
  ignored_signals();
  taking_without_a_handler();
  assert(kill(getpid(), 0) == 0 && kill(getpid(), 65) < 0 && errno == EINVAL);
  assert(signal(SIGKILL, SIG_IGN) == SIG_ERR && errno == EINVAL);
}
