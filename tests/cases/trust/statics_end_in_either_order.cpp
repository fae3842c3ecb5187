// Bug: if the pool is made before the logger, it is destroyed after it, and uses the dead logger.
// CASE: => bug:assertion
#include <cassert>
#include <thread>

static bool is_log_open;
struct Logger {
  Logger() { is_log_open = true; }
  ~Logger() { is_log_open = false; }
};
struct Pool {
  ~Pool() { assert(is_log_open); }
};
static void use_logger() { static Logger logger; }
static void use_pool() { static Pool pool; }

int main() {
  std::thread a(use_logger), b(use_pool);
  a.join();
  b.join();
}
