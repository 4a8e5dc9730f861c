/* The library's growing arrays, on the C allocator: the owner frees `items`. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stdlib.h>

#include "core/list.h"

#define LIST LOD_LIST

/* Both are false if there is no memory. */
#define LIST_RESERVE(list, more) LOD_LIST_RESERVE(NULL, &(list), (list).count + (more))
#define LIST_ADD(list, item) LOD_LIST_ADD(NULL, &(list), item)

#endif
