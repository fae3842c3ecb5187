// Boost.Lockfree's queue reads nodes that may be in reuse, by design, which is no finding.
// Two producers on its single-producer queue do race.
// CASE: -DQUEUE=queue --max-runs 3000 => clean
// CASE: -DQUEUE=spsc_queue --keep-going --max-runs 100 => bug:data-race
#include <boost/lockfree/queue.hpp>
#include <boost/lockfree/spsc_queue.hpp>
#include <cassert>
#include <thread>

int main() {
  boost::lockfree::QUEUE<int> queue(4);
  int sums[2] = {0, 0};
  const auto work = [&](int me) {
    queue.push(me + 1);
    for (int item; queue.pop(item);) sums[me] += item;
    queue.push(0);
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  for (int item; queue.pop(item);) sums[0] += item;
  assert(sums[0] + sums[1] == 3);
}
