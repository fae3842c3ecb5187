// Bug: the default options live only until the end of the block in which they are written.
// CASE: => bug:use-after-free
#include <stddef.h>

struct options {
  int retries;
};

static int retries_of(const struct options* options) {
  if (options == NULL) {
    options = &(struct options){.retries = 3};
  }
  return options->retries;  // BUG
}

int main(void) { return retries_of(NULL) - 3; }
