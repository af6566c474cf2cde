#include "base/util.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool et_reserve(void *items_pointer, int *capacity, int wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return true;
    const int room = wanted < INT_MAX / 2 ? wanted + wanted / 2 : wanted;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = reallocarray(items, (size_t)room, item_size);
    if (!items)
        return false;
    memcpy(items_pointer, &items, sizeof items);
    *capacity = room;
    return true;
}

void et_remove(void *items, int *count, int index, size_t item_size)
{
    char *gap = (char *)items + (size_t)index * item_size;
    memmove(gap, gap + item_size, (size_t)(--*count - index) * item_size);
}

double et_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
