// An exception leaves a function that has no landing pad, as one compiled from C has none.
// CASE: => bug:use-after-free
// CASE: -O2 => bug:use-after-free
// CASE: -DFIXED => verified
#include <alloca.h>

static char* message;

static void parse() {
  message = static_cast<char*>(alloca(8));
  message[0] = 0;
  throw 1;
}

int main() {
  char own[8] = {};
  try {
    parse();
  } catch (int) {
#ifdef FIXED
    message = own;
#endif
    return message[0];  // BUG
  }
}
