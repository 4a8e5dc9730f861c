#include "simplify/attribute_transfer.h"

#include <string.h>

#include "mesh/bvh.h"

#define UV_SLACK 2.0 /* How much faster than on the source triangle UVs may change on the way to a corner. */
enum {
    MAX_CANDIDATES = 64 /* Of the vertices at one point: a flat-shaded cone's apex has thousands. */
};

typedef struct transfer {
    const lod_mesh *source;
    const lod_border *border;
    uint32_t *remap, *nexts; /* Lists of the vertices that were welded. */
    lod_bvh bvh;             /* Only for LOD_WELD_POSITION. */
    vec centroid, normal;    /* Of the triangle in hand. */
    double size2;
} transfer;

/* The far side of a thin wall is near too, so facing away counts as distance. */
static double oriented_distance2(const void *context, uint32_t triangle) {
    const transfer *t = context;
    vec corner[3];
    lod_mesh_corners(t->source, triangle, corner);
    double turn = 1 - vec_dot(vec_normalize(triangle_normal(corner), (vec){0}), t->normal);
    return triangle_distance2(t->centroid, corner) + 0.02 * turn * turn * t->size2;
}

static double uv_distance(const lod_vertex *a, const lod_vertex *b) {
    return hypot((double)a->uv[0] - b->uv[0], (double)a->uv[1] - b->uv[1]);
}

static double distance(const lod_vertex *a, const lod_vertex *b) {
    return sqrt(vec_distance2(vec_load(a->position), vec_load(b->position)));
}

/* Among the vertices like this one, that whose normal suits the triangle best. With a `guide`, only those count that
 * continue its chart at about this rate of UV for length; NULL if there is none. */
static const lod_vertex *choose_vertex(const transfer *t, uint32_t like, const lod_vertex *guide, double rate) {
    const lod_vertex *vertices = t->source->vertices, *best = NULL;
    for (uint32_t v = t->remap[like], tried = 0; v != LOD_NONE && tried < MAX_CANDIDATES; v = t->nexts[v], tried++) {
        const lod_vertex *candidate = &vertices[v];
        if (guide && (candidate->chart != guide->chart || candidate->material != guide->material ||
                      uv_distance(candidate, guide) > UV_SLACK * rate * distance(candidate, guide)))
            continue;
        if (!best || vec_dot(vec_load(candidate->normal), t->normal) > vec_dot(vec_load(best->normal), t->normal))
            best = candidate;
    }
    return best;
}

/* A corner that lies outside the chart under its triangle borrows from the nearest corner of the triangle there. */
static lod_vertex vertex_from(const transfer *t, uint32_t like, uint32_t triangle) {
    const lod_vertex *vertices = t->source->vertices, *own = &vertices[like];
    const uint32_t *under = &t->source->indices[3 * (size_t)triangle];
    const lod_vertex *guide = &vertices[under[0]];
    double rate = 0;
    for (int i = 0; i < 3; i++) {
        const lod_vertex *a = &vertices[under[i]], *b = &vertices[under[(i + 1) % 3]];
        rate = greater(rate, uv_distance(a, b) / greater(distance(a, b), 1e-30));
        guide = distance(a, own) < distance(guide, own) ? a : guide;
    }
    const lod_vertex *found = choose_vertex(t, like, guide, rate);
    lod_vertex made = found ? *found : *guide;
    memcpy(made.position, own->position, sizeof made.position);
    made.binding = found ? found->binding : own->binding;
    if (!found && lod_border_has(t->border, own->position))
        memcpy(made.normal, choose_vertex(t, like, NULL, 0)->normal, sizeof made.normal);
    return made;
}

static void transfer_triangle(transfer *t, const lod_mesh *simplified, uint32_t triangle, lod_vertex out[3]) {
    vec corner[3];
    lod_mesh_corners(simplified, triangle, corner);
    t->centroid = triangle_centroid(corner);
    t->normal = vec_normalize(triangle_normal(corner), (vec){0});
    t->size2 = vec_length(triangle_normal(corner));
    lod_nearest under = {.distance2 = INFINITY};
    if (t->bvh.nodes)
        lod_bvh_search(&t->bvh, t->centroid, oriented_distance2, t, &under);
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t like = simplified->indices[3 * triangle + i];
        out[i] = t->bvh.nodes ? vertex_from(t, like, under.triangle) : *choose_vertex(t, like, NULL, 0);
    }
}

static lod_status prepare(transfer *t, lod_pool *pool, lod_weld_mode weld_mode) {
    const lod_mesh *source = t->source;
    t->remap = lod_pool_take(pool, source->vertex_count, sizeof *t->remap);
    t->nexts = lod_pool_take(pool, source->vertex_count, sizeof *t->nexts);
    if (pool->failed || lod_mesh_weld_remap(&pool->allocator, source, weld_mode, t->remap) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < source->vertex_count; v++) {
        t->nexts[v] = t->remap[v] == v ? LOD_NONE : t->nexts[t->remap[v]];
        if (t->remap[v] != v)
            t->nexts[t->remap[v]] = v;
    }
    return weld_mode == LOD_WELD_POSITION ? lod_bvh_create(pool, source, &t->bvh) : LOD_OK;
}

lod_status lod_transfer_attributes(const lod_allocator *allocator, const lod_mesh *source, const lod_mesh *simplified,
                                   lod_weld_mode weld_mode, const lod_border *border, lod_mesh *result) {
    assert(weld_mode != LOD_WELD_EXACT && simplified->vertices == source->vertices);
    *result = (lod_mesh){0};
    lod_pool pool = lod_pool_create(allocator);
    uint32_t count = simplified->index_count;
    lod_mesh corners = {.vertex_count = count, .index_count = count};
    corners.vertices = lod_pool_take(&pool, count, sizeof(lod_vertex));
    corners.indices = lod_pool_take(&pool, count, sizeof(uint32_t));
    transfer t = {.source = source, .border = border};
    lod_status status = prepare(&t, &pool, weld_mode);
    for (uint32_t i = 0; status == LOD_OK && i < count; i++) {
        corners.indices[i] = i;
        if (i % 3 == 0)
            transfer_triangle(&t, simplified, i / 3, &corners.vertices[i]);
    }
    if (status == LOD_OK)
        status = lod_mesh_weld(allocator, &corners, result);
    return lod_pool_finish(&pool, status);
}
