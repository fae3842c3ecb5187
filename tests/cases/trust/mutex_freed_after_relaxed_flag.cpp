// Bug: the relaxed flag can be seen before the unlock, which then writes to freed memory.
// CASE: -DORDER=std::memory_order_relaxed => inconclusive reason:freeing
// CASE: -DORDER=std::memory_order_seq_cst => verified
#include <atomic>
#include <mutex>
#include <thread>

int main() {
  auto* mutex = new std::mutex;
  std::atomic<bool> is_done = false;
  int total = 0;
  std::thread worker([&, mutex] {
    {
      const std::lock_guard lock(*mutex);
      total++;
    }
    is_done.store(true, ORDER);
  });
  while (!is_done.load(ORDER)) {
  }
  delete mutex;
  worker.join();
}
