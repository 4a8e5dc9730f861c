/* Mesh operations that only the library uses. */
#ifndef LOD_MESH_MESH_H
#define LOD_MESH_MESH_H

#include "core/list.h"
#include "core/vec.h"

static inline uint32_t lod_mesh_triangles(const lod_mesh *mesh) {
    return mesh->index_count / 3;
}

static inline void lod_mesh_corners(const lod_mesh *mesh, uint32_t triangle, vec corner[3]) {
    assert(triangle < lod_mesh_triangles(mesh));
    for (uint32_t i = 0; i < 3; i++)
        corner[i] = vec_load(mesh->vertices[mesh->indices[3 * triangle + i]].position);
}

/* Twice the triangle's area in length. */
static inline vec lod_mesh_normal(const lod_mesh *mesh, uint32_t triangle) {
    vec corner[3];
    lod_mesh_corners(mesh, triangle, corner);
    return triangle_normal(corner);
}

static inline double lod_mesh_area(const lod_mesh *mesh) {
    double area = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        area += vec_length(lod_mesh_normal(mesh, t)) / 2;
    return area;
}

/* The number of indices from `first` on that have one material. */
uint32_t lod_mesh_material_run(const lod_mesh *mesh, uint32_t first);

typedef enum lod_weld_mode {
    LOD_WELD_EXACT,
    LOD_WELD_BASIC,         /* Ignores uv1, the tangent and the binding. */
    LOD_WELD_IGNORE_NORMAL, /* And the direction of the tangent, which follows the normal. */
    LOD_WELD_POSITION
} lod_weld_mode;

/* Sets firsts[v] to the first vertex that v would be welded to. */
lod_status lod_mesh_weld_remap(const lod_allocator *allocator, const lod_mesh *mesh, lod_weld_mode weld_mode,
                               uint32_t *remap);

lod_status lod_mesh_weld_by(const lod_allocator *allocator, const lod_mesh *mesh, lod_weld_mode weld_mode,
                            lod_mesh *welded);

/* Stores a direction of any length. One of no length leaves the tangent as it is. */
static inline void lod_vertex_set_tangent(lod_vertex *vertex, vec direction) {
    double length = vec_length(direction);
    const double axes[3] = {direction.x, direction.y, direction.z};
    for (int i = 0; length > 1e-150 && i < 3; i++)
        vertex->tangent[i] = (int8_t)lround(127 * axes[i] / length);
}

bool lod_vertices_are_equal(const lod_vertex *a, const lod_vertex *b);

/* For two vertices at one position: whether a hard edge is all that separates them. */
bool lod_vertices_differ_in_normal_alone(const lod_vertex *a, const lod_vertex *b);

/* Where a texture is mirrored, the two sides share their UVs and nothing marks the fold. This doubles the vertices
 * there, so that simplifiers keep it as they keep a seam. */
lod_status lod_mesh_split_mirrors(const lod_allocator *allocator, lod_mesh *mesh);

lod_status lod_mesh_copy(const lod_allocator *allocator, const lod_mesh *mesh, lod_mesh *copy);

/* Copies a mesh with the vertices that it uses, in order of first use. Where `sources` is given, it receives each new
 * vertex's old number. */
lod_status lod_mesh_compact(const lod_allocator *allocator, const lod_mesh *mesh, lod_mesh *compact, uint32_t *sources);

/* Keeps the order within each material. */
lod_status lod_mesh_sort_by_material(const lod_allocator *allocator, lod_mesh *mesh);

/* The form in which every method's meshes are drawn: reorders `mesh`'s triangles by material and for the vertex cache,
 * in place, and then compacts it. */
lod_status lod_mesh_optimize(const lod_allocator *allocator, lod_mesh *mesh, lod_mesh *optimized, uint32_t *sources);

#endif
