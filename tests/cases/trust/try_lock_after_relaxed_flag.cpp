// The relaxed flag can be seen before the unlock, so the lock may still seem to be held. heddle does not try
// that, and has to say so.
// CASE: => verified assuming:newest
#include <atomic>
#include <cassert>
#include <mutex>
#include <thread>

int main() {
  std::mutex mutex;
  std::atomic<bool> is_free = false;
  std::thread worker([&] {
    mutex.lock();
    mutex.unlock();
    is_free.store(true, std::memory_order_relaxed);
  });
  if (is_free.load(std::memory_order_relaxed)) {
    const std::unique_lock lock(mutex, std::try_to_lock);
    assert(lock.owns_lock());
  }
  worker.join();
}
