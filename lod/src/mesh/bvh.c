#include "mesh/bvh.h"

#include <string.h>

#include "mesh/mesh.h"

#define SLIVER 50.0 /* A triangle's length over its height. */

enum {
    MANY_SLIVERS = 200,
    LEAF_TRIANGLES = 4,
    MAX_VISITS = 600,              /* Of nodes, by one line. A pile of surfaces must not take quadratic time. */
    SPATIAL_DEPTH = 48,            /* Deeper nodes are halved by count, */
    MAX_DEPTH = SPATIAL_DEPTH + 33 /* which bounds the depth for any mesh. */
};

typedef struct lod_bvh_triangle {
    float corner[3][3];
    uint32_t number;
} triangle;

typedef struct lod_bvh_node {
    float min[3], max[3];
    uint32_t first, count; /* A leaf's triangles; with a count of 0, the first of two children. */
} node;

/* The boxes of slivers that lie askew all overlap, as in a fan. So a node of them is also bounded across its longest
 * triangle, and along that one's normal. */
typedef struct lod_bvh_slabs {
    vec directions[2];
    double low[2], high[2];
} slabs;

static void load_corners(const triangle *t, vec corner[3]) {
    for (int i = 0; i < 3; i++)
        corner[i] = vec_load(t->corner[i]);
}

static vec longest_edge(const vec corner[3]) {
    vec longest = {0};
    for (int i = 0; i < 3; i++) {
        vec edge = vec_sub(corner[(i + 1) % 3], corner[i]);
        longest = vec_dot(edge, edge) > vec_dot(longest, longest) ? edge : longest;
    }
    return longest;
}

static bool is_sliver(const triangle *t) {
    vec corner[3];
    load_corners(t, corner);
    vec edge = longest_edge(corner), normal = triangle_normal(corner);
    return vec_dot(edge, edge) * vec_dot(edge, edge) > SLIVER * SLIVER * vec_dot(normal, normal);
}

static slabs find_slabs(const triangle *triangles, uint32_t count) {
    vec along = {0}, normal = {0}, corner[3];
    for (uint32_t t = 0; t < count; t++) {
        load_corners(&triangles[t], corner);
        vec edge = longest_edge(corner);
        normal = vec_dot(edge, edge) > vec_dot(along, along) ? triangle_normal(corner) : normal;
        along = vec_dot(edge, edge) > vec_dot(along, along) ? edge : along;
    }
    normal = vec_normalize(normal, (vec){0});
    slabs found = {
        {normal, vec_normalize(vec_cross(normal, along), (vec){0})}, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        for (int side = 0; side < 2; side++) {
            double at = vec_dot(found.directions[side], vec_load(triangles[i / 3].corner[i % 3]));
            found.low[side] = lesser(found.low[side], at);
            found.high[side] = greater(found.high[side], at);
        }
    }
    return found;
}

static float centroid3(const triangle *t, int axis) {
    return t->corner[0][axis] + t->corner[1][axis] + t->corner[2][axis];
}

static void enclose(node *bounds, const float min[3], const float max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = min[axis] < bounds->min[axis] ? min[axis] : bounds->min[axis];
        bounds->max[axis] = max[axis] > bounds->max[axis] ? max[axis] : bounds->max[axis];
    }
}

static node empty_box(void) {
    return (node){.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
}

/* Splits at the middle of the centroids' longest side, and returns how many triangles went left. */
static uint32_t partition(triangle *triangles, uint32_t count) {
    node bounds = empty_box();
    for (uint32_t t = 0; t < count; t++) {
        float centroid[3] = {centroid3(&triangles[t], 0), centroid3(&triangles[t], 1), centroid3(&triangles[t], 2)};
        enclose(&bounds, centroid, centroid);
    }
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (bounds.max[other] - bounds.min[other] > bounds.max[axis] - bounds.min[axis])
            axis = other;
    float middle = (bounds.min[axis] + bounds.max[axis]) / 2;
    uint32_t left = 0;
    for (uint32_t t = 0; t < count; t++) {
        if (centroid3(&triangles[t], axis) < middle) {
            triangle moved = triangles[t];
            triangles[t] = triangles[left];
            triangles[left++] = moved;
        }
    }
    return left;
}

/* Fills in a node whose `first` and `count` are set. */
static void build(lod_bvh *bvh, node *parent, uint32_t *node_count, int depth) {
    assert(depth <= MAX_DEPTH);
    uint32_t first = parent->first, count = parent->count;
    *parent = empty_box();
    if (bvh->slabs)
        bvh->slabs[parent - bvh->nodes] = find_slabs(bvh->triangles + first, count);
    if (count <= LEAF_TRIANGLES) {
        for (uint32_t t = first; t < first + count; t++)
            for (int i = 0; i < 3; i++)
                enclose(parent, bvh->triangles[t].corner[i], bvh->triangles[t].corner[i]);
        parent->first = first;
        parent->count = count;
        return;
    }
    uint32_t left = depth < SPATIAL_DEPTH ? partition(bvh->triangles + first, count) : 0;
    if (left == 0 || left == count)
        left = count / 2;
    /* Two triangles or more in each leaf keep the nodes fewer than the triangles. */
    left = (uint32_t)clamp(left, 2, count - 2);
    node *children = &bvh->nodes[*node_count];
    parent->first = *node_count;
    *node_count += 2;
    children[0] = (node){.first = first, .count = left};
    children[1] = (node){.first = first + left, .count = count - left};
    for (int i = 0; i < 2; i++) {
        build(bvh, &children[i], node_count, depth + 1);
        enclose(parent, children[i].min, children[i].max);
    }
}

lod_status lod_bvh_create(lod_pool *pool, const lod_mesh *mesh, lod_bvh *bvh) {
    uint32_t count = lod_mesh_triangles(mesh), slivers = 0;
    assert(count > 0);
    bvh->triangles = lod_pool_take(pool, count, sizeof(triangle));
    bvh->nodes = lod_pool_take(pool, count, sizeof(node));
    if (pool->failed)
        return LOD_NO_MEMORY;
    for (uint32_t t = 0; t < count; t++) {
        for (size_t i = 0; i < 3; i++)
            memcpy(bvh->triangles[t].corner[i], mesh->vertices[mesh->indices[3 * (size_t)t + i]].position,
                   sizeof(float[3]));
        bvh->triangles[t].number = t;
        slivers += is_sliver(&bvh->triangles[t]);
    }
    /* Slabs take time to build, so the slivers must be a good share. */
    bvh->slabs = slivers >= MANY_SLIVERS && slivers >= count / 8 ? lod_pool_take(pool, count, sizeof(slabs)) : NULL;
    if (pool->failed)
        return LOD_NO_MEMORY;
    bvh->nodes[0].count = count;
    build(bvh, bvh->nodes, &(uint32_t){1}, 0);
    return LOD_OK;
}

static double distance2_to(const lod_bvh *bvh, vec p, uint32_t index) {
    const triangle *t = &bvh->triangles[index];
    const vec corner[3] = {vec_load(t->corner[0]), vec_load(t->corner[1]), vec_load(t->corner[2])};
    return triangle_distance2(p, corner);
}

static inline double node_distance2(const lod_bvh *bvh, const node *bounds, vec p) {
    vec nearest = {clamp(p.x, bounds->min[0], bounds->max[0]), clamp(p.y, bounds->min[1], bounds->max[1]),
                   clamp(p.z, bounds->min[2], bounds->max[2])};
    double outside2 = 0;
    for (int side = 0; bvh->slabs && side < 2; side++) {
        const slabs *own = &bvh->slabs[bounds - bvh->nodes];
        double at = vec_dot(own->directions[side], p), outside = at - clamp(at, own->low[side], own->high[side]);
        outside2 += outside * outside;
    }
    return greater(vec_distance2(p, nearest), outside2);
}

typedef struct pending {
    const node *node;
    double distance2;
} pending;

/* Without a distance function, triangles go by their positions in the BVH. */
static inline void search(const lod_bvh *bvh, vec p, lod_triangle_distance *distance, const void *context,
                          lod_nearest *nearest) {
    double best = nearest->distance2, enough2 = nearest->enough2;
    pending stack[MAX_DEPTH + 1];
    stack[0] = (pending){bvh->nodes, 0};
    for (int size = 1; size > 0 && best > enough2;) {
        pending next = stack[--size];
        while (next.distance2 < best && !next.node->count) {
            const node *children = &bvh->nodes[next.node->first];
            pending left = {children, node_distance2(bvh, children, p)};
            pending right = {children + 1, node_distance2(bvh, children + 1, p)};
            bool left_first = left.distance2 <= right.distance2;
            stack[size++] = left_first ? right : left;
            next = left_first ? left : right;
        }
        if (next.distance2 >= best)
            continue;
        for (uint32_t t = next.node->first; t < next.node->first + next.node->count && best > enough2; t++) {
            double distance2 = distance ? distance(context, bvh->triangles[t].number) : distance2_to(bvh, p, t);
            if (distance2 < best) {
                best = distance2;
                nearest->triangle = bvh->triangles[t].number;
            }
        }
    }
    nearest->distance2 = best;
}

void lod_bvh_search(const lod_bvh *bvh, vec p, lod_triangle_distance *distance, const void *context,
                    lod_nearest *nearest) {
    search(bvh, p, distance, context, nearest);
}

void lod_bvh_nearest(const lod_bvh *bvh, vec p, lod_nearest *nearest) {
    search(bvh, p, NULL, NULL, nearest);
}

typedef struct line {
    vec point, direction, inverse;
    double reach;
} line;

static inline bool crosses_box(const line *l, const node *bounds) {
    vec a = vec_sub(vec_load(bounds->min), l->point), b = vec_sub(vec_load(bounds->max), l->point);
    a = (vec){a.x * l->inverse.x, a.y * l->inverse.y, a.z * l->inverse.z};
    b = (vec){b.x * l->inverse.x, b.y * l->inverse.y, b.z * l->inverse.z};
    vec enter = vec_min(a, b), leave = vec_max(a, b);
    return greater(greater(enter.x, enter.y), greater(enter.z, -l->reach)) <=
           lesser(lesser(leave.x, leave.y), lesser(leave.z, l->reach));
}

static void cross_triangle(const line *l, const triangle *t, lod_crossing *visit, void *context) {
    const vec corner[3] = {vec_sub(vec_load(t->corner[0]), l->point), vec_sub(vec_load(t->corner[1]), l->point),
                           vec_sub(vec_load(t->corner[2]), l->point)};
    double sides[3];
    for (int i = 0; i < 3; i++)
        sides[i] = vec_dot(vec_cross(corner[i], corner[(i + 1) % 3]), l->direction);
    if (lesser(lesser(sides[0], sides[1]), sides[2]) * greater(greater(sides[0], sides[1]), sides[2]) < 0)
        return;
    vec normal = triangle_normal(corner);
    double toward = vec_dot(normal, l->direction), along = toward != 0 ? vec_dot(normal, corner[0]) / toward : INFINITY;
    if (fabs(along) > l->reach)
        return;
    visit(context, t->number, along, toward / vec_length(normal));
}

static double safe_inverse(double value) {
    return fabs(value) > 1e-100 ? 1 / value : 1e100;
}

void lod_bvh_cross(const lod_bvh *bvh, vec p, vec direction, double reach, lod_crossing *visit, void *context) {
    const line l = {
        p, direction, {safe_inverse(direction.x), safe_inverse(direction.y), safe_inverse(direction.z)}, reach};
    const node *stack[MAX_DEPTH + 3];
    stack[0] = bvh->nodes;
    for (int size = crosses_box(&l, bvh->nodes), visits = 0; size > 0 && visits < MAX_VISITS; visits++) {
        const node *next = stack[--size];
        for (uint32_t i = 0; i < 2 && !next->count; i++) { /* Without a branch, which would be a guess. */
            stack[size] = &bvh->nodes[next->first + i];
            size += crosses_box(&l, stack[size]);
        }
        for (uint32_t i = 0; i < next->count; i++)
            cross_triangle(&l, &bvh->triangles[next->first + i], visit, context);
    }
}
