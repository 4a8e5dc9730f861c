/* A progressive mesh (Hoppe 1996): a full mesh and the edge collapses that simplify it, one step at a time. Step 0 is
 * the full mesh. A collapse replaces the vertices at its edge's ends with new ones, so each vertex has one
 * successor. */
#ifndef LOD_MESH_PROGRESSIVE_MESH_H
#define LOD_MESH_PROGRESSIVE_MESH_H

#include "core/memory.h"

typedef struct lod_step {
    uint32_t kept, removed; /* Points, as lod_topology numbers them. */
    uint32_t vertex_count;  /* Vertices made so far; the last one is at this step's new position. */
    uint32_t triangle_count;
} lod_step;

typedef struct lod_progressive {
    lod_pool pool;
    const lod_mesh *full;
    lod_step *steps; /* 0 to last_step. */
    uint32_t last_step;
    double estimate;      /* Of the last step's error, in model units, from the quadrics. */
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

/* The mesh at a step, ready to draw. Where `targets` is given, it receives an array, for the caller to release, of what
 * each vertex has become by target_step. */
lod_status lod_progressive_extract(const lod_progressive *progressive, uint32_t step, lod_mesh *mesh,
                                   uint32_t target_step, lod_vertex **targets);

/* The mesh at the last step, in no order. *origins receives, in the pool, a vertex of the full mesh for each of its
 * vertices: one at the point that it has taken over from. */
lod_status lod_progressive_extract_last(const lod_progressive *progressive, lod_pool *pool, lod_mesh *mesh,
                                        uint32_t **origins);

/* What a vertex has become by a step. */
uint32_t lod_progressive_follow(const lod_progressive *progressive, uint32_t vertex, uint32_t step);

#endif
