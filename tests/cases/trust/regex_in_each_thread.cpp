// Each thread has a regex of its own.
// CASE: => clean
#include <cassert>
#include <regex>
#include <thread>

static void match() { assert(std::regex_match("ab", std::regex("a."))); }
int main() {
  std::thread worker(match);
  match();
  worker.join();
}
