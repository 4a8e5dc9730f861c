/* Partitions clusters into the groups that are simplified together. Those that share most of their outlines go first,
 * by rounds of matching, so the dense lines that one level's locks leave behind fall inside the next level's groups. */
#ifndef LOD_CLUSTER_PARTITION_H
#define LOD_CLUSTER_PARTITION_H

#include "cluster/dag.h"
#include "core/sort.h"

typedef struct lod_partition_item {
    uint32_t triangles;
    uint64_t place; /* A Morton code. */
} lod_partition_item;

typedef struct lod_partition_def {
    const lod_partition_item *items;
    uint32_t count;
    lod_keyed *links; /* From lod_adjacency, with as many again after them as spare room. They are used up. */
    size_t link_count;
    uint32_t max_triangles;
} lod_partition_def;

/* Two different items that share this many points. */
static inline lod_keyed lod_adjacency(uint32_t a, uint32_t b, uint32_t points) {
    assert(a != b);
    return (lod_keyed){a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a, {points}};
}

/* Gives each item its group's number, counted from 0 in order of place, and sets their count. */
lod_status lod_partition_clusters(const lod_allocator *allocator, const lod_partition_def *def, uint32_t *groups,
                                  uint32_t *group_count);

#endif
