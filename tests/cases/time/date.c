// A run starts on the day of the check, or on the one that is asked for. The witness keeps it.
// CASE: -DLATEST=4102444800 => verified
// CASE: -DLATEST=4102444800 --date 2023-11-14 => bug:assertion
// CASE: -DLATEST=2147483647 --date 2038-01-18 => verified
// CASE: -DLATEST=2147483647 --date 2038-01-19 => bug:assertion
// CASE: -DLATEST=0 --date 2023-02-30 => error
// CASE: -DLATEST=0 --date 2200-01-01 => error
// CASE: -DLATEST=0 --date tomorrow => error
#include <assert.h>
#include <time.h>

#define START_OF_2025 1735689600

int main(void) {
  const time_t now = time(NULL);
  assert(START_OF_2025 <= now && now <= LATEST);  // BUG
  return 0;
}
