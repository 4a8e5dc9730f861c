#include "unwrap/segmentation.h"

#include "core/sort.h"
#include "core/union_find.h"

#define SHARPEST_FOLD 0.0f /* The cosine of the sharpest edge that a patch may cross. */
#define LEAST_CONTACT 0.15 /* Of the smaller patch's outline. Patches that touch by less would pack badly. */

enum {
    MAX_ROUNDS = 12 /* At each width of the cone. */
};

/* The cosine between a patch's axis and each of its normals. */
static const double cones[] = {0.97, 0.85, 0.65, 0.45, 0.25};

typedef struct segmenter {
    const lod_surface *surface;
    lod_segmentation *made;
    uint32_t count, *parents, *lasts;
    uint32_t *merged_in; /* For each patch: the last round that changed it. */
    double *outlines;
    bool *thin;
    lod_keyed *pairs, *spare; /* Room for one for each corner. */
} segmenter;

static double edge_length(const lod_mesh *mesh, uint32_t triangle, uint32_t edge) {
    vec corner[3];
    lod_mesh_corners(mesh, triangle, corner);
    return sqrt(vec_distance2(corner[(edge + 1) % 3], corner[(edge + 2) % 3]));
}

/* Both triangles must have the same vertices there, since a chart has one UV for each. */
static bool may_cross(const segmenter *s, uint32_t triangle, uint32_t edge) {
    const lod_face *face = &s->surface->faces[triangle];
    const uint32_t other = face->neighbours[edge];
    return other != LOD_NONE && !(face->barriers >> edge & LOD_AT_SEAMS) && !s->thin[triangle] && !s->thin[other] &&
           lod_dot3(face->normal, s->surface->faces[other].normal) > SHARPEST_FOLD;
}

/* Each edge between two patches, sorted by the pair. */
static lod_keyed *list_edges(segmenter *s, uint32_t *count) {
    *count = 0;
    for (uint32_t t = 0; t < s->count; t++) {
        for (uint32_t edge = 0; edge < 3; edge++) {
            if (!may_cross(s, t, edge))
                continue;
            const uint32_t own = lod_union_find_root(s->parents, t),
                           other = lod_union_find_root(s->parents, s->surface->faces[t].neighbours[edge]);
            if (own < other)
                s->pairs[(*count)++] = (lod_keyed){(uint64_t)own << 32 | other, {t, edge}};
        }
    }
    return lod_sort(s->pairs, s->spare, *count);
}

/* The pairs of patches, best first. The low half of each key is the length that they share. */
static lod_keyed *rank_pairs(segmenter *s, uint32_t *count) {
    uint32_t edge_count;
    lod_keyed *edges = list_edges(s, &edge_count), *ranked = edges == s->pairs ? s->spare : s->pairs;
    *count = 0;
    for (uint32_t first = 0, end = 0; first < edge_count; first = end) {
        double shared = 0;
        for (; end < edge_count && edges[end].key == edges[first].key; end++)
            shared += edge_length(s->surface->mesh, edges[end].values[0], edges[end].values[1]);
        const uint32_t a = (uint32_t)(edges[first].key >> 32), b = (uint32_t)edges[first].key;
        const double contact = shared / lesser(s->outlines[a], s->outlines[b]),
                     agreement = 1 + vec_dot(vec_normalize(s->made->patches[a].facing, (vec){0}),
                                             vec_normalize(s->made->patches[b].facing, (vec){0}));
        if (contact >= LEAST_CONTACT)
            ranked[(*count)++] = (lod_keyed){(uint64_t)~lod_float_key((float)(contact * agreement * agreement)) << 32 |
                                                 lod_float_key((float)shared),
                                             {a, b}};
    }
    return lod_sort(ranked, edges, *count);
}

static bool fits_cone(const segmenter *s, uint32_t patch, vec axis, double cone) {
    for (uint32_t t = patch; t != LOD_NONE; t = s->made->next[t])
        if (vec_dot(axis, vec_load(s->surface->faces[t].normal)) < cone)
            return false;
    return true;
}

static bool try_merge(segmenter *s, const lod_keyed *pair, double cone) {
    const uint32_t a = pair->values[0], b = pair->values[1], bits = (uint32_t)pair->key;
    lod_patch *patches = s->made->patches;
    const lod_patch both = {vec_add(patches[a].facing, patches[b].facing), patches[a].count + patches[b].count};
    const vec axis = vec_normalize(both.facing, (vec){0});
    if (both.count > LOD_MAX_PATCH_TRIANGLES || !fits_cone(s, b, axis, cone) || !fits_cone(s, a, axis, cone))
        return false;
    float shared;
    memcpy(&shared, &bits, sizeof shared);
    s->outlines[a] = greater(s->outlines[a] + s->outlines[b] - 2.0 * shared, 1e-30);
    patches[a] = both;
    patches[b].count = 0;
    s->made->next[s->lasts[a]] = b;
    s->lasts[a] = s->lasts[b];
    s->parents[b] = a;
    return true;
}

/* Each patch merges once at most. Returns whether any did. */
static bool merge_round(segmenter *s, uint32_t round, double cone) {
    uint32_t count;
    bool any = false;
    for (const lod_keyed *pair = rank_pairs(s, &count), *end = pair + count; pair < end; pair++) {
        uint32_t *first = &s->merged_in[pair->values[0]], *second = &s->merged_in[pair->values[1]];
        if (*first != round && *second != round && try_merge(s, pair, cone)) {
            *first = *second = round;
            any = true;
        }
    }
    return any;
}

static void start_patches(segmenter *s, double thinnest) {
    for (uint32_t t = 0; t < s->count; t++) {
        const vec normal = lod_mesh_normal(s->surface->mesh, t);
        s->made->patches[t] = (lod_patch){normal, 1};
        s->made->next[t] = LOD_NONE;
        s->parents[t] = s->lasts[t] = t;
        for (uint32_t edge = 0; edge < 3; edge++)
            s->outlines[t] += edge_length(s->surface->mesh, t, edge);
        s->thin[t] = vec_length(normal) <= thinnest * s->outlines[t] / 2;
    }
}

lod_status lod_segment(lod_pool *pool, const lod_surface *surface, double thinnest, lod_segmentation *made) {
    const uint32_t count = lod_mesh_triangles(surface->mesh);
    lod_pool scratch = lod_pool_create(&pool->allocator);
    segmenter s = {.surface = surface, .made = made, .count = count};
    made->patches = lod_pool_take(pool, count, sizeof *made->patches);
    made->next = lod_pool_take(pool, count, sizeof *made->next);
    s.parents = lod_pool_take(&scratch, count, sizeof *s.parents);
    s.lasts = lod_pool_take(&scratch, count, sizeof *s.lasts);
    s.merged_in = lod_pool_take(&scratch, count, sizeof *s.merged_in);
    s.outlines = lod_pool_take(&scratch, count, sizeof *s.outlines);
    s.thin = lod_pool_take(&scratch, count, sizeof *s.thin);
    s.pairs = lod_pool_take(&scratch, count, 3 * sizeof *s.pairs);
    s.spare = lod_pool_take(&scratch, count, 3 * sizeof *s.spare);
    if (pool->failed || scratch.failed)
        return lod_pool_finish(&scratch, LOD_NO_MEMORY);
    start_patches(&s, thinnest);
    uint32_t round = 0;
    for (size_t i = 0; i < sizeof cones / sizeof *cones; i++)
        for (uint32_t tries = 0; tries < MAX_ROUNDS && merge_round(&s, ++round, cones[i]);)
            tries++;
    return lod_pool_finish(&scratch, LOD_OK);
}
