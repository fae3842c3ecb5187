// The threads of <threads.h> are twins too, joined or not, unless their results differ and are asked for.
// CASE: --strategy graph => verified exhaustive_executions=1
// CASE: --strategy graph -DDETACHED => verified exhaustive_executions=1
// CASE: --strategy graph -DRESULTS => bug:assertion
#include <assert.h>
#include <stdatomic.h>
#include <stddef.h>
#include <threads.h>

enum { N = 4 };

static atomic_int tickets;

static int draw(void* unused) { return tickets++; }

int main(void) {
  thrd_t twins[N];
  for (int i = 0; i < N; i++) thrd_create(&twins[i], draw, NULL);
  for (int i = 0; i < N; i++) {
#if defined(DETACHED)
    thrd_detach(twins[i]);
#elif defined(RESULTS)
    int ticket = 0;
    thrd_join(twins[i], i == 0 ? &ticket : NULL);
    assert(ticket != 2);  // BUG
#else
    thrd_join(twins[i], NULL);
#endif
  }
}
