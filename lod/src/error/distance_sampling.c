#include "error/distance_sampling.h"

#define SLIVER 24.0        /* A triangle's length over its height. */
#define SLIVER_DENSITY 8.0 /* Samples for each square of the spacing. */
#define GOLDEN_RATIO 0.6180339887

enum {
    MAX_DEPTH = 12,
    LEAST_ALONG = 3, /* Samples along a sliver. */
    MOST_ALONE = 16, /* Where slivers are few, each is sampled by its length. */
    MOST_ALONG = 256
};

/* Once a triangle is down to the spacing, it is bisected only while it comes this close to the worst distance. */
static const double refine_above[] = {0.65, 0.75, 0.85, 0.92, 0.97};
#define REFINEMENTS (sizeof refine_above / sizeof *refine_above)

typedef lod_point_distance sample;

static sample sample_between(lod_distance_search *s, const sample *a, const sample *b, double share, uint32_t hint) {
    float position[3];
    for (int i = 0; i < 3; i++)
        position[i] = (float)(a->position[i] + share * ((double)b->position[i] - a->position[i]));
    return lod_sample_point(s, position, hint);
}

static double distance2(const sample *a, const sample *b) {
    return vec_distance2(vec_load(a->position), vec_load(b->position));
}

static bool is_near(const lod_distance_search *s, const sample *point, uint32_t triangle) {
    if (point->nearest == triangle)
        return true;
    const lod_face *face = &s->target->faces[triangle];
    const lod_projection foot = lod_project(face, point->position);
    /* How far it is beyond the lines of two edges is quickly known, and rules most points out. */
    const double beyond2 = s->worst * s->worst - foot.height * foot.height;
    for (int i = 0; i < 2; i++)
        if (beyond2 < 0 || (foot.weights[i + 1] < 0 && foot.weights[i + 1] * foot.weights[i + 1] >
                                                           beyond2 * lod_dot3(face->gradients[i], face->gradients[i])))
            return false;
    return lod_is_inside(&foot, 0) || lod_surface_distance_to(s->target, point->position, triangle) <= s->worst;
}

/* Distance from one triangle is convex, so if all three corners are near it, so is everything between them. */
static bool near_one_triangle(const lod_distance_search *s, const sample *a, const sample *b, const sample *c) {
    return is_near(s, b, a->nearest) && is_near(s, c, a->nearest);
}

/* The corner at which the longest edge starts. */
static int find_longest(const sample *const corner[3], double *longest) {
    int first = 0;
    double longest2 = 0;
    for (int i = 0; i < 3; i++) {
        double length2 = distance2(corner[i], corner[(i + 1) % 3]);
        first = length2 > longest2 ? i : first;
        longest2 = greater(longest2, length2);
    }
    *longest = sqrt(longest2);
    return first;
}

/* No point of a triangle is further from a corner than its longest edge over the root of 3. 5% more is not worth
 * finding. */
static bool is_within_reach(const lod_distance_search *s, double farthest, double longest) {
    return farthest + 0.58 * longest <= 1.05 * s->worst;
}

static double farthest_of(const sample *const corner[3]) {
    return greater(corner[0]->distance, greater(corner[1]->distance, corner[2]->distance));
}

static void bisect(lod_distance_search *s, const sample *const corner[3], int depth, size_t refinements) {
    double longest, farthest = farthest_of(corner);
    int first = find_longest(corner, &longest);
    const sample *a = corner[first], *b = corner[(first + 1) % 3], *c = corner[(first + 2) % 3];
    if (is_within_reach(s, farthest, longest))
        return;
    bool sparse = depth < MAX_DEPTH && longest > greater(s->spacing, 2 * s->worst);
    if (!sparse && (refinements == REFINEMENTS || farthest <= refine_above[refinements++] * s->worst))
        return;
    if (near_one_triangle(s, c, a, b))
        return;
    sample middle = sample_between(s, a, b, 0.5, c->nearest);
    bisect(s, (const sample *const[]){a, &middle, c}, depth + 1, refinements);
    bisect(s, (const sample *const[]){&middle, b, c}, depth + 1, refinements);
}

/* Slivers come in fans and bundles, so each takes only its share of the samples, at other places than its neighbours.
 * Then it climbs from the farthest. */
static void sample_sliver(lod_distance_search *s, const sample *a, const sample *b, double area, uint32_t triangle) {
    double spacing = greater(s->spacing, 2 * s->worst), phase = fmod(GOLDEN_RATIO * triangle, 1), best = 0, at = 0;
    double alone = s->target->bvh.slabs ? 0 : lesser(sqrt(distance2(a, b)) / spacing, MOST_ALONE);
    uint32_t count =
                 (uint32_t)clamp(greater(SLIVER_DENSITY * area / (spacing * spacing), alone), LEAST_ALONG, MOST_ALONG),
             hint = a->nearest;
    for (uint32_t i = 0; i < count; i++) {
        sample own = sample_between(s, a, b, (i + phase) / count, hint);
        hint = own.nearest;
        at = own.distance > best ? (i + phase) / count : at;
        best = greater(best, own.distance);
    }
    for (size_t round = 0; round < REFINEMENTS && best > refine_above[round] * s->worst; round++) {
        const double step = ldexp(0.5 / count, -(int)round), sides[2] = {greater(at - step, 0), lesser(at + step, 1)};
        for (int i = 0; i < 2; i++) {
            double distance = sample_between(s, a, b, sides[i], hint).distance;
            at = distance > best ? sides[i] : at;
            best = greater(best, distance);
        }
    }
}

void lod_sample_triangle(lod_distance_search *s, const lod_mesh *mesh, const lod_point_distance *points,
                         uint32_t triangle) {
    const uint32_t *own = &mesh->indices[3 * (size_t)triangle];
    const sample *a = &points[own[0]], *b = &points[own[1]], *c = &points[own[2]], *const corner[3] = {a, b, c};
    double longest;
    int first = find_longest(corner, &longest);
    if (is_within_reach(s, farthest_of(corner), longest) || near_one_triangle(s, a, b, c))
        return;
    double twice_area = vec_length(lod_mesh_normal(mesh, triangle));
    if (longest * longest > SLIVER * twice_area && twice_area < longest * greater(s->spacing, s->worst)) {
        sample_sliver(s, corner[first], corner[(first + 1) % 3], twice_area / 2, triangle);
        return;
    }
    sample ab = sample_between(s, a, b, 0.5, a->nearest), bc = sample_between(s, b, c, 0.5, b->nearest),
           ca = sample_between(s, c, a, 0.5, c->nearest);
    const sample *const quarters[4][3] = {{a, &ab, &ca}, {&ab, b, &bc}, {&ca, &bc, c}, {&ab, &bc, &ca}};
    for (int i = 0; i < 4; i++)
        bisect(s, quarters[i], 0, 0);
}

/* In the order of the triangles, so that each vertex starts from a neighbour's place. */
LOD_VECTORISED static void sample_vertices(lod_distance_search *s, const lod_mesh *mesh, lod_point_distance *points) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        points[v].nearest = LOD_NONE;
    uint32_t hint = 0;
    for (const uint32_t *own = mesh->indices; own < mesh->indices + mesh->index_count; own += 3) {
        uint32_t unknown = 0;
        for (uint32_t i = 0; i < 3; i++) {
            unknown |= (uint32_t)(points[own[i]].nearest == LOD_NONE) << i;
            hint = unknown >> i ? hint : points[own[i]].nearest;
        }
        for (; unknown; unknown &= unknown - 1) {
            uint32_t v = own[lod_lowest_bit(unknown)];
            points[v] = lod_sample_point(s, mesh->vertices[v].position, hint);
            hint = points[v].nearest;
        }
    }
}

void lod_sample_vertices(lod_distance_search *s, const lod_mesh *mesh, lod_point_distance *points) {
    sample_vertices(s, mesh, points);
}

double lod_coarse_spacing(const lod_mesh *mesh) {
    double twice_area = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        twice_area += vec_length(lod_mesh_normal(mesh, t));
    return sqrt(twice_area / lod_mesh_triangles(mesh));
}

lod_status lod_sample_mesh(const lod_allocator *allocator, lod_distance_search *s, const lod_mesh *mesh) {
    sample *points = lod_allocate(allocator, mesh->vertex_count, sizeof *points);
    if (!points)
        return LOD_NO_MEMORY;
    lod_sample_vertices(s, mesh, points);
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        lod_sample_triangle(s, mesh, points, t);
    lod_release(allocator, points);
    return LOD_OK;
}
