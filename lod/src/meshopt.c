#include "meshopt.h"

#include <float.h>
#include <stdio.h>

#include <meshoptimizer.h>

#include "mesh.h"

void lod_meshoptimizer_version(char text[16]) {
    snprintf(text, 16, "%d.%d", MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
}

void lod_meshopt_order_for_cache(lod_mesh *mesh) {
    meshopt_optimizeVertexCache(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count);
}

static float simplify_once(lod_mesh *mesh, size_t target, float normal_weight) {
    const lod_vertex *first = mesh->vertices;
    float error = 0;
#if MESHOPTIMIZER_VERSION >= 220 /* The attribute metric and its arguments have been stable since 0.22. */
    if (normal_weight > 0) {
        const float weights[3] = {normal_weight, normal_weight, normal_weight};
        mesh->index_count = (uint32_t)meshopt_simplifyWithAttributes(
            mesh->indices, mesh->indices, mesh->index_count, first->position, mesh->vertex_count, sizeof *first,
            first->normal, sizeof *first, weights, 3, NULL, target, FLT_MAX, 0, &error);
        return error;
    }
#else
    (void)normal_weight;
#endif
    mesh->index_count = (uint32_t)meshopt_simplify(mesh->indices, mesh->indices, mesh->index_count, first->position,
                                                   mesh->vertex_count, sizeof *first, target, FLT_MAX, 0, &error);
    return error;
}

static double scale_of(const lod_mesh *mesh) {
    return meshopt_simplifyScale(mesh->vertices->position, mesh->vertex_count, sizeof(lod_vertex));
}

double lod_meshopt_simplify(lod_mesh *mesh, uint32_t triangles, float normal_weight) {
    double error = 0;
    /* Where it stops short, a fresh start from its own result often gets further. */
    for (uint32_t before = LOD_NONE; lod_mesh_triangles(mesh) > triangles && mesh->index_count < before;) {
        before = mesh->index_count;
        error = greater(error, simplify_once(mesh, 3 * (size_t)triangles, normal_weight));
    }
    return error * scale_of(mesh);
}

double lod_meshopt_cluster_vertices(lod_mesh *mesh, uint32_t triangles) {
    float error = 0;
    if (lod_mesh_triangles(mesh) > triangles)
        mesh->index_count =
            (uint32_t)meshopt_simplifySloppy(mesh->indices, mesh->indices, mesh->index_count, mesh->vertices->position,
                                             mesh->vertex_count, sizeof(lod_vertex),
#if MESHOPTIMIZER_VERSION >= 250
                                             NULL, /* No vertex is locked. */
#endif
                                             3 * (size_t)triangles, FLT_MAX, &error);
    return error * scale_of(mesh);
}
