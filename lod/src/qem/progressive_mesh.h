/* A progressive mesh (Hoppe 1996): a full mesh and the edge collapses that simplify it, one step at a time. Step 0 is
 * the full mesh. A collapse replaces the vertices at its edge's ends with new ones, so each vertex has one
 * successor. */
#ifndef LOD_QEM_PROGRESSIVE_MESH_H
#define LOD_QEM_PROGRESSIVE_MESH_H

#include "core/memory.h"

typedef struct lod_step {
    uint32_t kept, removed; /* Points, as lod_topology numbers them. */
    uint32_t vertex_count;  /* Vertices made so far; the last one is at this step's new position. */
    uint32_t triangle_count;
    float estimate; /* Of the root mean square error, in model units, from the quadrics. It never falls. */
} lod_step;

typedef struct lod_progressive {
    lod_pool pool;
    const lod_mesh *full;
    lod_step *steps; /* 0 to last_step. */
    uint32_t last_step;
    lod_vertex *vertices; /* The full mesh's, then the new ones in order of making. */
    uint32_t *successors; /* For each vertex, or LOD_NONE. */
    /* The same for positions alone, which go on after a vertex's last triangle has gone. Each point's history is a
     * chain through one of its vertices, and its other vertices lead to that one. */
    uint32_t *position_links;
    uint32_t vertex_capacity;
    uint32_t *last_steps; /* For each triangle of the full mesh: the last step that has it. */
} lod_progressive;

/* Starts one with no collapses. Destroy it even if this fails. */
lod_status lod_progressive_create(const lod_mesh *full, const lod_allocator *allocator, lod_progressive *progressive);
void lod_progressive_destroy(lod_progressive *progressive);

/* Makes room for `count` vertices after the last step's. */
lod_status lod_progressive_reserve(lod_progressive *progressive, uint32_t count);

/* The first step with at most this many triangles, or the last step. */
uint32_t lod_progressive_find(const lod_progressive *progressive, uint32_t max_triangles);

/* The mesh at one step. */
typedef struct lod_step_mesh {
    lod_mesh mesh; /* In no order. The caller destroys it. */
    uint32_t step;
    uint32_t *sources; /* For each vertex: its number in the progressive mesh. The caller releases them. */
} lod_step_mesh;

/* *heirs receives, in the pool, the vertex that each of the full mesh's has become; or LOD_NONE. */
lod_status lod_progressive_extract(const lod_progressive *progressive, uint32_t step, lod_pool *pool,
                                   lod_step_mesh *made, uint32_t **heirs);

/* Fills in a morph target for each vertex of `from`: what it has become in `to`, whose vertices may have been moved. */
lod_status lod_progressive_targets(const lod_progressive *progressive, const lod_step_mesh *from,
                                   const lod_step_mesh *to, lod_vertex *targets);

/* Replaces each source by a vertex of the full mesh: one at the point that it has taken over from. */
lod_status lod_progressive_find_origins(const lod_progressive *progressive, lod_step_mesh *made);

#endif
