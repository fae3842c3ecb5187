// A bit past the end of a `vector<bool>` or a `bitset` still lies in its last word.
// CASE: -DFAULT=0 => verified
// CASE: -DFAULT=1 => bug:out-of-bounds
// CASE: -DFAULT=2 => bug:out-of-bounds
#include <heddle.h>

#include <bitset>
#include <utility>
#include <vector>

int main() {
  const int size = heddle_range(63, 66);
  std::vector<bool> seen(size);
  seen[size - (FAULT == 1 && size == 65 ? 0 : 1)] = true;  // BUG
  std::bitset<10> flags;
  flags[9] = std::as_const(seen)[0];
  return std::as_const(flags)[FAULT == 2 ? 10 : 9];  // BUG
}
