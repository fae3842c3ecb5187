// Bug: one thread changes cout's flags while another formats a number with them.
// CASE: => bug:data-race
#include <iostream>
#include <thread>

int main() {
  std::thread t([] { std::cout << 255 << '\n'; });
  std::cout.setf(std::ios::hex, std::ios::basefield);
  t.join();
}
