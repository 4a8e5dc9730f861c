/* Numbers a mesh's positions, and finds them again for vertices that were copied from it. */
#ifndef LOD_MESH_POINT_TABLE_H
#define LOD_MESH_POINT_TABLE_H

#include "core/hash.h"
#include "core/memory.h"

typedef struct lod_point_table {
    const lod_mesh *mesh;
    uint32_t *slots; /* Vertex number + 1; 0 is empty. */
    size_t mask;
} lod_point_table;

/* The slot that holds the position, or the empty one where it would go. */
static inline uint32_t *lod_point_slot(const lod_point_table *table, const float position[3]) {
    for (size_t slot = (size_t)lod_hash_position(position) & table->mask;; slot = (slot + 1) & table->mask) {
        if (!table->slots[slot])
            return &table->slots[slot];
        const float *held = table->mesh->vertices[table->slots[slot] - 1].position;
        if (held[0] == position[0] && held[1] == position[1] && held[2] == position[2])
            return &table->slots[slot];
    }
}

/* The table lives in the pool. A position's number is that of a vertex there. */
static inline lod_status lod_point_table_create(lod_pool *pool, const lod_mesh *mesh, lod_point_table *table) {
    size_t size = lod_hash_table_size(mesh->vertex_count);
    *table = (lod_point_table){mesh, lod_pool_take(pool, size, sizeof(uint32_t)), size - 1};
    for (uint32_t v = 0; table->slots && v < mesh->vertex_count; v++)
        *lod_point_slot(table, mesh->vertices[v].position) = v + 1;
    return table->slots ? LOD_OK : LOD_NO_MEMORY;
}

#endif
