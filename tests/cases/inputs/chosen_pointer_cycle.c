// The list that is searched comes from a table at an index that is an input. Its one item is its own successor.
// CASE: => bug:hang
#include <heddle.h>
#include <stddef.h>

struct item {
    int key;
    struct item *next;
};

static struct item items[] = {{1, NULL}, {2, &items[1]}, {3, NULL}};
static struct item *buckets[] = {&items[0], &items[1], &items[2]};

int main(void)
{
    struct item *item = buckets[heddle_range(0, 2)];
    while (item != NULL && item->key != 0) // BUG
        item = item->next; // BUG
    return 0;
}
