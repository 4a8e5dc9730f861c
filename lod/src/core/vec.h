/* Vectors of doubles: errors down to 1e-5 of the radius must survive the arithmetic on long thin triangles. */
#ifndef LOD_CORE_VEC_H
#define LOD_CORE_VEC_H

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct vec {
    double x, y, z;
} vec;

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

/* The place of the lowest bit that is set; there must be one. */
static inline uint32_t lod_lowest_bit(uint64_t bits) {
    assert(bits);
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t place = 0;
    while (!(bits >> place & 1))
        place++;
    return place;
#endif
}

static inline vec vec_load(const float v[3]) {
    return (vec){v[0], v[1], v[2]};
}

static inline void vec_store(vec v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

static inline vec vec_add(vec a, vec b) {
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec vec_sub(vec a, vec b) {
    return (vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec vec_scale(vec a, double s) {
    return (vec){a.x * s, a.y * s, a.z * s};
}

static inline vec vec_middle(vec a, vec b) {
    return vec_scale(vec_add(a, b), 0.5);
}

static inline vec vec_min(vec a, vec b) {
    return (vec){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static inline vec vec_max(vec a, vec b) {
    return (vec){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

static inline double vec_dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec vec_cross(vec a, vec b) {
    return (vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* By a matrix, given as its rows. */
static inline vec vec_transform(const vec rows[3], vec a) {
    return (vec){vec_dot(rows[0], a), vec_dot(rows[1], a), vec_dot(rows[2], a)};
}

static inline double vec_length(vec a) {
    return sqrt(vec_dot(a, a));
}

static inline double vec_distance2(vec a, vec b) {
    vec d = vec_sub(a, b);
    return vec_dot(d, d);
}

/* `fallback` stands in for a vector too short to have a direction. */
static inline vec vec_normalize(vec a, vec fallback) {
    double length = vec_length(a);
    return length > 1e-150 ? vec_scale(a, 1 / length) : fallback;
}

/* The Morton code of a point in the unit cube, with up to 21 bits for each axis. */
static inline uint64_t vec_morton(vec p, int bits) {
    assert(bits > 0 && bits <= 21);
    const double axes[3] = {p.x, p.y, p.z}, cells = (double)(1u << bits);
    uint64_t code = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t x = (uint64_t)clamp(axes[axis] * cells, 0, cells - 1);
        x = (x | x << 32) & 0x1f00000000ffffu;
        x = (x | x << 16) & 0x1f0000ff0000ffu;
        x = (x | x << 8) & 0x100f00f00f00f00fu;
        x = (x | x << 4) & 0x10c30c30c30c30c3u;
        code |= ((x | x << 2) & 0x1249249249249249u) << axis;
    }
    return code;
}

/* An axis-aligned bounding box. */
typedef struct box {
    vec min, max;
} box;

#define BOX_EMPTY ((box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void box_add(box *b, vec p) {
    *b = (box){vec_min(b->min, p), vec_max(b->max, p)};
}

static inline box box_union(box a, box b) {
    return (box){vec_min(a.min, b.min), vec_max(a.max, b.max)};
}

static inline box box_grown(box b, double margin) {
    return (box){vec_sub(b.min, (vec){margin, margin, margin}), vec_add(b.max, (vec){margin, margin, margin})};
}

static inline bool boxes_overlap(box a, box b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y && a.min.z <= b.max.z &&
           b.min.z <= a.max.z;
}

static inline double box_diagonal(box b) {
    return sqrt(vec_distance2(b.min, b.max));
}

/* A transform's largest axis scale, and under shear a bound on its greatest stretch (Gershgorin's, on the Gram
 * matrix). */
static inline double lod_largest_scale(const float m[3][4]) {
    double largest2 = 0;
    for (int i = 0; i < 3; i++) {
        double row = 0;
        for (int j = 0; j < 3; j++)
            row += fabs(vec_dot((vec){m[0][i], m[1][i], m[2][i]}, (vec){m[0][j], m[1][j], m[2][j]}));
        largest2 = greater(largest2, row);
    }
    return sqrt(largest2);
}

/* Twice the triangle's area in length. */
static inline vec triangle_normal(const vec corner[3]) {
    return vec_cross(vec_sub(corner[1], corner[0]), vec_sub(corner[2], corner[0]));
}

static inline vec triangle_centroid(const vec corner[3]) {
    return vec_scale(vec_add(corner[0], vec_add(corner[1], corner[2])), 1.0 / 3);
}

/* Squared distance from the point `offset` to the segment from the origin to `edge`. */
static inline double segment_distance2(vec offset, vec edge) {
    double along = vec_dot(offset, edge), length2 = vec_dot(edge, edge);
    return vec_distance2(offset, vec_scale(edge, clamp(along, 0, length2) / (length2 + 1e-300)));
}

/* Squared distance from p to the triangle, which may have no area. */
static inline double triangle_distance2(vec p, const vec corner[3]) {
    vec u = vec_sub(corner[1], corner[0]), v = vec_sub(corner[2], corner[0]), offset = vec_sub(p, corner[0]);
    double uu = vec_dot(u, u), uv = vec_dot(u, v), vv = vec_dot(v, v), pu = vec_dot(offset, u), pv = vec_dot(offset, v);
    /* The barycentric coordinates of the foot of p, times the squared area. In a needle they are only rounding. */
    double area2 = uu * vv - uv * uv, along_u = vv * pu - uv * pv, along_v = uu * pv - uv * pu, nearest = INFINITY;
    bool needle = area2 <= 1e-13 * uu * vv;
    if (along_v <= 0 || needle)
        nearest = segment_distance2(offset, u);
    if (along_u <= 0 || needle)
        nearest = lesser(nearest, segment_distance2(offset, v));
    if (along_u + along_v >= area2 || needle)
        nearest = lesser(nearest, segment_distance2(vec_sub(offset, u), vec_sub(v, u)));
    if (nearest < INFINITY)
        return nearest;
    vec normal = vec_cross(u, v);
    double height = vec_dot(offset, normal);
    return height * height / vec_dot(normal, normal);
}

#endif
