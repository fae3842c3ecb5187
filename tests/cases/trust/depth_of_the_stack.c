// heddle's stacks are larger than real ones, and a local whose address is taken lies apart from them.
// CASE: --entry deep => verified assuming:stack
// CASE: --entry guarded => inconclusive reason:depth
// CASE: --entry seeded => verified
#include <assert.h>
#include <stdint.h>

static int descend(int levels) { return levels == 0 ? 0 : 1 + descend(levels - 1); }

void deep(void) { descend(600000); }

static uintptr_t stack_top;

static int is_too_deep(void) {
  char here;
  const uintptr_t position = (uintptr_t)&here;
  return stack_top - position > 256 * 1024;
}

void guarded(void) {
  stack_top = (uintptr_t)__builtin_frame_address(0);
  assert(!is_too_deep());
}

uintptr_t seeded(void) {
  char anywhere;
  return (uintptr_t)&anywhere * 31;
}
