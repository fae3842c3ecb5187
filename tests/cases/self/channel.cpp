// heddle's own channel, with threads for its two processes. The engine's sleep has no time-out here, so a lost
// wake-up would be a deadlock. With relaxed atomics one is lost, which shows that the test can fail.
// CASE: -std=c++20 -I{dir}/../../../src => verified
// CASE: -std=c++20 -I{dir}/../../../src -DORDER=std::memory_order_relaxed => bug:deadlock
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cassert>

#include "trace/turns.hpp"

#ifndef ORDER
#define ORDER std::memory_order_seq_cst
#endif

using namespace heddle::wire;

template <class T>
struct Atomic {
  T load() const { return value.load(ORDER); }
  void store(T next) { value.store(next, ORDER); }

  std::atomic<T> value;
};

static struct {
  Atomic<Turn> turn;
  Atomic<bool> engine_sleeps;
  Atomic<bool> runner_sleeps;
  List<int, 2> test;
  List<int, 2> trace;
} channel;

constexpr int runs = 2;

static void sleep_during(Turn turn) { syscall(SYS_futex, &channel.turn, FUTEX_WAIT, turn, nullptr); }
static void wake() { syscall(SYS_futex, &channel.turn, FUTEX_WAKE, 1); }

static void* runner(void*) {
  pass_turn_to_engine(&channel, Turn::engine, wake);
  for (int run = 0; run < runs; run++) {
    await_turn_of_runner(&channel, sleep_during);
    channel.trace.push(-channel.test[run]);
    pass_turn_to_engine(&channel, Turn::engine, wake);
  }
  return nullptr;
}

int main() {
  pthread_t thread;
  pthread_create(&thread, nullptr, runner, nullptr);
  while (sleep_during_turn(&channel, Turn::starting, sleep_during)) {}
  for (int run = 0; run < runs; run++) {
    channel.test.push(run + 1);
    pass_turn_to_runner(&channel, wake);
    while (sleep_during_turn(&channel, Turn::runner, sleep_during)) {}
    assert(channel.trace.view().back() == -(run + 1));
  }
  pthread_join(thread, nullptr);
}
