/* Numbers a mesh's positions, and finds them again for vertices that were copied from it. */
#ifndef LOD_POINT_TABLE_H
#define LOD_POINT_TABLE_H

#include "host.h"
#include "sort.h"

typedef struct lod_point_table {
    const lod_mesh *mesh;
    uint32_t *slots; /* Vertex number + 1; 0 is empty. */
    size_t mask;
} lod_point_table;

/* The slot that holds the position, or the empty one where it would go. */
static inline uint32_t *lod_point_slot(const lod_point_table *table, const float position[3]) {
    const float key[3] = {position[0] + 0.0f, position[1] + 0.0f, position[2] + 0.0f}; /* -0 becomes 0. */
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash ^ hash >> 32 ^ lod_float_key(key[axis])) * 0x9e3779b97f4a7c15u;
    for (size_t slot = (size_t)(hash >> 32) & table->mask;; slot = (slot + 1) & table->mask) {
        const float *held = table->slots[slot] ? table->mesh->vertices[table->slots[slot] - 1].position : key;
        if (held[0] == key[0] && held[1] == key[1] && held[2] == key[2])
            return &table->slots[slot];
    }
}

/* The table lives in the pool. A position's number is that of a vertex there. */
static inline lod_status lod_point_table_create(lod_pool *pool, const lod_mesh *mesh, lod_point_table *table) {
    size_t size = 2;
    while (size < 2 * (size_t)mesh->vertex_count)
        size *= 2;
    *table = (lod_point_table){mesh, lod_pool_take(pool, size, sizeof(uint32_t)), size - 1};
    for (uint32_t v = 0; table->slots && v < mesh->vertex_count; v++)
        *lod_point_slot(table, mesh->vertices[v].position) = v + 1;
    return table->slots ? LOD_OK : LOD_NO_MEMORY;
}

#endif
