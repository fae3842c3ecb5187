// A library's call initialises only what it writes: not the members beside a stream, nor a result that `sscanf` does not
// reach. An uninitialised argument of libm is a gap.
// CASE: --check uninitialized-read -DFAULT=0 => verified
// CASE: --check uninitialized-read -DFAULT=1 => bug:uninitialized-read
// CASE: --check uninitialized-read -DFAULT=2 => bug:uninitialized-read
// CASE: --check uninitialized-read -DFAULT=3 => inconclusive reason:uninitialised
#include <cmath>
#include <cstdio>
#include <sstream>

struct Log {
  std::stringstream text;
  bool is_verbose;
};

volatile int sink;

int main() {
  // Uninitialised memory holds this byte too.
  const char fill = '\xaa';
  Log log;
  if (FAULT != 1) log.is_verbose = true;
  log.text << fill << 1;
  if (log.text.str()[0] == fill && log.text.get() == 0xaa && log.is_verbose) sink = 1;  // BUG

  unsigned char high;
  unsigned char low;
  std::sscanf(FAULT == 2 ? "aa" : "aa:aa", "%hhx:%hhx", &high, &low);
  if (high == low) sink = 2;  // BUG

  double point[2];
  point[0] = 3;
  if (FAULT != 3) point[1] = 4;
  if (std::hypot(point[0], point[1]) > 5) sink = 3;
}
