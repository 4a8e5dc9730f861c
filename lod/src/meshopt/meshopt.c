#include "meshopt/meshopt.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#include <meshoptimizer.h>

#include "core/memory.h"
#include "core/vec.h"

void lod_meshoptimizer_version(char text[16]) {
    snprintf(text, 16, "%d.%d", MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);
}

void lod_meshopt_order_for_cache(lod_mesh *mesh, bool quickly) {
    if (quickly)
        meshopt_optimizeVertexCacheFifo(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count, 16);
    else
        meshopt_optimizeVertexCache(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count);
}

/* The attribute metric, the locks and their arguments have been stable since 0.22. */
#define HAS_ATTRIBUTES (MESHOPTIMIZER_VERSION >= 220)

static float simplify_once(lod_mesh *mesh, size_t target, float normal_weight, const uint8_t *locked) {
    const lod_vertex *first = mesh->vertices;
    float error = 0;
#if HAS_ATTRIBUTES
    const float weights[3] = {normal_weight, normal_weight, normal_weight};
    mesh->index_count = (uint32_t)meshopt_simplifyWithAttributes(
        mesh->indices, mesh->indices, mesh->index_count, first->position, mesh->vertex_count, sizeof *first,
        first->normal, sizeof *first, weights, normal_weight > 0 ? 3 : 0, locked, target, FLT_MAX, 0, &error);
#else
    (void)normal_weight;
    (void)locked;
    mesh->index_count = (uint32_t)meshopt_simplify(mesh->indices, mesh->indices, mesh->index_count, first->position,
                                                   mesh->vertex_count, sizeof *first, target, FLT_MAX, 0, &error);
#endif
    return error;
}

/* Older versions can lock only every border at once, a mesh's own included. But they never move a position that three
 * vertices share, used or not, so each locked vertex gets two more. */
static lod_status lock_by_duplicates(const lod_allocator *allocator, lod_mesh *mesh, const uint8_t *locked) {
    size_t count = mesh->vertex_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        count += locked[v] ? 2 : 0;
    lod_vertex *vertices = lod_allocate(allocator, count, sizeof *vertices);
    if (!vertices)
        return LOD_NO_MEMORY;
    memcpy(vertices, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    for (uint32_t v = 0, own = mesh->vertex_count; v < own; v++)
        for (int twin = 0; locked[v] && twin < 2; twin++)
            vertices[mesh->vertex_count++] = vertices[v];
    mesh->vertices = vertices;
    return LOD_OK;
}

static double scale_of(const lod_mesh *mesh) {
    return meshopt_simplifyScale(mesh->vertices->position, mesh->vertex_count, sizeof(lod_vertex));
}

lod_status lod_meshopt_simplify(const lod_allocator *allocator, const lod_meshopt_target *wanted, lod_mesh *mesh,
                                double *error) {
    assert(mesh->vertex_count > 0 && mesh->index_count % 3 == 0);
    lod_mesh work = *mesh;
    if (wanted->locked && !HAS_ATTRIBUTES && lock_by_duplicates(allocator, &work, wanted->locked) != LOD_OK)
        return LOD_NO_MEMORY;
    *error = 0;
    /* Where it stops short, a fresh start from its own result often gets further. */
    for (uint32_t before = LOD_NONE; work.index_count / 3 > wanted->triangles && work.index_count < before;) {
        before = work.index_count;
        *error =
            greater(*error, simplify_once(&work, 3 * (size_t)wanted->triangles, wanted->normal_weight, wanted->locked));
    }
    *error *= scale_of(mesh);
    mesh->index_count = work.index_count;
    if (work.vertices != mesh->vertices)
        lod_release(allocator, work.vertices);
    return LOD_OK;
}

double lod_meshopt_cluster_vertices(lod_mesh *mesh, uint32_t triangles) {
    float error = 0;
    if (mesh->index_count / 3 > triangles)
        mesh->index_count =
            (uint32_t)meshopt_simplifySloppy(mesh->indices, mesh->indices, mesh->index_count, mesh->vertices->position,
                                             mesh->vertex_count, sizeof(lod_vertex),
#if MESHOPTIMIZER_VERSION >= 250
                                             NULL, /* No vertex is locked. */
#endif
                                             3 * (size_t)triangles, FLT_MAX, &error);
    return error * scale_of(mesh);
}

enum {
    MESHLET_VERTICES = 192 /* Room for loose cards and flat shading; a smooth meshlet needs about 85. */
};

lod_status lod_meshopt_make_meshlets(const lod_allocator *allocator, lod_mesh *mesh, uint32_t *sizes, uint32_t *count) {
    lod_pool pool = lod_pool_create(allocator);
    size_t bound = meshopt_buildMeshletsBound(mesh->index_count, MESHLET_VERTICES, LOD_MESHLET_TRIANGLES);
    struct meshopt_Meshlet *meshlets = lod_pool_take(&pool, bound, sizeof *meshlets);
    uint32_t *vertices = lod_pool_take(&pool, bound, MESHLET_VERTICES * sizeof *vertices), *out = mesh->indices;
    uint8_t *corners = lod_pool_take(&pool, bound, (size_t)3 * LOD_MESHLET_TRIANGLES);
    size_t made = pool.failed ? 0
                              : meshopt_buildMeshlets(meshlets, vertices, corners, mesh->indices, mesh->index_count,
                                                      mesh->vertices->position, mesh->vertex_count, sizeof(lod_vertex),
                                                      MESHLET_VERTICES, LOD_MESHLET_TRIANGLES, 0);
    for (const struct meshopt_Meshlet *m = meshlets; m < meshlets + made; m++) {
        uint32_t size = sizes[(*count)++] = 3 * m->triangle_count;
        for (uint32_t i = 0; i < size; i++)
            out[i] = corners[m->triangle_offset + i];
        meshopt_optimizeVertexCache(out, out, size, m->vertex_count);
        for (uint32_t i = 0; i < size; i++, out++)
            *out = vertices[m->vertex_offset + *out];
    }
    return lod_pool_finish(&pool, LOD_OK);
}
