#include "base/box_tree.h"

#include <stdlib.h>

#include "core/sort.h"

enum {
    LEAF_ITEMS = 4,
    MORTON_BITS = 20
};

/* Along a Morton curve through their centres. */
static bool sort_items(box_of_item *box_of, const void *context, box_tree *tree) {
    lod_keyed *keyed = calloc(tree->item_count + (size_t)1, 2 * sizeof *keyed);
    if (!keyed)
        return false;
    box centers = BOX_EMPTY;
    for (uint32_t i = 0; i < tree->item_count; i++) {
        box own = box_of(context, i);
        box_add(&centers, vec_middle(own.min, own.max));
    }
    double scale = 1 / greater(box_diagonal(centers), 1e-300);
    for (uint32_t i = 0; i < tree->item_count; i++) {
        box own = box_of(context, i);
        keyed[i] = (lod_keyed){
            vec_morton(vec_scale(vec_sub(vec_middle(own.min, own.max), centers.min), scale), MORTON_BITS), {i}};
    }
    const lod_keyed *sorted = lod_sort(keyed, keyed + tree->item_count, tree->item_count);
    for (uint32_t i = 0; i < tree->item_count; i++)
        tree->items[i] = sorted[i].values[0];
    free(keyed);
    return true;
}

bool box_tree_create(uint32_t count, box_of_item *box_of, const void *context, box_tree *tree) {
    *tree = (box_tree){.items = calloc(count + (size_t)1, sizeof(uint32_t)), .item_count = count, .leaf_count = 1};
    while ((uint64_t)tree->leaf_count * LEAF_ITEMS < count)
        tree->leaf_count *= 2;
    tree->nodes = calloc(tree->leaf_count, 2 * sizeof(box));
    if (!tree->items || !tree->nodes || !sort_items(box_of, context, tree))
        return false;
    box *leaves = tree->nodes + tree->leaf_count;
    for (uint32_t leaf = 0; leaf < tree->leaf_count; leaf++)
        leaves[leaf] = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        leaves[i / LEAF_ITEMS] = box_union(leaves[i / LEAF_ITEMS], box_of(context, tree->items[i]));
    for (size_t node = tree->leaf_count - 1; node > 0; node--)
        tree->nodes[node] = box_union(tree->nodes[2 * node], tree->nodes[2 * node + 1]);
    return true;
}

void box_tree_destroy(box_tree *tree) {
    free(tree->nodes);
    free(tree->items);
    *tree = (box_tree){0};
}

/* Narrows the share of the travel in which two intervals overlap. */
static bool overlap_along(double low, double high, double travel, double shares[2]) {
    if (travel == 0)
        return low <= 0 && high >= 0;
    shares[0] = greater(shares[0], (travel > 0 ? low : high) / travel);
    shares[1] = lesser(shares[1], (travel > 0 ? high : low) / travel);
    return shares[0] <= shares[1];
}

static bool meets(const swept_box *query, const box *b) {
    vec low = vec_sub(b->min, query->start.max), high = vec_sub(b->max, query->start.min);
    double shares[2] = {0, 1};
    return overlap_along(low.x, high.x, query->travel.x, shares) &&
           overlap_along(low.y, high.y, query->travel.y, shares) &&
           overlap_along(low.z, high.z, query->travel.z, shares);
}

bool box_tree_search(const box_tree *tree, swept_box query, box_visit *visit, void *context) {
    uint32_t stack[64] = {1};
    for (size_t depth = tree->item_count > 0; depth > 0;) {
        uint32_t node = stack[--depth];
        if (!meets(&query, &tree->nodes[node]))
            continue;
        if (node < tree->leaf_count) {
            stack[depth++] = 2 * node + 1;
            stack[depth++] = 2 * node;
            continue;
        }
        size_t first = (size_t)(node - tree->leaf_count) * LEAF_ITEMS;
        for (size_t i = first; i < first + LEAF_ITEMS && i < tree->item_count; i++)
            if (!visit(context, tree->items[i]))
                return false;
    }
    return true;
}
