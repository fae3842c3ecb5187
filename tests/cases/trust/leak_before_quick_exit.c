// Bug: the only pointer to a block is overwritten, and the program ends without its exit handlers.
// CASE: -DEND=quick_exit => bug:leak
// CASE: -DEND=_exit => bug:leak
// CASE: -DEND=_Exit -DFIXED => verified
#include <stdlib.h>
#include <unistd.h>

static char* buffer;

int main(void) {
  buffer = malloc(16);  // BUG
#ifdef FIXED
  char* held = buffer;
#endif
  buffer = malloc(32);
  END(0);
}
