// Threads of the C++ library are twins if their functions and arguments are equal, byte for byte.
// CASE: -std=c++20 --strategy graph => verified exhaustive_executions=1
// CASE: -std=c++20 --strategy graph -DJTHREAD => verified exhaustive_executions=1
// CASE: -std=c++20 --strategy graph -DARGUMENT => bug:assertion
// CASE: -std=c++20 --strategy graph -DIDENTITY => bug:assertion
#include <cassert>
#include <mutex>
#include <thread>
#include <vector>

#ifdef JTHREAD
using Thread = std::jthread;
#else
using Thread = std::thread;
#endif

int main() {
  constexpr int count = 3;
  std::mutex mutex;
  int total = 0;
  std::thread::id last;
  const auto add = [&](int amount) {
    const std::lock_guard lock(mutex);
    assert(total > 0 || amount == 1);
    total += amount;
#ifdef IDENTITY
    last = std::this_thread::get_id();
#endif
  };

  std::vector<Thread> twins;
  for (int i = 0; i < count; i++) {
#ifdef ARGUMENT
    twins.emplace_back(add, i + 1);
#else
    twins.emplace_back(add, 1);
#endif
  }
  const std::thread::id eldest = twins.front().get_id();
#ifndef JTHREAD
  for (Thread& twin : twins) twin.join();
#endif
  twins.clear();
  assert(last != eldest);
}
