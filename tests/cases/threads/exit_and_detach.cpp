// pthread_exit unwinds, on any thread, and the program lives on until its detached threads have ended.
// An input travels into a thread and out through its result.
// CASE: => verified
// CASE: -DWRONG => bug:assertion
#include <heddle.h>
#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>

static std::atomic<int> destroyed;

struct counted {
  ~counted() { destroyed++; }
};

static void *leave_early(void *value) {
  counted local;
  thread_local counted own;
  pthread_exit(reinterpret_cast<void *>(reinterpret_cast<std::intptr_t>(value) + 1));
}

int main() {
  std::atexit([] { heddle_assert(destroyed == 5); });
  counted local;
  const std::intptr_t input = heddle_range(0, 1000);
  pthread_t joined, detached;
  pthread_create(&detached, nullptr, leave_early, nullptr);
  pthread_detach(detached);
  pthread_create(&joined, nullptr, leave_early, reinterpret_cast<void *>(input));
  void *result;
  pthread_join(joined, &result);
  heddle_assert(reinterpret_cast<std::intptr_t>(result) == input + 1);
#ifdef WRONG
  heddle_assert(reinterpret_cast<std::intptr_t>(result) != 778);  // BUG
#endif
  pthread_exit(nullptr);
}
