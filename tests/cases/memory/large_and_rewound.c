// Every run starts from the same memory: a large global, a large block, a mapping, a thread-local and libc's state.
// CASE: --strategy dpor => verified executions=8
#include <assert.h>
#include <heddle.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { SIZE = 100 << 20 };

static char global[SIZE];
static _Thread_local int own;

int main(void) {
  char *block = calloc(SIZE, 1);
  char *mapped = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert(rand() == 1804289383 && own++ == 0 && getenv("SET_BY_A_RUN") == NULL);
  setenv("SET_BY_A_RUN", "1", 1);
  for (int i = 1; i <= 3; i++) {
    int at = i * (SIZE / 4);
    assert(global[at] == 0 && block[at] == 0 && mapped[at] == 0);
    if (heddle_range(0, 1)) global[at] = block[at] = mapped[at] = 1;
  }
  free(block);
  return 0;
}
