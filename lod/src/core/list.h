/* Arrays that grow. All zero is an empty list. Its owner frees `items` with lod_release and the same allocator, which
 * for a NULL allocator is the same as free. */
#ifndef LOD_CORE_LIST_H
#define LOD_CORE_LIST_H

#include "core/memory.h"

#define LOD_LIST(type)                                                                                                 \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot take them. */                                \
        size_t count, capacity;                                                                                        \
    }

/* Makes room for `needed` items in all. The new room is not initialised. Without memory it is false, and the list is as
 * it was. Both macros evaluate their arguments more than once, except for the item. */
#define LOD_LIST_RESERVE(allocator, list, needed)                                                                      \
    (((list)->items && (needed) <= (list)->capacity) ||                                                                \
     ((list)->items = lod_grow(allocator, (list)->items, &(list)->capacity, needed, sizeof *(list)->items),            \
      (list)->items && (needed) <= (list)->capacity))

/* Appends an item. False without memory. */
#define LOD_LIST_ADD(allocator, list, ...)                                                                             \
    (LOD_LIST_RESERVE(allocator, list, (list)->count + 1)                                                              \
         ? ((list)->items[(list)->count] = (__VA_ARGS__), (list)->count++, true)                                       \
         : false)

#endif
