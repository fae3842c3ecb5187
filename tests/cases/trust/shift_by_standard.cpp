// C++17 lets a one move into the sign bit and no further. In C++20 a signed shift wraps.
// CASE: --check signed-overflow -std=c++17 -DVALUE=1 => verified
// CASE: --check signed-overflow -std=c++17 -DVALUE=2 => bug:signed-overflow
// CASE: --check signed-overflow -std=c++20 -DVALUE=2 => verified
#include <heddle.h>

int main() {
  const int flag = VALUE << heddle_range(0, 31);  // BUG
  return flag == 1 && false;
}
