/* A bounding volume hierarchy over any items that have boxes. */
#ifndef BASE_BOX_TREE_H
#define BASE_BOX_TREE_H

#include <stddef.h>

#include "core/vec.h"

/* All zeros is an empty tree. */
typedef struct box_tree {
    box *nodes;      /* A complete binary tree, from 1. */
    uint32_t *items; /* In the leaves' order. */
    uint32_t item_count, leaf_count;
} box_tree;

typedef box box_of_item(const void *context, uint32_t item);

/* False without memory. Destroy the tree even then. */
bool box_tree_create(uint32_t count, box_of_item *box_of, const void *context, box_tree *tree);
void box_tree_destroy(box_tree *tree);

/* A box that moves along a straight line, and all that it passes through. With no `travel` it is just the box. */
typedef struct swept_box {
    box start;
    vec travel;
} swept_box;

/* Visits every item whose box meets the query, and a few of their neighbours. A visit that returns false ends the
 * search, and makes this false. */
typedef bool box_visit(void *context, uint32_t item);
bool box_tree_search(const box_tree *tree, swept_box query, box_visit *visit, void *context);

#endif
