#include "error/samples.h"

enum {
    SAMPLE_TARGET = 30000, /* A mesh with fewer triangles than this is sampled inside all its faces, and any inside its
                              large ones. */
    MAX_DIVISIONS = 8,
    SLIVER = 4 /* A triangle gets a sample along its length for each so many of its widths. */
};

typedef struct sampler {
    lod_sample *samples;
    size_t count;
    uint32_t list;
} sampler;

static void add(sampler *s, vec position) {
    if (s->samples) {
        s->samples[s->count] = (lod_sample){.next = s->list, .look = LOD_NONE};
        vec_store(position, s->samples[s->count].position);
        s->list = (uint32_t)s->count;
    }
    s->count++;
}

/* A rod or a wire has its vertices at its ends, and when it vanishes the error is in the middle. */
static void add_along_sliver(sampler *s, const vec p[3]) {
    int first = 0;
    for (int i = 1; i < 3; i++)
        first = vec_distance2(p[i], p[(i + 1) % 3]) > vec_distance2(p[first], p[(first + 1) % 3]) ? i : first;
    vec edge = vec_sub(p[(first + 1) % 3], p[first]);
    uint32_t count =
        (uint32_t)lesser(vec_dot(edge, edge) / (SLIVER * vec_length(triangle_normal(p)) + 1e-300), MAX_DIVISIONS - 1);
    for (uint32_t i = 1; i <= count; i++)
        add(s, vec_add(p[first], vec_scale(edge, i / (count + 1.0))));
}

/* Without samples, it only counts them. */
static size_t take(const lod_mesh *mesh, bool *seen, lod_sample *samples, uint32_t *lists) {
    double least = sqrt((double)SAMPLE_TARGET / lod_mesh_triangles(mesh)), mean_area = 1e-300;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        mean_area += vec_length(lod_mesh_normal(mesh, t)) / lod_mesh_triangles(mesh);
    sampler s = {samples, 0, LOD_NONE};
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec p[3];
        lod_mesh_corners(mesh, t, p);
        s.list = LOD_NONE;
        uint32_t divisions =
            (uint32_t)clamp(greater(least, sqrt(vec_length(triangle_normal(p)) / mean_area)), 1, MAX_DIVISIONS);
        if (divisions < MAX_DIVISIONS)
            add_along_sliver(&s, p);
        vec u = vec_scale(vec_sub(p[1], p[0]), 1.0 / divisions), v = vec_scale(vec_sub(p[2], p[0]), 1.0 / divisions);
        for (uint32_t i = 0; i < divisions; i++) /* A grid, less its corners. */
            for (uint32_t j = i == 0; j < divisions && i + j <= divisions; j++)
                add(&s, vec_add(p[0], vec_add(vec_scale(u, i), vec_scale(v, j))));
        /* Counting sets each flag, and sampling clears it. */
        for (uint32_t i = 0; i < 3; i++) {
            bool *flag = &seen[mesh->indices[3 * t + i]];
            if (*flag == (samples != NULL))
                add(&s, p[i]);
            *flag = !samples;
        }
        if (samples)
            lists[t] = s.list;
    }
    return s.count;
}

lod_status lod_samples_create(lod_pool *pool, const lod_looks *looks, lod_sample **samples, uint32_t **lists) {
    const lod_mesh *mesh = &looks->mesh;
    bool *seen = lod_pool_take(pool, mesh->vertex_count, sizeof *seen);
    *lists = lod_pool_take(pool, lod_mesh_triangles(mesh), sizeof **lists);
    *samples = pool->failed ? NULL : lod_pool_take(pool, take(mesh, seen, NULL, NULL) + looks->count, sizeof **samples);
    if (pool->failed)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0, at = (uint32_t)take(mesh, seen, *samples, *lists); i < looks->count; i++, at++) {
        uint32_t *list = &(*lists)[looks->items[i].triangle];
        (*samples)[at] = (lod_sample){.next = *list, .look = i};
        *list = at;
    }
    return LOD_OK;
}
