#include "error/hausdorff_incremental.h"

#include <string.h>

#include "error/samples.h"
#include "mesh/topology.h"

enum {
    REBUILD_COST = 30 /* Building a hierarchy takes about as long as looking at each triangle this often. */
};

typedef struct tracker {
    lod_topology topology;
    lod_sample *samples; /* Each is attached to a triangle that is no further from it than the worst error so far. */
    lod_point_distance *distances; /* For each point. */
    uint32_t *first_samples;       /* For each triangle. */
    /* For searches of the whole mesh: a hierarchy of it as it once was, and the triangles that have moved since. */
    lod_pool bvh_pool;
    lod_bvh bvh;
    uint32_t *moved, moved_count;
    bool *has_moved;
    uint64_t visits; /* To moved triangles, since the hierarchy was built. */
    const lod_mesh *full;
    const lod_hausdorff *hausdorff;
    const lod_progressive *progressive;
    uint32_t *vertices; /* For each corner: its present one in the progressive mesh. */
    lod_probe probe;    /* The sample in hand, */
    vec position;
    lod_nearest found; /* and the best triangle for it so far. */
    double worst;
} tracker;

static void note_move(tracker *t, uint32_t triangle) {
    if (!t->has_moved[triangle])
        t->moved[t->moved_count++] = triangle;
    t->has_moved[triangle] = true;
}

static lod_status prepare(tracker *t, lod_pool *pool, const lod_mesh *full) {
    uint32_t triangles = lod_mesh_triangles(full);
    t->distances = lod_pool_take(pool, full->vertex_count, sizeof *t->distances);
    t->moved = lod_pool_take(pool, triangles, sizeof *t->moved);
    t->has_moved = lod_pool_take(pool, triangles, sizeof *t->has_moved);
    t->vertices = lod_pool_take(pool, full->index_count, sizeof *t->vertices);
    if (lod_topology_create(pool, full, &t->topology) != LOD_OK ||
        lod_samples_create(pool, &t->hausdorff->looks, &t->samples, &t->first_samples) != LOD_OK)
        return LOD_NO_MEMORY;
    memcpy(t->vertices, full->indices, full->index_count * sizeof *t->vertices);
    for (uint32_t triangle = 0; triangle < triangles; triangle++)
        note_move(t, triangle);
    for (uint32_t v = 0; v < full->vertex_count; v++) {
        t->distances[v].nearest = t->distances[v - (v > 0)].nearest;
        lod_hausdorff_point(t->hausdorff, vec_load(full->vertices[v].position), t->worst, &t->distances[v]);
    }
    return LOD_OK;
}

static bool is_gone(const tracker *t, uint32_t triangle) {
    return t->topology.corners[3 * (size_t)triangle].point == LOD_NONE;
}

static double distance2_to(const void *context, uint32_t triangle) {
    const tracker *t = context;
    if (is_gone(t, triangle))
        return INFINITY;
    vec p[3];
    lod_topology_positions(&t->topology, 3 * triangle, p);
    double apart2 = triangle_distance2(t->position, p);
    if (!t->probe.has_look || apart2 >= t->found.distance2)
        return apart2;
    const lod_vertex *all = t->progressive->vertices;
    const uint32_t *own = &t->vertices[3 * (size_t)triangle];
    return lod_probe_distance2(&t->probe, (const lod_vertex *const[]){&all[own[0]], &all[own[1]], &all[own[2]]});
}

/* Returns whether the search can stop. */
static bool try_triangle(const tracker *t, uint32_t triangle, lod_nearest *found) {
    double distance2 = distance2_to(t, triangle);
    if (distance2 < found->distance2) {
        found->distance2 = distance2;
        found->triangle = triangle;
    }
    return distance2 <= found->enough2;
}

static bool try_fan(const tracker *t, uint32_t point, lod_nearest *found) {
    LOD_EACH_CORNER (corner, &t->topology, point)
        if (try_triangle(t, corner / 3, found))
            return true;
    return false;
}

static bool try_neighbours(const tracker *t, uint32_t point, lod_nearest *found) {
    LOD_EACH_CORNER (corner, &t->topology, point)
        if (try_fan(t, lod_topology_neighbour(&t->topology, corner, 1), found))
            return true;
    return false;
}

/* Without memory, the old hierarchy is gone and the pool says so. */
static void rebuild_bvh(tracker *t) {
    lod_pool_destroy(&t->bvh_pool);
    if (lod_bvh_reserve(&t->bvh_pool, t->topology.triangle_count, &t->bvh) != LOD_OK)
        return;
    for (uint32_t triangle = 0, count = 0; triangle < lod_mesh_triangles(t->full); triangle++) {
        t->has_moved[triangle] = false;
        if (is_gone(t, triangle))
            continue;
        vec p[3];
        lod_topology_positions(&t->topology, 3 * triangle, p);
        lod_bvh_set(&t->bvh, count++, p, triangle);
    }
    lod_bvh_build(&t->bvh);
    t->moved_count = 0;
    t->visits = 0;
}

/* Another part of the mesh may pass closer, and after a component has vanished there is nothing else. */
static void try_everything(tracker *t, lod_nearest *found) {
    if (t->visits > (uint64_t)REBUILD_COST * t->topology.triangle_count + lod_mesh_triangles(t->full) / 8)
        rebuild_bvh(t);
    if (t->bvh.nodes)
        lod_bvh_search(&t->bvh, t->position, distance2_to, t, found);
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

/* Moves the samples of the triangles around a point to the front of *list. */
static void take_samples(tracker *t, uint32_t point, uint32_t *list) {
    LOD_EACH_CORNER (corner, &t->topology, point) {
        lod_samples_move(t->samples, t->first_samples[corner / 3], list);
        t->first_samples[corner / 3] = LOD_NONE;
    }
}

/* Attaches the samples again around `point`, raising the worst error where one has no triangle near enough. */
static void reattach_samples(tracker *t, uint32_t list, uint32_t point) {
    uint32_t corner = t->topology.points[point].first_corner;
    uint32_t last = corner == LOD_NONE ? 0 : corner / 3; /* Neighbours in the list are mostly close together. */
    for (uint32_t index = list, next; index != LOD_NONE; index = next) {
        next = t->samples[index].next;
        if (!lod_sample_matters(&t->hausdorff->looks, &t->samples[index], t->worst))
            continue;
        t->probe = lod_sample_probe(&t->hausdorff->looks, &t->samples[index]);
        t->position = vec_load(t->probe.at.position);
        lod_nearest *found = &t->found;
        *found = (lod_nearest){t->probe.limit * t->probe.limit, t->worst * t->worst, last};
        if (!try_triangle(t, last, found) && !try_fan(t, point, found) && !try_neighbours(t, point, found)) {
            try_everything(t, found);
            t->worst = greater(t->worst, sqrt(found->distance2));
        }
        last = found->triangle;
        t->samples[index].next = t->first_samples[last];
        t->first_samples[last] = index;
    }
}

lod_status lod_hausdorff_per_step(const lod_progressive *progressive, const lod_hausdorff *hausdorff, float *errors) {
    lod_pool pool = lod_pool_create(&progressive->pool.allocator);
    tracker t = {.full = progressive->full,
                 .hausdorff = hausdorff,
                 .progressive = progressive,
                 .worst = hausdorff->zero,
                 .bvh_pool = lod_pool_create(&pool.allocator)};
    lod_status status = prepare(&t, &pool, progressive->full);
    errors[0] = 0;
    for (uint32_t i = 1; status == LOD_OK && i <= progressive->last_step; i++) {
        const lod_step *step = &progressive->steps[i];
        uint32_t list = LOD_NONE;
        take_samples(&t, step->kept, &list);
        take_samples(&t, step->removed, &list);
        lod_topology_collapse(&t.topology, step->kept, step->removed,
                              progressive->vertices[step->vertex_count - 1].position);
        if (t.topology.points[step->kept].corner_count)
            t.worst = lod_hausdorff_point(hausdorff, vec_load(t.topology.points[step->kept].position), t.worst,
                                          &t.distances[step->kept]);
        LOD_EACH_CORNER (corner, &t.topology, step->kept) {
            const lod_point_distance *p[3];
            for (uint32_t turn = 0; turn < 3; turn++)
                p[turn] = &t.distances[lod_topology_neighbour(&t.topology, corner, turn)];
            note_move(&t, corner / 3);
            t.vertices[corner] = lod_progressive_follow(progressive, t.vertices[corner], i);
            t.worst = lod_hausdorff_triangle(hausdorff, p, t.worst);
        }
        reattach_samples(&t, list, step->kept);
        errors[i] = t.worst > hausdorff->zero ? (float)t.worst : 0;
        status = t.bvh_pool.failed ? LOD_NO_MEMORY : LOD_OK;
    }
    lod_pool_destroy(&t.bvh_pool);
    return lod_pool_finish(&pool, status);
}
