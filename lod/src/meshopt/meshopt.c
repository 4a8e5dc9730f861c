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

/* Whether some vertex seems to have many hundreds of triangles. The better orderings take quadratic time on its fan. */
static bool has_hub(const lod_mesh *mesh) {
    enum {
        BUCKETS = 256,
        HUB_CORNERS = 500
    };
    uint32_t counts[BUCKETS] = {0}, usual = mesh->index_count / BUCKETS;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (++counts[mesh->indices[i] % BUCKETS] > usual + usual / 2 + HUB_CORNERS)
            return true;
    return false;
}

void lod_meshopt_order_for_cache(lod_mesh *mesh, bool quickly) {
    if (quickly || has_hub(mesh))
        meshopt_optimizeVertexCacheFifo(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count, 16);
    else
        meshopt_optimizeVertexCache(mesh->indices, mesh->indices, mesh->index_count, mesh->vertex_count);
}

/* The attribute metric, the locks and pruning have been stable since 0.22; updates and the permissive mode since 0.25.
 */
#define HAS_ATTRIBUTES (MESHOPTIMIZER_VERSION >= 220)
#define HAS_UPDATE (MESHOPTIMIZER_VERSION >= 250)

bool lod_meshopt_moves_vertices(void) {
    return HAS_UPDATE;
}

static double scale_of(const lod_mesh *mesh) {
    return meshopt_simplifyScale(mesh->vertices->position, mesh->vertex_count, sizeof(lod_vertex));
}

#if HAS_ATTRIBUTES
/* meshoptimizer's weight for normals, over lodbench's. More suits scans, and less suits props. */
#define NORMAL_SHARE 0.6
#define COLOR_WEIGHT 1.0
#define UV_WEIGHT 1.0 /* A texture that slides counts this share of a surface that moves as far. */

enum {
    COLOR_AT = 3,
    UV_AT = 7,
    ATTRIBUTES = 11 /* The normal, the colour and two sets of UVs. */
};

static const float *uv_of(const lod_vertex *vertex, int set) {
    return set ? vertex->uv1 : vertex->uv;
}

/* The length of surface that one unit of UV covers, over the mesh's extent; 0 without UVs. */
static double uv_scale(const lod_mesh *mesh, int set) {
    double area = 0, uv_area = 0;
    for (const uint32_t *own = mesh->indices; own < mesh->indices + mesh->index_count; own += 3) {
        vec corners[3], uvs[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = vec_load(mesh->vertices[own[i]].position);
            uvs[i] = (vec){uv_of(&mesh->vertices[own[i]], set)[0], uv_of(&mesh->vertices[own[i]], set)[1], 0};
        }
        double mapped = vec_length(triangle_normal(uvs));
        area += mapped > 0 ? vec_length(triangle_normal(corners)) : 0;
        uv_area += mapped;
    }
    return uv_area > 0 ? sqrt(area / uv_area) / scale_of(mesh) : 0;
}

static void pack_attributes(const lod_mesh *mesh, float normal_weight, float (*values)[ATTRIBUTES], float *weights) {
    const double uv_scales[2] = {uv_scale(mesh, 0), uv_scale(mesh, 1)};
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const lod_vertex *vertex = &mesh->vertices[v];
        memcpy(values[v], vertex->normal, sizeof vertex->normal);
        for (int i = 0; i < 4; i++) {
            values[v][COLOR_AT + i] = (float)vertex->color[i] / 255;
            values[v][UV_AT + i] = uv_of(vertex, i / 2)[i % 2];
        }
        for (int i = 0; i < ATTRIBUTES; i++)
            if (values[v][i] != values[0][i])
                weights[i] = (float)(i < COLOR_AT ? NORMAL_SHARE * normal_weight
                                     : i < UV_AT  ? COLOR_WEIGHT
                                                  : UV_WEIGHT * uv_scales[(i - UV_AT) / 2]);
    }
}
#endif

#if HAS_UPDATE
static void unpack_attributes(const float values[ATTRIBUTES], lod_vertex *vertex) {
    if (vec_distance2(vec_load(values), vec_load(vertex->normal)) > 0)
        vec_store(vec_normalize(vec_load(values), vec_load(vertex->normal)), vertex->normal);
    for (int i = 0; i < 4; i++)
        vertex->color[i] = (uint8_t)(255 * clamp(values[COLOR_AT + i], 0, 1) + 0.5);
    memcpy(vertex->uv, values + UV_AT, sizeof vertex->uv);
    memcpy(vertex->uv1, values + UV_AT + 2, sizeof vertex->uv1);
}

/* The permissive mode may cross hard edges, but no seam: a triangle must keep to one chart and one material. */
static lod_status protect_seams(lod_pool *pool, const lod_mesh *mesh, const uint8_t *locked, const uint8_t **flags) {
    uint32_t *points = lod_pool_take(pool, mesh->vertex_count, sizeof *points);
    uint8_t *own = lod_pool_take(pool, mesh->vertex_count, 1);
    if (pool->failed)
        return LOD_NO_MEMORY;
    meshopt_generatePositionRemap(points, mesh->vertices->position, mesh->vertex_count, sizeof(lod_vertex));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const lod_vertex *a = &mesh->vertices[v], *b = &mesh->vertices[points[v]];
        bool seam = a->chart != b->chart || a->material != b->material || a->binding != b->binding ||
                    a->uv[0] != b->uv[0] || a->uv[1] != b->uv[1] || memcmp(a->color, b->color, sizeof a->color) != 0;
        own[points[v]] |= seam ? meshopt_SimplifyVertex_Protect : 0;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        own[v] = (uint8_t)((own[points[v]] & meshopt_SimplifyVertex_Protect) |
                           (locked && locked[v] ? meshopt_SimplifyVertex_Lock : 0));
    *flags = own;
    return LOD_OK;
}
#endif

static lod_status simplify_once(const lod_allocator *allocator, const lod_meshopt_target *wanted, lod_mesh *mesh,
                                float *error) {
    lod_pool pool = lod_pool_create(allocator);
    float *positions = mesh->vertices->position;
    const size_t stride = sizeof(lod_vertex), target = 3 * (size_t)wanted->triangles;
#if HAS_ATTRIBUTES
    float(*values)[ATTRIBUTES] = lod_pool_take(&pool, mesh->vertex_count, sizeof *values), weights[ATTRIBUTES] = {0};
    const uint8_t *flags = wanted->locked;
    unsigned options = wanted->by_attributes && !wanted->locked ? meshopt_SimplifyPrune : 0;
    if (!values)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    if (wanted->by_attributes)
        pack_attributes(mesh, wanted->normal_weight, values, weights);
#if HAS_UPDATE
    options |= wanted->by_attributes ? meshopt_SimplifyPermissive : 0;
    if (wanted->by_attributes && protect_seams(&pool, mesh, wanted->locked, &flags) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    if (wanted->updates) {
        mesh->index_count = (uint32_t)meshopt_simplifyWithUpdate(
            mesh->indices, mesh->index_count, positions, mesh->vertex_count, stride, values[0], sizeof *values, weights,
            ATTRIBUTES, flags, target, FLT_MAX, options, error);
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            unpack_attributes(values[v], &mesh->vertices[v]);
        return lod_pool_finish(&pool, LOD_OK);
    }
#endif
    mesh->index_count = (uint32_t)meshopt_simplifyWithAttributes(
        mesh->indices, mesh->indices, mesh->index_count, positions, mesh->vertex_count, stride, values[0],
        sizeof *values, weights, ATTRIBUTES, flags, target, FLT_MAX, options, error);
#else
    mesh->index_count = (uint32_t)meshopt_simplify(mesh->indices, mesh->indices, mesh->index_count, positions,
                                                   mesh->vertex_count, stride, target, FLT_MAX, 0, error);
#endif
    return lod_pool_finish(&pool, LOD_OK);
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

lod_status lod_meshopt_simplify(const lod_allocator *allocator, const lod_meshopt_target *wanted, lod_mesh *mesh,
                                double *error) {
    assert(mesh->vertex_count > 0 && mesh->index_count % 3 == 0 && (wanted->by_attributes || !wanted->updates));
    lod_mesh work = *mesh;
    if (wanted->locked && !HAS_ATTRIBUTES && lock_by_duplicates(allocator, &work, wanted->locked) != LOD_OK)
        return LOD_NO_MEMORY;
    *error = 0;
    lod_status status = LOD_OK;
    /* Where it stops short, a fresh start from its own result often gets further. */
    for (uint32_t before = LOD_NONE;
         status == LOD_OK && work.index_count / 3 > wanted->triangles && work.index_count < before;) {
        before = work.index_count;
        float own = 0;
        status = simplify_once(allocator, wanted, &work, &own);
        *error = greater(*error, own);
    }
    *error *= scale_of(mesh);
    mesh->index_count = work.index_count;
    if (work.vertices != mesh->vertices)
        lod_release(allocator, work.vertices);
    return status;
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
                  : has_hub(mesh)
                      ? meshopt_buildMeshletsScan(meshlets, vertices, corners, mesh->indices, mesh->index_count,
                                                  mesh->vertex_count, MESHLET_VERTICES, LOD_MESHLET_TRIANGLES)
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
