// Boost.Lockfree's free list writes a node's link plainly, while a late pusher may still load it. That read is
// excused, and so it may not lead on to a stale tail and a lost item.
// CASE: --strategy graph => verified
#include <boost/lockfree/queue.hpp>
#include <cassert>
#include <thread>

int main() {
  boost::lockfree::queue<int> queue(2);
  int sums[2] = {0, 0};
  const auto work = [&](int me) {
    queue.push(me + 1);
    if (int item; queue.pop(item)) sums[me] += item;
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  assert(sums[0] + sums[1] == 3);
}
