/* Every call into meshoptimizer, and every test of its version. It allocates through its own process-wide hook. */
#ifndef LOD_MESHOPT_MESHOPT_H
#define LOD_MESHOPT_MESHOPT_H

#include <lod/lod.h>

/* `quickly` takes a third of the time, by aiming at one kind of cache. */
void lod_meshopt_order_for_cache(lod_mesh *mesh, bool quickly);

/* Whether this version can do a target's `updates`. */
bool lod_meshopt_moves_vertices(void);

typedef struct lod_meshopt_target {
    uint32_t triangles;
    float normal_weight;   /* It counts only with a version that simplifies by attributes. */
    const uint8_t *locked; /* 1 for each vertex that must stay; or NULL. */
    bool by_attributes;    /* Colours and UVs count too, hard edges may be crossed, and small parts are pruned. */
    bool updates;          /* Positions and attributes may be refitted, in place. */
} lod_meshopt_target;

/* Both rewrite the mesh's indices, to at most so many triangles where they can get there and perhaps to none, and give
 * meshoptimizer's estimate of the error in model units. The first uses as much of the target as the version can. The
 * second clusters on a grid, whatever is connected. */
lod_status lod_meshopt_simplify(const lod_allocator *allocator, const lod_meshopt_target *wanted, lod_mesh *mesh,
                                double *error);
double lod_meshopt_cluster_vertices(lod_mesh *mesh, uint32_t triangles);

#define LOD_MESHLET_TRIANGLES 128u

/* Reorders the mesh's triangles into meshlets, each in cache order, and appends their index counts to `sizes`. */
lod_status lod_meshopt_make_meshlets(const lod_allocator *allocator, lod_mesh *mesh, uint32_t *sizes, uint32_t *count);

#endif
