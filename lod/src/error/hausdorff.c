#include "error/hausdorff.h"

#include <float.h>

#include "error/distance_sampling.h"

#define STEEP_COSINE 0.4f /* Between a triangle and the one that it lies over. */

enum {
    MAX_CROSSINGS = 16
};

/* A triangle's mark is 0 until the other mesh is found to lie over it. Then it is how far apart its samples may be. */
#define NO_SAMPLES INFINITY

static void add_mark(float *mark, float spacing) {
    *mark = *mark == 0 || spacing < *mark ? spacing : *mark;
}

static float distance_between(const lod_point_distance *a, const lod_point_distance *b) {
    return (float)greater(sqrt(vec_distance2(vec_load(a->position), vec_load(b->position))), FLT_MIN * 8);
}

/* One mesh, and its distance from the other. */
typedef struct side {
    const lod_surface *surface;
    lod_point_distance *points;
    float *marks;
    lod_distance_search search;
} side;

/* The edge by which a segment leaves a triangle, given its ends' projections, and how far along it does; or 3. */
static uint32_t find_exit(const lod_projection *start, const lod_projection *end, float *along) {
    uint32_t exit = 3;
    *along = 1;
    for (uint32_t edge = 0; edge < 3; edge++) {
        float from = start->weights[edge], to = end->weights[edge];
        float share = to < 0 && from > to ? from / (from - to) : 1;
        exit = share < *along ? edge : exit;
        *along = share < *along ? share : *along;
    }
    return exit;
}

static lod_projection projection_along(const lod_projection *start, const lod_projection *end, float along) {
    lod_projection at = {.height = start->height + along * (end->height - start->height)};
    for (int i = 0; i < 3; i++)
        at.weights[i] = start->weights[i] + along * (end->weights[i] - start->weights[i]);
    return at;
}

/* Whether a point is within the worst distance of this triangle, once the worst has been raised to its own. */
static bool stays_near(lod_distance_search *s, const float p[3], uint32_t triangle) {
    double distance = lod_surface_distance_to(s->target, p, triangle);
    if (distance > s->worst)
        lod_sample_point(s, p, triangle);
    return distance <= 1.1 * s->worst;
}

/* Between two triangles that meet, an edge strays by at most half its length times the angle between them. */
static bool crosses_gently(const lod_distance_search *s, const lod_point_distance *a, const lod_point_distance *b) {
    const lod_face *from = &s->target->faces[a->nearest], *to = &s->target->faces[b->nearest];
    const float step[3] = {b->position[0] - a->position[0], b->position[1] - a->position[1],
                           b->position[2] - a->position[2]},
                room = (float)s->worst - (a->distance > b->distance ? a->distance : b->distance),
                angle2 = 2 - 2 * lod_dot3(from->normal, to->normal) + 1e-6f;
    return ((from->neighbours[0] == b->nearest) | (from->neighbours[1] == b->nearest) |
            (from->neighbours[2] == b->nearest)) &
           (lod_dot3(step, step) * angle2 < 4 * room * room);
}

/* Follows an edge across the other mesh, and marks what it passes. True if all of it is within the worst distance,
 * which holds between two points that are both that near one triangle. */
static bool trace_edge(lod_distance_search *s, const lod_point_distance *a, const lod_point_distance *b, float *marks,
                       float mark) {
    if (mark == NO_SAMPLES && crosses_gently(s, a, b))
        return true;
    float done = 0;
    for (uint32_t step = 0, at = a->nearest, previous = LOD_NONE; step < MAX_CROSSINGS; step++) {
        add_mark(&marks[at], mark);
        if (at == b->nearest)
            return true;
        const lod_face *face = &s->target->faces[at];
        const lod_projection start = lod_project(face, a->position), end = lod_project(face, b->position);
        float along, p[3];
        uint32_t exit = find_exit(&start, &end, &along), next = exit < 3 ? face->neighbours[exit] : LOD_NONE;
        done = along > done ? along : done;
        const lod_projection crossing = projection_along(&start, &end, done);
        const bool dead_end = next == LOD_NONE || next == previous;
        if (dead_end && lod_surface_distance_to(s->target, b->position, at) <= s->worst)
            return true;
        if (dead_end || fabsf(crossing.height) > s->worst || !lod_is_inside(&crossing, 1e-4f)) {
            for (int i = 0; i < 3; i++)
                p[i] = a->position[i] + done * (b->position[i] - a->position[i]);
            if (!stays_near(s, p, at))
                return false;
            if (dead_end)
                return lod_surface_distance_to(s->target, p, b->nearest) <= s->worst;
        }
        previous = at;
        at = next;
    }
    return false;
}

/* Whether a point is within the worst distance of a border of the triangle that it lies over. */
static bool is_near_border(const lod_distance_search *s, const lod_point_distance *point) {
    const uint32_t *neighbours = s->target->faces[point->nearest].neighbours;
    vec corner[3];
    lod_mesh_corners(s->target->mesh, point->nearest, corner);
    for (int edge = 0; edge < 3; edge++) {
        vec start = corner[(edge + 1) % 3];
        if (neighbours[edge] == LOD_NONE &&
            segment_distance2(vec_sub(vec_load(point->position), start), vec_sub(corner[(edge + 2) % 3], start)) <=
                s->worst * s->worst)
            return true;
    }
    return false;
}

/* Whether the triangle has a border where the other mesh goes on. */
static bool ends_alone(side *own, uint32_t triangle, const lod_point_distance *const corner[3]) {
    for (int edge = 0; edge < 3; edge++) {
        if (own->surface->faces[triangle].neighbours[edge] != LOD_NONE)
            continue;
        const lod_point_distance *a = corner[(edge + 1) % 3], *b = corner[(edge + 2) % 3];
        float middle[3];
        vec_store(vec_middle(vec_load(a->position), vec_load(b->position)), middle);
        const lod_point_distance point = lod_sample_point(&own->search, middle, a->nearest);
        if (!is_near_border(&own->search, &point))
            return true;
    }
    return false;
}

/* A corner on a crease can be over either side of it, so the triangle's middle has the last word. */
static bool is_steep(side *own, uint32_t triangle, const lod_point_distance *const corner[3]) {
    const lod_face *face = &own->surface->faces[triangle], *others = own->search.target->faces;
    if (lod_dot3(face->normal, others[corner[0]->nearest].normal) > STEEP_COSINE)
        return false;
    float middle[3];
    for (int i = 0; i < 3; i++)
        middle[i] = (corner[0]->position[i] + corner[1]->position[i] + corner[2]->position[i]) / 3;
    return lod_dot3(face->normal, others[lod_sample_point(&own->search, middle, corner[1]->nearest).nearest].normal) <=
           STEEP_COSINE;
}

/* With `traces`, every edge is followed once, and otherwise only those at rims. */
LOD_VECTORISED static void mark_doubts(side *own, side *other, bool traces) {
    const lod_mesh *mesh = own->surface->mesh;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        const uint32_t *indices = &mesh->indices[3 * (size_t)t];
        const lod_point_distance *const corner[3] = {&own->points[indices[0]], &own->points[indices[1]],
                                                     &own->points[indices[2]]};
        bool steep = is_steep(own, t, corner), rim = steep || ends_alone(own, t, corner);
        /* Next to a rim, the other mesh may span a hole. None is much narrower than the triangles round it. */
        float mark =
            rim ? fminf(distance_between(corner[0], corner[1]),
                        fminf(distance_between(corner[1], corner[2]), distance_between(corner[2], corner[0]))) /
                      2
                : NO_SAMPLES;
        add_mark(&other->marks[corner[0]->nearest], mark);
        if ((corner[0]->nearest == corner[1]->nearest && corner[0]->nearest == corner[2]->nearest) || !(traces || rim))
            continue;
        add_mark(&own->marks[t], steep ? 2 * mark : NO_SAMPLES);
        for (uint32_t edge = 0; edge < 3; edge++) {
            const lod_point_distance *a = corner[(edge + 1) % 3], *b = corner[(edge + 2) % 3];
            uint32_t neighbour = own->surface->faces[t].neighbours[edge];
            if ((!rim && neighbour < t) || a->nearest == b->nearest ||
                trace_edge(&own->search, a, b, other->marks, mark))
                continue;
            float spacing = distance_between(a, b) / 3;
            add_mark(&own->marks[t], spacing);
            add_mark(&own->marks[neighbour == LOD_NONE ? t : neighbour], spacing);
            add_mark(&other->marks[a->nearest], spacing);
            add_mark(&other->marks[b->nearest], spacing);
        }
    }
}

/* A triangle whose edges have been traced needs no mark. Any other without one has nothing over it. */
static void sample_doubts(side *own, bool traced, double least_spacing) {
    const lod_mesh *mesh = own->surface->mesh;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        if (own->marks[t] == NO_SAMPLES || (traced && own->marks[t] == 0))
            continue;
        own->search.spacing = greater(own->marks[t], least_spacing);
        lod_sample_triangle(&own->search, mesh, own->points, t);
    }
}

lod_status lod_hausdorff_distance(const lod_allocator *allocator, const lod_surface *fine, const lod_surface *coarse,
                                  double spacing, double *worst) {
    lod_pool pool = lod_pool_create(allocator);
    side sides[2] = {{.surface = fine, .search = {coarse, spacing, *worst}},
                     {.surface = coarse, .search = {fine, spacing, *worst}}};
    for (side *own = sides; own < sides + 2; own++) {
        own->points = lod_pool_take(&pool, own->surface->mesh->vertex_count, sizeof *own->points);
        own->marks = lod_pool_take(&pool, lod_mesh_triangles(own->surface->mesh), sizeof *own->marks);
    }
    /* Each pass starts from the worst of those before, since the higher that is, the less needs searching. */
    for (int pass = 0; !pool.failed && pass < 6; pass++) {
        side *own = &sides[pass % 2];
        const lod_mesh *mesh = own->surface->mesh;
        own->search.worst = *worst;
        if (pass < 2)
            lod_sample_vertices(&own->search, mesh, own->points);
        else if (pass < 4)
            mark_doubts(own, &sides[!(pass % 2)], own == sides);
        else
            sample_doubts(own, own == sides, spacing);
        *worst = own->search.worst;
    }
    return lod_pool_finish(&pool, LOD_OK);
}
