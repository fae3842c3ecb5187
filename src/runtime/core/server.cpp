// The process that the engine starts stays pristine. It forks a worker, which runs test after test and
// rewinds itself, and forks another when that one is spoiled or dead.
#include "runtime/core/server.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "runtime/base/layout.hpp"
#include "runtime/core/checkpoints.hpp"
#include "runtime/core/failures.hpp"
#include "runtime/core/modules.hpp"
#include "runtime/core/rewind.hpp"
#include "runtime/core/run.hpp"
#include "runtime/memory/objects.hpp"
#include "runtime/system/files.hpp"
#include "runtime/system/mappings.hpp"
#include "runtime/system/signals.hpp"
#include "runtime/system/system_calls.hpp"
#include "runtime/threads/context.hpp"

namespace heddle::rt {
namespace {

using wire::Turn;

void pass_turn(Turn turn) {
  channel->turn.store(turn);
  if (channel->engine_sleeps.load()) futex_wake(&channel->turn);
}

void await_test() {
  channel->runner_sleeps.store(true);
  for (Turn turn; (turn = channel->turn.load()) != Turn::runner;) futex_wait(&channel->turn, index(turn));
  channel->runner_sleeps.store(false);
}

void become_worker() {
  channel->worker.store(static_cast<std::int32_t>(kernel(SYS_getpid)));
  install_signal_handlers();
  channel->greeting.traps_system_calls = trap_system_calls();
  if (channel->turn.load() == Turn::starting) pass_turn(Turn::engine);
}

[[noreturn]] void work() {
  kernel(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  become_worker();
  take_snapshot();
  discard_checkpoints();
  for (;;) {
    await_test();
    hand_over_to_checkpoint();
    run_test();
    if (process_is_spoiled() || !channel->greeting.traps_system_calls) finish_process();
    undo_file_changes();
    undo_mappings();
    rewind_memory();
    pass_turn(Turn::engine);
  }
}

/// Checkpoints are children of this process too, and one of them may have become the worker.
void await_end_of_worker() {
  for (;;) {
    const long ended = kernel(SYS_wait4, -1, nullptr, 0, nullptr);
    if (ended == -EINTR) continue;
    if (channel->turn.load() == Turn::starting) die("the worker did not start");
    if (ended == -channel->worker.load()) return;
    if (ended < 0 || ended == channel->worker.load()) return pass_turn(Turn::died);
  }
}

[[noreturn]] void supervise_workers() {
  prepare_checkpoints();
  for (;;) {
    // A raw fork, since libc's would run the program's handlers.
    const long worker = kernel(SYS_fork);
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
  pthread_atfork(nullptr, nullptr, [] { mode = Mode::native; });
  watch_termination();
  become_multi_threaded();
}

}  // namespace

void initialize() {
  if (mode != Mode::unknown) return;
  reserve(abi::tag_mask + 1 + page_size, abi::tag_base - page_size);
  const char* descriptor = std::getenv(wire::channel_variable);
  mode = descriptor != nullptr ? Mode::starting : Mode::native;
  if (descriptor == nullptr) return;

  const long file = std::strtol(descriptor, nullptr, 10);
  const long mapped =
      kernel(SYS_mmap, 0, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
  if (mapped < 0) die("cannot map the channel");
  kernel(SYS_close, file);
  channel = pointer_to<wire::Channel>(mapped);
  channel->greeting.version = wire::version;
  reserve(layout::line_index_size, layout::line_index);
}

void serve() {
  unsetenv(wire::channel_variable);
  discover_modules();
  register_globals();
  warm_up();
  if (!channel->setup.plain) supervise_workers();
  become_worker();
  await_test();
  run_test();
  die("a plain run returned");
}

void finish_process() {
  channel->worker.store(-channel->worker.load());
  pass_turn(Turn::engine);
  kernel(SYS_exit_group, 0);
  __builtin_unreachable();
}

}  // namespace heddle::rt
