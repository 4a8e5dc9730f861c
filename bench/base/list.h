/* Arrays that grow. All zero is an empty one, and its owner frees `items`. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdbool.h>
#include <stdlib.h>

#define LIST(type)                                                                                                     \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot take them. */                                \
        size_t count, capacity;                                                                                        \
    }

/* Returns the old items, with their old capacity, if there is no memory. */
static inline void *list_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (items && needed <= *capacity)
        return items;
    size_t wanted = needed > 2 * *capacity ? needed : 2 * *capacity + 16;
    void *grown = realloc(items, wanted * item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}

/* Both are false if there is no memory. */
#define LIST_RESERVE(list, more)                                                                                       \
    ((list).items = list_grow((list).items, &(list).capacity, (list).count + (more), sizeof *(list).items),            \
     (list).items && (list).count + (more) <= (list).capacity)
#define LIST_ADD(list, item)                                                                                           \
    (LIST_RESERVE(list, 1) ? ((list).items[(list).count] = (item), (list).count++, true) : false)

#endif
