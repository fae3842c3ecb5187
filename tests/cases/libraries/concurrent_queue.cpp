// moodycamel's queue hands over every item once.
// CASE: => verified
#include <concurrentqueue/blockingconcurrentqueue.h>
#include <heddle.h>

#include <thread>

int main() {
  const int item = heddle_range(0, 100);
  moodycamel::BlockingConcurrentQueue<int> queue;
  std::thread first([&] { queue.enqueue(item); });
  std::thread second([&] { queue.enqueue(1000); });
  int one, other;
  queue.wait_dequeue(one);
  queue.wait_dequeue(other);
  heddle_assert(one + other == item + 1000);
  first.join();
  second.join();
}
