// Correct: the destructor of a stop_callback waits for the callback, whichever thread runs it.
// CASE: -std=c++20 => verified
#include <cassert>
#include <stop_token>
#include <thread>

int main() {
  std::stop_source source;
  int reason = 0;
  int seen = 0;
  std::thread stopper([&] {
    reason = 7;
    source.request_stop();
  });
  { std::stop_callback callback(source.get_token(), [&] { seen = reason; }); }
  assert(seen == 0 || seen == 7);
  stopper.join();
}
