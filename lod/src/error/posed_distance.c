#include "error/posed_distance.h"

#include "error/distance_sampling.h"

#define SPACING 0.5 /* Of samples, in widths of the other mesh's triangles. */
#define SLACK 1.02  /* So little more is not worth a search. */

enum {
    MAX_DIVISIONS = 4 /* Of an edge. */
};

typedef float lanes[LOD_POSE_LANES];

/* Lowers each pose's bound to the squared distance from a point of the triangle: the nearest, if that is inside. */
static inline void bound_by_triangle(const lod_pose_points *p, const lod_pose_points *a, const lod_pose_points *b,
                                     const lod_pose_points *c, float *restrict bounds) {
    LOD_EACH_LANE (i) {
        float u[3], v[3], w[3];
        for (int axis = 0; axis < 3; axis++) {
            u[axis] = b->axes[axis][i] - a->axes[axis][i];
            v[axis] = c->axes[axis][i] - a->axes[axis][i];
            w[axis] = p->axes[axis][i] - a->axes[axis][i];
        }
        const float uu = lod_dot3(u, u), uv = lod_dot3(u, v), vv = lod_dot3(v, v), wu = lod_dot3(w, u),
                    wv = lod_dot3(w, v);
        /* Each is made 0 where it was negative, without a branch. */
        float along_u = vv * wu - uv * wv, along_v = uu * wv - uv * wu;
        along_u += fabsf(along_u);
        along_v += fabsf(along_v);
        const float area = 2 * (uu * vv - uv * uv), sum = along_u + along_v,
                    scale = 1 / ((sum > area ? sum : area) + 1e-37f);
        for (int axis = 0; axis < 3; axis++)
            w[axis] -= scale * along_u * u[axis] + scale * along_v * v[axis];
        const float distance2 = lod_dot3(w, w);
        bounds[i] = distance2 < bounds[i] ? distance2 : bounds[i];
    }
}

static inline bool exceeds(const float *bounds, float most) {
    int any = 0;
    LOD_EACH_LANE (i)
        any |= bounds[i] > most;
    return any;
}

static inline void search_poses(lod_posed_search *s, const lod_pose_points *point) {
    const lod_posed_surface *to = s->to;
    lanes bounds[LOD_MAX_POSE_BLOCKS];
    uint32_t open = (1u << to->poses->block_count) - 1; /* Blocks with a bound above the worst. */
    for (uint32_t block = 0; block < to->poses->block_count; block++)
        LOD_EACH_LANE (i)
            bounds[block][i] = INFINITY;
    for (uint32_t triangle = s->hint;;) {
        const uint32_t *own = &to->bind->mesh->indices[3 * (size_t)triangle];
        const float most = (float)(SLACK * SLACK * s->worst * s->worst);
        uint32_t key = LOD_NONE;
        float highest = most;
        for (uint32_t left = open; left; left &= left - 1) {
            const uint32_t block = lod_lowest_bit(left);
            bound_by_triangle(&point[block], &lod_posed_vertex(to, own[0])[block], &lod_posed_vertex(to, own[1])[block],
                              &lod_posed_vertex(to, own[2])[block], bounds[block]);
            if (!exceeds(bounds[block], most)) {
                open &= ~(1u << block);
                continue;
            }
            LOD_EACH_LANE (i) {
                key = bounds[block][i] > highest ? block * LOD_POSE_LANES + i : key;
                highest = bounds[block][i] > highest ? bounds[block][i] : highest;
            }
        }
        if (key == LOD_NONE)
            return;
        lod_nearest nearest = {INFINITY, most, triangle};
        lod_posed_surface_search(to, lod_in_pose(point, key), key, &nearest);
        s->worst = nearest.distance2 > most ? sqrt(nearest.distance2) : s->worst;
        bounds[key / LOD_POSE_LANES][key % LOD_POSE_LANES] = 0;
        triangle = nearest.triangle;
    }
}

/* That all of a triangle's corners have; or LOD_NONE. */
static inline uint32_t binding_of(const lod_posed_surface *posed, const uint32_t corners[3]) {
    const uint32_t first = posed->bindings[corners[0]];
    return first == posed->bindings[corners[1]] && first == posed->bindings[corners[2]] ? first : LOD_NONE;
}

/* Moves the hint to a triangle near a point in the bind pose. Returns whether both move as one body, by this binding,
 * and so stay near. */
static inline bool stays_near(lod_posed_search *s, const float position[3], uint32_t binding) {
    const double distance = lod_surface_distance(s->to->bind, position, s->worst, &s->hint);
    return binding != LOD_NONE && binding == binding_of(s->to, &s->to->bind->mesh->indices[3 * (size_t)s->hint]) &&
           distance * s->to->poses->most_scale <= SLACK * s->worst;
}

static inline void search_vertex(lod_posed_search *s, uint32_t vertex) {
    if (!stays_near(s, s->from->bind->mesh->vertices[vertex].position, s->from->bindings[vertex]))
        search_poses(s, lod_posed_vertex(s->from, vertex));
}

void lod_posed_search_vertex(lod_posed_search *s, uint32_t vertex) {
    search_vertex(s, vertex);
}

/* At these weights of the second and third corners. */
static inline void search_inside(lod_posed_search *s, const uint32_t corners[3], float u, float v) {
    const lod_vertex *all = s->from->bind->mesh->vertices, *a = &all[corners[0]], *b = &all[corners[1]],
                     *c = &all[corners[2]];
    const float w = 1 - u - v;
    float position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = w * a->position[axis] + u * b->position[axis] + v * c->position[axis];
    if (stays_near(s, position, binding_of(s->from, corners)))
        return;
    const lod_pose_points *x = lod_posed_vertex(s->from, corners[0]), *y = lod_posed_vertex(s->from, corners[1]),
                          *z = lod_posed_vertex(s->from, corners[2]);
    lod_pose_points point[LOD_MAX_POSE_BLOCKS];
    for (uint32_t block = 0; block < s->from->poses->block_count; block++)
        for (int axis = 0; axis < 3; axis++)
            LOD_EACH_LANE (i)
                point[block].axes[axis][i] =
                    w * x[block].axes[axis][i] + u * y[block].axes[axis][i] + v * z[block].axes[axis][i];
    search_poses(s, point);
}

/* A grid, a little finer than the other mesh's triangles. An edge is sampled from one of its sides. */
static inline void search_triangle(lod_posed_search *s, uint32_t triangle, double spacing) {
    const lod_surface *bind = s->from->bind;
    const uint32_t *corners = &bind->mesh->indices[3 * (size_t)triangle],
                   *neighbours = bind->faces[triangle].neighbours;
    double longest2 = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t a = corners[i], b = corners[(i + 1) % 3];
        longest2 = greater(longest2, vec_distance2(vec_load(bind->mesh->vertices[a].position),
                                                   vec_load(bind->mesh->vertices[b].position)));
        longest2 = greater(longest2, vec_distance2(lod_in_pose(lod_posed_vertex(s->from, a), 0),
                                                   lod_in_pose(lod_posed_vertex(s->from, b), 0)));
    }
    const uint32_t n = (uint32_t)clamp(ceil(sqrt(longest2) / greater(SPACING * spacing, s->worst)), 1, MAX_DIVISIONS);
    for (uint32_t u = 0; u < n; u++) {
        for (uint32_t v = !u; v < n && u + v <= n; v++) {
            const uint32_t edge = !u ? 1 : !v ? 2 : u + v == n ? 0 : 3;
            if (edge == 3 || neighbours[edge] > triangle)
                search_inside(s, corners, (float)u / (float)n, (float)v / (float)n);
        }
    }
}

LOD_VECTORISED static void search_all(lod_posed_search *s) {
    const lod_mesh *mesh = s->from->bind->mesh;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (!lod_posed_vertex_repeats(s->from, v))
            search_vertex(s, v);
    const double spacing = lod_coarse_spacing(s->to->bind->mesh);
    if (8 * lod_mesh_triangles(s->to->bind->mesh) < lod_mesh_triangles(mesh))
        return; /* The vertices are samples enough. */
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        search_triangle(s, t, spacing);
}

void lod_posed_search_all(lod_posed_search *s) {
    search_all(s);
}
