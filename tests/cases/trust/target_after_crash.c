// A line is not reached if the line before it always crashes.
// CASE: --target {file}:15 --ignore null-dereference => clean
// CASE: --target {file}:15 => bug:null-dereference
// CASE: --target {file}:15 -DPLACE=&total => bug:target
#ifndef PLACE
#define PLACE 0
#endif

static int total;
static int* volatile place = PLACE;

int main(void) {
  total = 1;
  total += *place;
  total = 0;
  return total;
}
