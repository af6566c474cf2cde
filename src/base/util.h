/* Small things that C lacks. */
#ifndef ET_BASE_UTIL_H
#define ET_BASE_UTIL_H

#include <stdbool.h>
#include <stddef.h>

#define ET_COUNT(array) ((int)(sizeof(array) / sizeof *(array)))
#define ET_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ET_MAX(a, b) ((a) > (b) ? (a) : (b))
#define ET_CLAMP(x, low, high) ET_MIN(ET_MAX(x, low), high)

/* For qsort: -1, 0 or 1. */
#define ET_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A growing array. It starts zeroed, and free(array.items) ends it. */
#define ET_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

/* Makes room for `wanted` items in all. False when memory runs out, with the array untouched. */
#define ET_RESERVE(array, wanted)                                                                  \
    et_reserve(&(array)->items, &(array)->capacity, wanted, sizeof(__typeof__(*(array)->items)))

/* Appends one item. False when memory runs out. */
#define ET_APPEND(array, ...)                                                                      \
    (ET_RESERVE(array, (array)->count + 1) &&                                                      \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

/* A loop with `item` pointing at each of the array's items in turn. */
#define ET_EACH(item, array)                                                                       \
    for (__typeof__(*(array)->items) *(item) = (array)->items;                                     \
         (item) && (item) < (array)->items + (array)->count; (item)++)

/* Removes one item and keeps the order of the rest. */
#define ET_REMOVE(array, index)                                                                    \
    et_remove((array)->items, &(array)->count, (int)(index), sizeof(__typeof__(*(array)->items)))

void et_remove(void *items, int *count, int index, size_t item_size);
bool et_reserve(void *items_pointer, int *capacity, int wanted, size_t item_size);

/* Seconds on the monotonic clock. */
double et_now(void);

#endif
