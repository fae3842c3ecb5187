// What is left for a thread's end comes after its thread_local objects are destroyed, and orders what they did.
// CASE: => verified
// CASE: -DEARLY => bug:data-race
#include <cassert>
#include <condition_variable>
#include <future>
#include <thread>

static int farewells;

struct Farewell {
  ~Farewell() { farewells++; }
};

static void say_farewell_later() { thread_local Farewell farewell; }

int main() {
  std::mutex mutex;
  std::condition_variable condition;
  bool is_done = false;
  std::thread notifier([&] {
    std::unique_lock<std::mutex> lock(mutex);
    say_farewell_later();
    is_done = true;
    std::notify_all_at_thread_exit(condition, std::move(lock));
  });
  {
    std::unique_lock<std::mutex> lock(mutex);
    condition.wait(lock, [&] { return is_done; });
    assert(farewells == 1);
  }
  notifier.join();

  std::packaged_task<void()> task(say_farewell_later);
  std::future<void> result = task.get_future();
#ifdef EARLY
  std::thread worker([&] { task(); });
#else
  std::thread worker([&] { task.make_ready_at_thread_exit(); });
#endif
  result.get();
  const int seen = farewells;
  worker.join();
  assert(seen >= 1);
  return 0;
}
