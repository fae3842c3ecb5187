// Correct: each compound literal is used only within its block, which a clean-up function still belongs to.
// CASE: => verified
#include <assert.h>

struct point {
  int x, y;
};

static int total;

static void add(const struct point* point) { total += point->x + point->y; }
static void add_at_end(const struct point** point) { add(*point); }

int main(void) {
  const struct point* whole = &(struct point){1, 0};
  for (int i = 0; i < 3; i++) {
    const struct point* round __attribute__((cleanup(add_at_end))) = &(struct point){i, 0};
    if (i == 1) continue;
    { add(round); }
    add(i == 0 ? &(struct point){0, 10} : whole);
  }
  for (const int* each = (int[]){100, 200, 0}; *each != 0; each++) add(&(struct point){*each, 0});
  int rounds = 0;
again:
  switch (rounds) {
    case 0:
      add(&(struct point){0, 1000});
      rounds++;
      goto again;
    default: add(whole);
  }
  assert(total == 1317);
}
