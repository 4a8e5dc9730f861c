#include "trace.h"

#include "charts.h"
#include "topology.h"

enum {
    SAMPLE_TARGET = 30000, /* A mesh with fewer triangles than this is sampled inside its faces too. */
    MAX_DIVISIONS = 8,
    REBUILD_COST = 30 /* Building a hierarchy takes about as long as looking at each triangle this often. */
};

/* A point of the full mesh, filed under a triangle that is no further from it than the worst error so far. */
typedef struct sample {
    float position[3];
    uint32_t next;
    uint16_t chart; /* If not 0, only that chart's triangles count, as in the yardstick. */
} sample;

typedef struct tracer {
    lod_topology topology;
    sample *samples;
    uint32_t sample_count;
    uint32_t *first_samples; /* For each triangle. */
    /* For searches of the whole mesh: a hierarchy of it as it once was, and the triangles that have moved since. */
    lod_pool surface_pool;
    lod_surface surface;
    uint32_t *moved, moved_count;
    bool *has_moved;
    uint64_t visits; /* To moved triangles, since the hierarchy was built. */
    const lod_mesh *full;
    const float *chart_widths;
    vec position; /* Of the sample in hand. */
    uint16_t chart;
    double worst;
} tracer;

static void file_sample(tracer *t, uint32_t index, uint32_t triangle) {
    t->samples[index].next = t->first_samples[triangle];
    t->first_samples[triangle] = index;
}

static void add_sample(tracer *t, vec position, uint32_t triangle) {
    vec_store(position, t->samples[t->sample_count].position);
    file_sample(t, t->sample_count++, triangle);
}

/* The triangle's grid of `divisions` to a side, less its corners. */
static void sample_face(tracer *t, uint32_t triangle, uint32_t divisions) {
    vec p[3];
    lod_topology_positions(&t->topology, 3 * triangle, p);
    vec u = vec_scale(vec_sub(p[1], p[0]), 1.0 / divisions), v = vec_scale(vec_sub(p[2], p[0]), 1.0 / divisions);
    for (uint32_t i = 0; i < divisions; i++)
        for (uint32_t j = i == 0; j < divisions && i + j <= divisions; j++)
            add_sample(t, vec_add(p[0], vec_add(vec_scale(u, i), vec_scale(v, j))), triangle);
    if (t->chart_widths && lod_chart_of(t->full, triangle)) {
        t->samples[t->sample_count].chart = lod_chart_of(t->full, triangle);
        add_sample(t, triangle_centroid(p), triangle);
    }
}

static void note_move(tracer *t, uint32_t triangle) {
    if (!t->has_moved[triangle])
        t->moved[t->moved_count++] = triangle;
    t->has_moved[triangle] = true;
}

static lod_status prepare(tracer *t, lod_pool *pool, const lod_mesh *full) {
    uint32_t triangles = lod_mesh_triangles(full);
    uint32_t divisions = (uint32_t)clamp(sqrt((double)SAMPLE_TARGET / triangles), 1, MAX_DIVISIONS);
    size_t per_face = (divisions + 1) * (divisions + 2) / 2 - 3 + (t->chart_widths != NULL);
    t->samples = lod_pool_take(pool, full->vertex_count + per_face * triangles, sizeof *t->samples);
    t->first_samples = lod_pool_take(pool, triangles, sizeof *t->first_samples);
    t->moved = lod_pool_take(pool, triangles, sizeof *t->moved);
    t->has_moved = lod_pool_take(pool, triangles, sizeof *t->has_moved);
    if (lod_topology_create(pool, full, &t->topology) != LOD_OK)
        return LOD_NO_MEMORY;

    for (uint32_t triangle = 0; triangle < triangles; triangle++) {
        t->first_samples[triangle] = LOD_NONE;
        note_move(t, triangle);
        sample_face(t, triangle, divisions);
    }
    for (const lod_point *point = t->topology.points; point < t->topology.points + full->vertex_count; point++)
        if (point->corner_count)
            add_sample(t, vec_load(point->position), point->first_corner / 3);
    return LOD_OK;
}

static bool is_gone(const tracer *t, uint32_t triangle) {
    return t->topology.corners[3 * (size_t)triangle].point == LOD_NONE;
}

static double distance2_to(const void *context, uint32_t triangle) {
    const tracer *t = context;
    if (is_gone(t, triangle) || (t->chart && lod_chart_of(t->full, triangle) != t->chart))
        return INFINITY;
    vec p[3];
    lod_topology_positions(&t->topology, 3 * triangle, p);
    return triangle_distance2(t->position, p);
}

/* Returns whether the search can stop. */
static bool try_triangle(const tracer *t, uint32_t triangle, lod_nearest *found) {
    double distance2 = distance2_to(t, triangle);
    if (distance2 < found->distance2) {
        found->distance2 = distance2;
        found->triangle = triangle;
    }
    return distance2 <= found->enough2;
}

static bool try_fan(const tracer *t, uint32_t point, lod_nearest *found) {
    LOD_EACH_CORNER (corner, &t->topology, point)
        if (try_triangle(t, corner / 3, found))
            return true;
    return false;
}

static bool try_neighbours(const tracer *t, uint32_t point, lod_nearest *found) {
    LOD_EACH_CORNER (corner, &t->topology, point)
        if (try_fan(t, lod_topology_neighbour(&t->topology, corner, 1), found))
            return true;
    return false;
}

/* Without memory, the old hierarchy is gone and the pool says so. */
static void rebuild_surface(tracer *t) {
    lod_pool_destroy(&t->surface_pool);
    if (lod_surface_reserve(&t->surface_pool, t->topology.triangle_count, &t->surface) != LOD_OK)
        return;
    for (uint32_t triangle = 0, count = 0; triangle < lod_mesh_triangles(t->full); triangle++) {
        t->has_moved[triangle] = false;
        if (is_gone(t, triangle))
            continue;
        vec p[3];
        lod_topology_positions(&t->topology, 3 * triangle, p);
        lod_surface_set(&t->surface, count++, p, triangle);
    }
    lod_surface_build(&t->surface);
    t->moved_count = 0;
    t->visits = 0;
}

/* Another part of the mesh may pass closer, and after a part has vanished there is nothing else. */
static void try_everything(tracer *t, lod_nearest *found) {
    if (t->visits > (uint64_t)REBUILD_COST * t->topology.triangle_count + lod_mesh_triangles(t->full) / 8)
        rebuild_surface(t);
    if (t->surface.nodes)
        lod_surface_search(&t->surface, t->position, distance2_to, t, found);
    for (uint32_t i = 0; i < t->moved_count && found->distance2 > found->enough2; t->visits++) {
        uint32_t triangle = t->moved[i];
        if (is_gone(t, triangle)) {
            t->moved[i] = t->moved[--t->moved_count];
            continue;
        }
        vec p[3];
        lod_topology_positions(&t->topology, 3 * triangle, p);
        double reach2 = greater(vec_distance2(p[0], p[1]), vec_distance2(p[0], p[2]));
        if (vec_distance2(t->position, p[0]) < 2 * (reach2 + found->distance2))
            try_triangle(t, triangle, found);
        i++;
    }
}

/* Moves a triangle's samples to the front of `list`, and returns the longer list. */
static uint32_t take_samples(tracer *t, uint32_t triangle, uint32_t list) {
    for (uint32_t index = t->first_samples[triangle], next; index != LOD_NONE; index = next) {
        next = t->samples[index].next;
        t->samples[index].next = list;
        list = index;
    }
    t->first_samples[triangle] = LOD_NONE;
    return list;
}

/* Files the samples again around `point`, raising the worst error where one has no triangle near enough. */
static void refile_samples(tracer *t, uint32_t list, uint32_t point) {
    uint32_t corner = t->topology.points[point].first_corner;
    uint32_t last = corner == LOD_NONE ? 0 : corner / 3; /* Neighbours in the list are mostly close together. */
    for (uint32_t index = list, next; index != LOD_NONE; index = next) {
        next = t->samples[index].next;
        t->position = vec_load(t->samples[index].position);
        t->chart = t->samples[index].chart;
        double share = t->chart ? LOD_CHART_SHARE : 1, most = t->chart ? t->chart_widths[t->chart] : INFINITY,
               enough = t->worst / share;
        if (most <= enough) /* Its whole chart is lost in the error now. */
            continue;
        lod_nearest found = {most * most, enough * enough, last};
        if (!try_triangle(t, last, &found) && !try_fan(t, point, &found) && !try_neighbours(t, point, &found)) {
            try_everything(t, &found);
            t->worst = greater(t->worst, share * sqrt(found.distance2));
        }
        last = found.triangle;
        file_sample(t, index, last);
    }
}

lod_status lod_trace(const lod_progressive *progressive, const lod_yardstick *yardstick, float *errors) {
    lod_pool pool = lod_pool_create(&progressive->pool.allocator);
    tracer t = {.full = progressive->full,
                .chart_widths = yardstick->chart_widths,
                .worst = yardstick->zero,
                .surface_pool = lod_pool_create(&pool.allocator)};
    lod_status status = prepare(&t, &pool, progressive->full);
    uint32_t hint = 0;
    errors[0] = 0;
    for (uint32_t i = 1; status == LOD_OK && i <= progressive->last_step; i++) {
        const lod_step *step = &progressive->steps[i];
        uint32_t list = LOD_NONE;
        LOD_EACH_CORNER (corner, &t.topology, step->kept)
            list = take_samples(&t, corner / 3, list);
        LOD_EACH_CORNER (corner, &t.topology, step->removed)
            list = take_samples(&t, corner / 3, list);
        lod_topology_collapse(&t.topology, step->kept, step->removed,
                              progressive->vertices[step->vertex_count - 1].position);
        LOD_EACH_CORNER (corner, &t.topology, step->kept) {
            vec p[3];
            lod_topology_positions(&t.topology, corner, p);
            note_move(&t, corner / 3);
            t.worst = lod_yardstick_probe(yardstick, p, t.worst, &hint);
        }
        refile_samples(&t, list, step->kept);
        errors[i] = t.worst > yardstick->zero ? (float)t.worst : 0;
        status = t.surface_pool.failed ? LOD_NO_MEMORY : LOD_OK;
    }
    lod_pool_destroy(&t.surface_pool);
    lod_pool_destroy(&pool);
    return status;
}
