#include "trace.h"

#include "topology.h"

enum {
    SAMPLE_TARGET = 30000, /* A mesh with fewer triangles than this is sampled inside its faces too. */
    MAX_DIVISIONS = 8,
    SCAN_ALLOWANCE = 200 /* Triangles that searches of the whole mesh may visit, for each of the full mesh's. */
};

/* A point of the full mesh, filed under a triangle that is no further from it than the worst error so far. */
typedef struct sample {
    float position[3];
    uint32_t next;
} sample;

typedef struct tracer {
    lod_topology topology;
    sample *samples;
    uint32_t sample_count;
    uint32_t *first_samples; /* For each triangle. */
    uint32_t *scanned;       /* Triangles that were still there at the last search of the whole mesh. */
    uint32_t scanned_count;
    int64_t scan_budget;
    double worst;
} tracer;

typedef struct nearest {
    vec position;
    double enough2, distance2;
    uint32_t triangle;
} nearest;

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
}

static lod_status prepare(tracer *t, lod_pool *pool, const lod_mesh *full) {
    uint32_t triangles = lod_mesh_triangles(full);
    uint32_t divisions = (uint32_t)clamp(sqrt((double)SAMPLE_TARGET / triangles), 1, MAX_DIVISIONS);
    size_t per_face = (divisions + 1) * (divisions + 2) / 2 - 3;
    t->samples = lod_pool_take(pool, full->vertex_count + per_face * triangles, sizeof *t->samples);
    t->first_samples = lod_pool_take(pool, triangles, sizeof *t->first_samples);
    t->scanned = lod_pool_take(pool, triangles, sizeof *t->scanned);
    if (lod_topology_create(pool, full, &t->topology) != LOD_OK)
        return LOD_NO_MEMORY;
    t->scan_budget = SCAN_ALLOWANCE * (int64_t)greater(triangles, SAMPLE_TARGET);
    for (uint32_t triangle = 0; triangle < triangles; triangle++) {
        t->first_samples[triangle] = LOD_NONE;
        t->scanned[t->scanned_count++] = triangle;
        sample_face(t, triangle, divisions);
    }
    for (const lod_point *point = t->topology.points; point < t->topology.points + full->vertex_count; point++)
        if (point->corner_count)
            add_sample(t, vec_load(point->position), point->first_corner / 3);
    return LOD_OK;
}

/* Returns whether the search can stop. */
static bool try_triangle(const tracer *t, uint32_t triangle, nearest *found) {
    if (t->topology.corners[3 * (size_t)triangle].point == LOD_NONE)
        return false;
    vec p[3];
    lod_topology_positions(&t->topology, 3 * triangle, p);
    double distance2 = triangle_distance2(found->position, p);
    if (distance2 < found->distance2) {
        found->distance2 = distance2;
        found->triangle = triangle;
    }
    return distance2 <= found->enough2;
}

static bool try_fan(const tracer *t, uint32_t point, nearest *found) {
    LOD_EACH_CORNER (corner, &t->topology, point)
        if (try_triangle(t, corner / 3, found))
            return true;
    return false;
}

static bool try_neighbours(const tracer *t, uint32_t point, nearest *found) {
    LOD_EACH_CORNER (corner, &t->topology, point)
        if (try_fan(t, lod_topology_neighbour(&t->topology, corner, 1), found))
            return true;
    return false;
}

/* Another part of the mesh may pass closer. Once the budget is spent the error can only be overstated. */
static void try_everything(tracer *t, nearest *found) {
    if (t->scan_budget < 0)
        return;
    t->scan_budget -= t->scanned_count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < t->scanned_count; i++) {
        uint32_t triangle = t->scanned[i];
        if (t->topology.corners[3 * (size_t)triangle].point == LOD_NONE)
            continue;
        t->scanned[kept++] = triangle;
        vec p[3];
        lod_topology_positions(&t->topology, 3 * triangle, p);
        double reach2 = greater(vec_distance2(p[0], p[1]), vec_distance2(p[0], p[2]));
        if (vec_distance2(found->position, p[0]) < 2 * (reach2 + found->distance2))
            try_triangle(t, triangle, found);
    }
    t->scanned_count = kept;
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
    uint32_t last = t->topology.points[point].first_corner / 3; /* Neighbours in the list are mostly close together. */
    for (uint32_t index = list, next; index != LOD_NONE; index = next) {
        next = t->samples[index].next;
        nearest found = {vec_load(t->samples[index].position), t->worst * t->worst, INFINITY, last};
        if (!try_triangle(t, last, &found) && !try_fan(t, point, &found) && !try_neighbours(t, point, &found)) {
            try_everything(t, &found);
            t->worst = greater(t->worst, sqrt(found.distance2));
        }
        last = found.triangle;
        file_sample(t, index, last);
    }
}

lod_status lod_trace(const lod_progressive *progressive, const lod_yardstick *yardstick, float *errors) {
    lod_pool pool = lod_pool_create(&progressive->pool.allocator);
    tracer t = {.worst = yardstick->zero};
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
            t.worst = lod_yardstick_probe(yardstick, p, t.worst, &hint);
        }
        refile_samples(&t, list, step->kept);
        errors[i] = t.worst > yardstick->zero ? (float)t.worst : 0;
    }
    lod_pool_destroy(&pool);
    return status;
}
