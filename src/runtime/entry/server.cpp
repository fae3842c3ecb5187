// The process that the runner starts stays pristine. It forks a worker, which runs test after test and
// rewinds itself, and forks another when that one cannot be rewound or is dead.
#include "runtime/entry/server.hpp"

#include <execinfo.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/trap.hpp"
#include "runtime/entry/library_caches.hpp"
#include "runtime/entry/run.hpp"
#include "runtime/entry/snapshots.hpp"
#include "runtime/entry/system_calls.hpp"
#include "runtime/kernel/faults.hpp"
#include "runtime/kernel/loading.hpp"
#include "runtime/schedule/context.hpp"
#include "trace/turns.hpp"

namespace heddle::rt::inline entry {
namespace {

using wire::Turn;

constinit Snapshots snapshots;

void pass_turn(Turn turn) {
  wire::pass_turn_to_engine(channel, turn, [] { futex_wake(&channel->turn); });
}

void await_test() {
  if (channel->yields.load() && channel->turn.load() != Turn::runner) system_call(SYS_sched_yield);
  wire::await_turn_of_runner(channel, [](Turn turn) { futex_wait(&channel->turn, index(turn)); });
}

void become_worker() {
  channel->worker.store(static_cast<std::int32_t>(system_call(SYS_getpid)));
  install_signal_handlers(on_trapped_call);
  channel->greeting.traps_system_calls = trap_system_calls();
  if (channel->turn.load() == Turn::starting) pass_turn(Turn::engine);
}

[[noreturn]] void work() {
  system_call(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  become_worker();
  snapshots.save_start();
  discard_checkpoints();
  for (;;) {
    await_test();
    hand_over_to_checkpoint();
    snapshots.run_test();
    pass_turn(Turn::engine);
  }
}

/// Checkpoints are children of this process too, and one of them may have become the worker.
void await_end_of_worker() {
  for (;;) {
    const long ended = system_call(SYS_wait4, -1, nullptr, 0, nullptr);
    if (ended == -EINTR) continue;
    if (channel->turn.load() == Turn::starting) die("the worker did not start");
    if (ended == -channel->worker.load()) return;
    if (ended < 0 || ended == channel->worker.load()) {
      pass_turn(Turn::died);
      return;
    }
  }
}

[[noreturn]] void supervise_workers() {
  prepare_checkpoints();
  for (;;) {
    // A raw fork, since libc's would run the program's handlers.
    const long worker = system_call(SYS_fork);
    if (worker == 0) work();
    if (worker < 0) die("cannot fork");
    await_end_of_worker();
  }
}

/// Does now what libc would otherwise do in every run, when it was first needed.
void warm_up() {
  static char output_buffer[BUFSIZ];
  std::setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
  void* frame = nullptr;
  backtrace(&frame, 1);  // loads the unwinder for pthread_exit
  tzset();
  prepare_for_real_forks();
  watch_termination();
  fill_library_caches();
  become_multi_threaded();
}

}  // namespace

void serve() {
  unsetenv(wire::channel_variable);
  discover_modules();
  finish_loading();
  register_globals();
  warm_up();
  if (!channel->setup.plain) supervise_workers();
  become_worker();
  await_test();
  Run().execute();
  die("a plain run returned");
}

void finish_process() {
  channel->worker.store(-channel->worker.load());
  pass_turn(Turn::engine);
  exit_process(0);
}

}  // namespace heddle::rt::inline entry
