#include "error/appearance.h"

#include "mesh/charts.h"
#include "mesh/model.h"

/* Lengths, in sizes of the feature, of a change of 1. A tilt across a feature counts about as the bump that it implies.
 */
#define NORMAL_LENGTH 0.3
#define COLOR_LENGTH 2.0
#define UV_SHARE 0.5 /* Of how far a texture has slid. */
#define PALETTE_CELLS                                                                                                  \
    32.0 /* Where UVs hardly vary they pick a colour, and a change of one over this loses the chart. */

/* Smaller changes are not seen. */
#define NORMAL_SLACK 0.2
#define COLOR_SLACK 0.03
#define UV_SLACK (1.0 / 2048)

#define GROWTH 1.3 /* Of the radius of a patch of the wrong layer, from one try to the next. */

enum {
    NORMAL_AT = 3,
    COLOR_AT = 6,
    UV_AT = 10,
    UV1_AT = 12,
    DIMENSIONS = 14,
    RING_POINTS = 6
};

/* By the direction in which they change fastest. */
static double length_per_uv(const lod_vertex *const corners[3], int set, double width) {
    double least = PALETTE_CELLS * width;
    for (int i = 0; i < 3; i++) {
        const lod_vertex *a = corners[i], *b = corners[(i + 1) % 3];
        const float *from = set ? a->uv1 : a->uv, *to = set ? b->uv1 : b->uv;
        double change2 = vec_distance2((vec){from[0], from[1], 0}, (vec){to[0], to[1], 0});
        if (change2 > 0)
            least = lesser(least, sqrt(vec_distance2(vec_load(a->position), vec_load(b->position)) / change2));
    }
    return UV_SHARE * least;
}

static void corners_of(const lod_mesh *mesh, uint32_t triangle, const lod_vertex *corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = &mesh->vertices[mesh->indices[3 * (size_t)triangle + i]];
}

lod_probe lod_probe_of_look(const lod_looks *looks, uint32_t look) {
    const lod_look *own = &looks->items[look];
    const lod_vertex *corners[3];
    corners_of(&looks->mesh, own->triangle, corners);
    double width =
        looks->model->chart_widths ? looks->model->chart_widths[corners[0]->chart] : looks->model->bounds.radius;
    return (lod_probe){lod_look_vertex(looks, own),
                       true,
                       NORMAL_LENGTH * own->normal_size,
                       COLOR_LENGTH * own->color_size,
                       {length_per_uv(corners, 0, width), length_per_uv(corners, 1, width)},
                       own->limit};
}

/* From the probe to a vertex, all as lengths. */
static void offset_to(const lod_probe *probe, const lod_vertex *v, double offset[DIMENSIONS]) {
    const lod_vertex *at = &probe->at;
    for (int i = 0; i < 3; i++) {
        offset[i] = (double)v->position[i] - at->position[i];
        offset[NORMAL_AT + i] = probe->normal * (v->normal[i] - at->normal[i]);
    }
    for (int i = 0; i < 4; i++)
        offset[COLOR_AT + i] = probe->color * (1.0 / 255) * (v->color[i] - at->color[i]);
    for (int i = 0; i < 2; i++) {
        offset[UV_AT + i] = probe->uv[0] * (v->uv[i] - at->uv[i]);
        offset[UV1_AT + i] = probe->uv[1] * (v->uv1[i] - at->uv1[i]);
    }
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The corners' weights at the point of a triangle that is nearest the origin, from the corners' dot products. */
static void nearest_weights(double dots[3][3], double weights[3]) {
    double uu = dots[1][1] - 2 * dots[0][1] + dots[0][0], vv = dots[2][2] - 2 * dots[0][2] + dots[0][0],
           uv = dots[1][2] - dots[0][1] - dots[0][2] + dots[0][0], pu = dots[0][0] - dots[0][1],
           pv = dots[0][0] - dots[0][2];
    double area2 = uu * vv - uv * uv, along_u = vv * pu - uv * pv, along_v = uu * pv - uv * pu, least = INFINITY;
    if (area2 > 1e-13 * uu * vv && along_u >= 0 && along_v >= 0 && along_u + along_v <= area2) {
        weights[1] = along_u / area2;
        weights[2] = along_v / area2;
        weights[0] = 1 - weights[1] - weights[2];
        return;
    }
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3;
        double length2 = dots[a][a] - 2 * dots[a][b] + dots[b][b], toward = dots[a][a] - dots[a][b];
        double share = length2 > 0 ? clamp(toward / length2, 0, 1) : 0,
               distance2 = dots[a][a] - share * (2 * toward - share * length2);
        if (distance2 >= least)
            continue;
        least = distance2;
        weights[a] = 1 - share;
        weights[b] = share;
        weights[3 - a - b] = 0;
    }
}

static double beyond2(double length2, double slack) {
    double excess = length2 > slack * slack ? sqrt(length2) - slack : 0;
    return excess * excess;
}

/* At the point that is nearest in the first so many dimensions. */
static double distance2_by(const lod_probe *probe, const lod_vertex *const corners[3], double offsets[3][DIMENSIONS],
                           int dimensions, double *change2) {
    double dots[3][3], weights[3] = {1, 0, 0}, left[DIMENSIONS];
    for (int a = 0; a < 3; a++)
        for (int b = 0; b <= a; b++)
            dots[a][b] = dots[b][a] = dot(offsets[a], offsets[b], dimensions);
    nearest_weights(dots, weights);
    vec normal = {0};
    for (int a = 0; a < 3; a++)
        normal = vec_add(normal, vec_scale(vec_load(corners[a]->normal), weights[a]));
    for (int i = 0; i < DIMENSIONS; i++)
        left[i] = weights[0] * offsets[0][i] + weights[1] * offsets[1][i] + weights[2] * offsets[2][i];
    *change2 = probe->normal * probe->normal *
                   beyond2(vec_distance2(vec_normalize(normal, (vec){0}), vec_load(probe->at.normal)), NORMAL_SLACK) +
               beyond2(dot(left + COLOR_AT, left + COLOR_AT, 4), COLOR_SLACK * probe->color) +
               beyond2(dot(left + UV_AT, left + UV_AT, 2), UV_SLACK * probe->uv[0]) +
               beyond2(dot(left + UV1_AT, left + UV1_AT, 2), UV_SLACK * probe->uv[1]);
    return dot(left, left, 3) + *change2;
}

/* If the nearest point looks different, a better one may be the nearest in the space of position and attributes
 * together (Garland and Heckbert 1998). */
double lod_probe_distance2(const lod_probe *probe, const lod_vertex *const corners[3]) {
    assert(probe->has_look);
    if (corners[0]->material != probe->at.material)
        return INFINITY;
    double offsets[3][DIMENSIONS], change2;
    for (int a = 0; a < 3; a++)
        offset_to(probe, corners[a], offsets[a]);
    double nearest2 = distance2_by(probe, corners, offsets, 3, &change2);
    return change2 > 0 ? lesser(nearest2, distance2_by(probe, corners, offsets, DIMENSIONS, &change2)) : nearest2;
}

typedef struct mesh_query {
    const lod_probe *probe;
    const lod_mesh *mesh;
    const lod_nearest *found;
} mesh_query;

/* Most triangles that a search meets are ruled out by their position, which is far cheaper. */
static double distance2_in_mesh(const void *context, uint32_t triangle) {
    const mesh_query *q = context;
    const lod_vertex *corners[3];
    vec positions[3];
    corners_of(q->mesh, triangle, corners);
    lod_mesh_corners(q->mesh, triangle, positions);
    double apart2 = triangle_distance2(vec_load(q->probe->at.position), positions);
    return !q->probe->has_look || apart2 >= q->found->distance2 ? apart2 : lod_probe_distance2(q->probe, corners);
}

double lod_probe_error(const lod_probe *probe, lod_surface surface, double worst, uint32_t *hint) {
    lod_nearest found = {probe->limit * probe->limit, worst * worst, *hint};
    const mesh_query query = {probe, surface.mesh, &found};
    found.distance2 = lesser(found.distance2, distance2_in_mesh(&query, *hint));
    lod_bvh_search(surface.bvh, vec_load(probe->at.position), distance2_in_mesh, &query, &found);
    *hint = found.triangle;
    return greater(worst, sqrt(found.distance2));
}

/* Where a line meets a sample's own chart, and its layer's. Each is the crossing nearest to where it was. */
typedef struct layer_pair {
    const lod_mesh *mesh;
    uint16_t charts[2];
    double before[2], now[2];
} layer_pair;

static void note_crossing(void *context, uint32_t triangle, double along, double cosine) {
    layer_pair *pair = context;
    for (int i = 0; i < 2; i++)
        if (lod_chart_of(pair->mesh, triangle) == pair->charts[i] && (i || cosine > 0) &&
            fabs(along - pair->before[i]) < fabs(pair->now[i] - pair->before[i]))
            pair->now[i] = along;
}

typedef struct layer_test {
    layer_pair pair;
    lod_surface surface, rest;
    vec point, facing;
    double reach;
} layer_test;

static bool is_swapped(const layer_test *t, vec point) {
    layer_pair pair = t->pair;
    lod_bvh_cross(t->surface.bvh, point, t->facing, t->reach, note_crossing, &pair);
    if (t->rest.mesh && isfinite(pair.now[0]) && isinf(pair.now[1])) {
        pair.mesh = t->rest.mesh;
        pair.charts[0] = 0;
        lod_bvh_cross(t->rest.bvh, point, t->facing, t->reach, note_crossing, &pair);
    }
    return isfinite(pair.now[0]) && isfinite(pair.now[1]) && (pair.now[1] - pair.now[0]) * pair.before[1] < 0;
}

static bool is_swapped_all_round(const layer_test *t, double radius) {
    static const double ring[RING_POINTS][2] = {{1, 0},         {-1, 0},       {0.5, 0.866},
                                                {-0.5, -0.866}, {-0.5, 0.866}, {0.5, -0.866}};
    vec first = vec_normalize(vec_cross(t->facing, (vec){0.36, 0.48, 0.8}), (vec){0.8, -0.6, 0}),
        second = vec_cross(t->facing, first);
    for (int i = 0; i < RING_POINTS; i++)
        if (!is_swapped(t, vec_add(t->point, vec_add(vec_scale(first, radius * ring[i][0]),
                                                     vec_scale(second, radius * ring[i][1])))))
            return false;
    return true;
}

double lod_layering_error(const lod_looks *looks, uint32_t look, lod_surface surface, lod_surface rest, double worst) {
    const lod_look *own = &looks->items[look];
    const double moved = worst;
    for (int side = 0; looks->layers && side < LOD_SIDES; side++) {
        lod_layer layer = looks->layers[look][side];
        double limit =
            layer.chart
                ? lesser(own->limit, lesser(looks->model->chart_widths[layer.chart],
                                            looks->model->chart_widths[lod_chart_of(&looks->mesh, own->triangle)]) /
                                         2)
                : 0;
        if (limit <= worst || layer.gap > 2 * moved)
            continue;
        lod_vertex at = lod_look_vertex(looks, own);
        const layer_test t = {{surface.mesh,
                               {at.chart, layer.chart},
                               {0, side == LOD_IN_FRONT ? layer.gap : -layer.gap},
                               {INFINITY, INFINITY}},
                              surface,
                              rest,
                              vec_load(at.position),
                              vec_normalize(lod_mesh_normal(&looks->mesh, own->triangle), (vec){1, 0, 0}),
                              layer.gap + 1.5 * moved};
        for (bool swapped = is_swapped(&t, t.point); swapped && worst < limit && is_swapped_all_round(&t, worst);)
            worst = lesser(GROWTH * worst, limit);
    }
    return worst;
}

/* A plug-in's vertices may have lost their numbers, and then its layers cannot be told apart. */
double lod_appearance_error(const lod_looks *looks, lod_surface surface, double worst) {
    assert(worst > 0);
    uint32_t hint = 0;
    for (uint32_t i = 0; i < looks->count; i++) {
        if (looks->items[i].limit <= worst)
            continue;
        lod_probe probe = lod_probe_of_look(looks, i);
        worst = lod_probe_error(&probe, surface, worst, &hint);
    }
    for (uint32_t i = 0; looks->layers && i < looks->count; i++)
        worst = lod_layering_error(looks, i, surface, (lod_surface){0}, worst);
    return worst;
}
