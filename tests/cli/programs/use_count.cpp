// A race on `data`. The threads meet through a relaxed load inside `shared_ptr`, or with FLAG through one of
// their own.
#include <atomic>
#include <memory>
#include <thread>

int data, copy;
std::atomic<bool> ready;

int main() {
  const auto owner = std::make_shared<int>();
  std::thread writer([other = owner]() mutable {
    data = 1;
    other.reset();
#ifdef FLAG
    bool expected = false;
    ready.compare_exchange_strong(expected, true, std::memory_order_relaxed);
  });

  if (ready.load(std::memory_order_relaxed)) copy = data;
#else
  });
  if (owner.use_count() == 1) copy = data;
#endif
  writer.join();
}
