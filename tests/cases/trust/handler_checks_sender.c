// Correct: si_pid of a signal from kill is the sender's id.
// CASE: => verified
#define _GNU_SOURCE
#include <assert.h>
#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t sender;
static void on_signal(int s, siginfo_t* info, void* context) { sender = info->si_pid; }
int main(void) {
  struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO};
  sigaction(SIGUSR1, &action, 0);
  kill(getpid(), SIGUSR1);
  assert(sender == getpid());
}
