#include "meshopt.h"

#include <float.h>
#include <stdio.h>

#include <meshoptimizer.h>

#include "host.h"
#include "mesh.h"

void lod_meshoptimizer_version(char text[16]) {
    snprintf(text, 16, "%d.%d", MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
}

void lod_meshopt_order_for_cache(lod_mesh *mesh) {
    meshopt_optimizeVertexCache(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count);
}

static size_t simplify_indices(const lod_mesh *mesh, size_t target, float normal_weight, uint32_t *indices) {
    const lod_vertex *first = mesh->vertices;
#if MESHOPTIMIZER_VERSION >= 220 /* The attribute metric and its arguments have been stable since 0.22. */
    if (normal_weight > 0) {
        const float weights[3] = {normal_weight, normal_weight, normal_weight};
        return meshopt_simplifyWithAttributes(indices, mesh->indices, mesh->index_count, first->position,
                                              mesh->vertex_count, sizeof *first, first->normal, sizeof *first, weights,
                                              3, NULL, target, FLT_MAX, 0, NULL);
    }
#else
    (void)normal_weight;
#endif
    return meshopt_simplify(indices, mesh->indices, mesh->index_count, first->position, mesh->vertex_count,
                            sizeof *first, target, FLT_MAX, 0, NULL);
}

lod_status lod_meshopt_simplify(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t triangles,
                                float normal_weight, lod_mesh *simplified) {
    if (triangles >= lod_mesh_triangles(mesh))
        return lod_mesh_copy(allocator, mesh, simplified);
    *simplified = (lod_mesh){0};
    lod_mesh result = *mesh;
    result.indices = lod_allocate(allocator, mesh->index_count, sizeof(uint32_t));
    if (!result.indices)
        return LOD_NO_MEMORY;
    result.index_count = (uint32_t)simplify_indices(mesh, 3 * (size_t)triangles, normal_weight, result.indices);
    /* Where it stops short, a fresh start from its own result often gets further. */
    for (uint32_t before = mesh->index_count; result.index_count > 3 * triangles && result.index_count < before;) {
        before = result.index_count;
        result.index_count = (uint32_t)simplify_indices(&result, 3 * (size_t)triangles, normal_weight, result.indices);
    }
    lod_status status = lod_mesh_optimize(allocator, &result, simplified, NULL);
    lod_release(allocator, result.indices);
    return status;
}
