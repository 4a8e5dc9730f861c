#include "error/appearance.h"

#include "error/layering.h"
#include "mesh/model.h"

/* Lengths, in sizes of the feature, of a change of 1. A tilt across a feature counts about as the bump that it implies.
 */
#define NORMAL_LENGTH 0.3
#define COLOR_LENGTH 2.0

/* Smaller changes are not seen. */
#define NORMAL_SLACK 0.2
#define COLOR_SLACK 0.03
#define UV_SLACK (1.0 / 2048)

enum {
    NORMAL_AT = 3,
    COLOR_AT = 6,
    UV_AT = 10,
    UV1_AT = 12,
    DIMENSIONS = 14
};

/* A sample, ready to be held against triangles. */
typedef struct probe {
    const lod_look *look;
    const lod_paint *paint;
    double normal, color; /* The length of a change of 1 in each. */
} probe;

static void corners_of(const lod_mesh *mesh, uint32_t triangle, const lod_vertex *corners[3]) {
    for (size_t i = 0; i < 3; i++)
        corners[i] = &mesh->vertices[mesh->indices[3 * (size_t)triangle + i]];
}

/* From the probe to a vertex, all as lengths. */
static void offset_to(const probe *p, const lod_vertex *v, double offset[DIMENSIONS]) {
    for (int i = 0; i < 3; i++) {
        offset[i] = (double)v->position[i] - p->look->position[i];
        offset[NORMAL_AT + i] = p->normal * (v->normal[i] - p->look->normal[i]);
    }
    for (int i = 0; i < 4; i++)
        offset[COLOR_AT + i] = p->color * (1.0 / 255) * (v->color[i] - p->paint->color[i]);
    for (int i = 0; i < 2; i++) {
        offset[UV_AT + i] = p->paint->uv_lengths[0] * (v->uv[i] - p->paint->uvs[0][i]);
        offset[UV1_AT + i] = p->paint->uv_lengths[1] * (v->uv1[i] - p->paint->uvs[1][i]);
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

/* What the shading at these weights of a triangle's corners adds to the square of the probe's error. */
static inline double shading_change2(const probe *p, const lod_vertex *const corners[3], const float weights[3]) {
    float normal[3];
    for (int i = 0; i < 3; i++)
        normal[i] = weights[0] * corners[0]->normal[i] + weights[1] * corners[1]->normal[i] +
                    weights[2] * corners[2]->normal[i];
    const float along = lod_dot3(normal, p->look->normal), length2 = lod_dot3(normal, normal),
                same = (float)(1 - NORMAL_SLACK * NORMAL_SLACK / 2);
    if (along > 0 && along * along >= same * same * length2)
        return 0;
    return p->normal * p->normal *
           beyond2(vec_distance2(vec_normalize(vec_load(normal), (vec){0}), vec_load(p->look->normal)), NORMAL_SLACK);
}

/* The same for colour and UVs. */
static double paint_change2(const probe *p, const lod_vertex *const corners[3], const float weights[3]) {
    if (corners[0]->material != p->paint->material)
        return INFINITY;
    float color[4] = {0}, uvs[2][2] = {0};
    for (int a = 0; a < 3; a++) {
        for (int i = 0; i < 4; i++)
            color[i] += weights[a] * (float)(corners[a]->color[i] - p->paint->color[i]);
        for (int i = 0; i < 2; i++) {
            uvs[0][i] += weights[a] * (corners[a]->uv[i] - p->paint->uvs[0][i]);
            uvs[1][i] += weights[a] * (corners[a]->uv1[i] - p->paint->uvs[1][i]);
        }
    }
    double change2 = p->color * p->color *
                     beyond2((lod_dot3(color, color) + color[3] * color[3]) * (1.0 / (255 * 255)), COLOR_SLACK);
    for (int set = 0; set < 2; set++)
        change2 += (double)p->paint->uv_lengths[set] * p->paint->uv_lengths[set] *
                   beyond2(uvs[set][0] * uvs[set][0] + uvs[set][1] * uvs[set][1], UV_SLACK);
    return change2;
}

/* At the point that is nearest in the first so many dimensions. */
static inline double distance2_by(const probe *p, const lod_vertex *const corners[3], double offsets[3][DIMENSIONS],
                                  int dimensions, double *change2) {
    double dots[3][3], weights[3] = {1, 0, 0}, left[3];
    for (int a = 0; a < 3; a++)
        for (int b = 0; b <= a; b++)
            dots[a][b] = dots[b][a] = dot(offsets[a], offsets[b], dimensions);
    nearest_weights(dots, weights);
    for (int i = 0; i < 3; i++)
        left[i] = weights[0] * offsets[0][i] + weights[1] * offsets[1][i] + weights[2] * offsets[2][i];
    const float rounded[3] = {(float)weights[0], (float)weights[1], (float)weights[2]};
    *change2 = shading_change2(p, corners, rounded) + paint_change2(p, corners, rounded);
    return dot(left, left, 3) + *change2;
}

typedef struct mesh_query {
    const probe *probe;
    const lod_mesh *mesh;
    const lod_nearest *found;
} mesh_query;

/* Most triangles that a search meets are ruled out by their position, which is far cheaper. If the nearest point looks
 * different, a better one may be the nearest in position and attributes together (Garland and Heckbert 1998). */
static double distance2_in_mesh(const void *context, uint32_t triangle) {
    const mesh_query *q = context;
    const lod_vertex *corners[3];
    vec positions[3];
    corners_of(q->mesh, triangle, corners);
    if (corners[0]->material != q->probe->paint->material)
        return INFINITY;
    lod_mesh_corners(q->mesh, triangle, positions);
    double apart2 = triangle_distance2(vec_load(q->probe->look->position), positions), offsets[3][DIMENSIONS], change2;
    if (apart2 >= q->found->distance2)
        return apart2;
    for (int a = 0; a < 3; a++)
        offset_to(q->probe, corners[a], offsets[a]);
    double nearest2 = distance2_by(q->probe, corners, offsets, 3, &change2);
    return change2 > 0 && nearest2 > q->found->enough2
               ? lesser(nearest2, distance2_by(q->probe, corners, offsets, DIMENSIONS, &change2))
               : nearest2;
}

static void search_hierarchy(lod_appearance_search *s, const probe *p) {
    lod_nearest found = {(double)p->look->limit * p->look->limit, s->worst * s->worst, s->hint};
    const mesh_query query = {p, s->surface->mesh, &found};
    found.distance2 = lesser(found.distance2, distance2_in_mesh(&query, s->hint));
    lod_bvh_search(&s->surface->bvh, vec_load(p->look->position), distance2_in_mesh, &query, &found);
    s->hint = found.triangle;
    s->worst = greater(s->worst, sqrt(found.distance2));
}

/* The point under the sample nearly always looks enough like it. */
static inline void search_look(lod_appearance_search *s, uint32_t look) {
    const lod_look *own = &s->looks->items[look];
    const probe p = {own, lod_paint_of(s->looks, look), NORMAL_LENGTH * own->normal_size,
                     COLOR_LENGTH * own->color_size};
    lod_projection foot;
    if (lod_surface_walk(s->surface, own->position, LOD_AT_CHARTS, &s->hint, &foot)) {
        const lod_vertex *corners[3];
        corners_of(s->surface->mesh, s->hint, corners);
        double error2 = (double)foot.height * foot.height + shading_change2(&p, corners, foot.weights) +
                        (s->plain ? 0 : paint_change2(&p, corners, foot.weights));
        if (error2 <= s->worst * s->worst)
            return;
    }
    search_hierarchy(s, &p);
}

void lod_search_look(lod_appearance_search *s, uint32_t look) {
    search_look(s, look);
}

lod_appearance_search lod_appearance_search_start(const lod_looks *looks, const lod_surface *surface, double worst) {
    assert(worst > 0);
    return (lod_appearance_search){
        looks, surface, looks->plain && lod_mesh_is_painted_like(surface->mesh, looks->model->mesh.vertices), 0, worst};
}

LOD_VECTORISED static void search_looks(lod_appearance_search *s) {
    for (uint32_t i = 0; i < s->looks->count; i++)
        if (s->looks->items[i].limit > s->worst)
            search_look(s, i);
}

/* A plug-in's vertices may have lost their numbers, and then its layers cannot be told apart. */
double lod_appearance_error(const lod_looks *looks, const lod_surface *surface, double worst) {
    lod_appearance_search s = lod_appearance_search_start(looks, surface, worst);
    search_looks(&s);
    for (uint32_t i = 0; looks->layers && i < looks->count; i++)
        s.worst = lod_layering_error(looks, i, surface, NULL, s.worst);
    return s.worst;
}
