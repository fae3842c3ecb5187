// Part of a library of sorted lists. It has no main, and needs none.
#include <stddef.h>

struct cell {
    int value;
    struct cell *next;
};

// If the first two cells are equal, drops the second. Returns the least value after the first.
int skip_repeat(struct cell *list)
{
    if (list == NULL || list->next == NULL)
        return -1;
    if (list->value == list->next->value)
        list->next = list->next->next;
    return list->next->value;
}
