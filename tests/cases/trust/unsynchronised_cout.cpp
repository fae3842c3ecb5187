// Bug: after sync_with_stdio(false), two threads that print to cout race on its buffer.
// CASE: => bug:data-race
#include <iostream>
#include <thread>

int main() {
  std::ios::sync_with_stdio(false);
  std::thread worker([] { std::cout << "worker " << 1 << '\n'; });
  std::cout << "main " << 2 << '\n';
  worker.join();
}
