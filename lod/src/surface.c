#include "surface.h"

#include "mesh.h"

enum {
    LEAF_TRIANGLES = 4,
    SPATIAL_DEPTH = 48,            /* Deeper nodes are halved by count, */
    MAX_DEPTH = SPATIAL_DEPTH + 33 /* which bounds the depth for any mesh. */
};

typedef struct lod_surface_triangle {
    float corner[3][3];
    uint32_t number;
} triangle;

typedef struct lod_surface_node {
    float min[3], max[3];
    uint32_t first, count; /* A leaf's triangles; with a count of 0, the first of two children. */
} node;

static float centroid3(const triangle *t, int axis) {
    return t->corner[0][axis] + t->corner[1][axis] + t->corner[2][axis];
}

static void enclose(node *box, const float min[3], const float max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = min[axis] < box->min[axis] ? min[axis] : box->min[axis];
        box->max[axis] = max[axis] > box->max[axis] ? max[axis] : box->max[axis];
    }
}

static node empty_box(void) {
    return (node){.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
}

/* Splits at the middle of the centroids' longest side, and returns how many triangles went left. */
static uint32_t partition(triangle *triangles, uint32_t count) {
    node box = empty_box();
    for (uint32_t t = 0; t < count; t++) {
        float centroid[3] = {centroid3(&triangles[t], 0), centroid3(&triangles[t], 1), centroid3(&triangles[t], 2)};
        enclose(&box, centroid, centroid);
    }
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (box.max[other] - box.min[other] > box.max[axis] - box.min[axis])
            axis = other;
    float middle = (box.min[axis] + box.max[axis]) / 2;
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
static void build(lod_surface *surface, node *parent, uint32_t *node_count, int depth) {
    uint32_t first = parent->first, count = parent->count;
    *parent = empty_box();
    if (count <= LEAF_TRIANGLES) {
        for (uint32_t t = first; t < first + count; t++)
            for (int i = 0; i < 3; i++)
                enclose(parent, surface->triangles[t].corner[i], surface->triangles[t].corner[i]);
        parent->first = first;
        parent->count = count;
        return;
    }
    uint32_t left = depth < SPATIAL_DEPTH ? partition(surface->triangles + first, count) : 0;
    if (left == 0 || left == count)
        left = count / 2;
    /* Two triangles or more in each leaf keep the nodes fewer than the triangles. */
    left = (uint32_t)clamp(left, 2, count - 2);
    node *children = &surface->nodes[*node_count];
    parent->first = *node_count;
    *node_count += 2;
    children[0] = (node){.first = first, .count = left};
    children[1] = (node){.first = first + left, .count = count - left};
    for (int i = 0; i < 2; i++) {
        build(surface, &children[i], node_count, depth + 1);
        enclose(parent, children[i].min, children[i].max);
    }
}

lod_status lod_surface_reserve(lod_pool *pool, uint32_t count, lod_surface *surface) {
    surface->triangles = lod_pool_take(pool, count, sizeof(triangle));
    surface->nodes = lod_pool_take(pool, count, sizeof(node));
    if (pool->failed)
        return LOD_NO_MEMORY;
    surface->nodes[0].count = count;
    return LOD_OK;
}

void lod_surface_set(lod_surface *surface, uint32_t index, const vec corner[3], uint32_t number) {
    for (int i = 0; i < 3; i++)
        vec_store(corner[i], surface->triangles[index].corner[i]);
    surface->triangles[index].number = number;
}

void lod_surface_build(lod_surface *surface) {
    build(surface, surface->nodes, &(uint32_t){1}, 0);
}

lod_status lod_surface_create(lod_pool *pool, const lod_mesh *mesh, lod_surface *surface) {
    if (lod_surface_reserve(pool, lod_mesh_triangles(mesh), surface) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        lod_surface_set(surface, t, corner, t);
    }
    lod_surface_build(surface);
    return LOD_OK;
}

static double distance2_to(const lod_surface *surface, vec p, uint32_t index) {
    const triangle *t = &surface->triangles[index];
    const vec corner[3] = {vec_load(t->corner[0]), vec_load(t->corner[1]), vec_load(t->corner[2])};
    return triangle_distance2(p, corner);
}

double lod_surface_distance_to(const lod_surface *surface, vec p, uint32_t hint) {
    return sqrt(distance2_to(surface, p, hint));
}

static double box_distance2(const node *box, vec p) {
    vec nearest = {clamp(p.x, box->min[0], box->max[0]), clamp(p.y, box->min[1], box->max[1]),
                   clamp(p.z, box->min[2], box->max[2])};
    return vec_distance2(p, nearest);
}

typedef struct pending {
    const node *node;
    double distance2;
} pending;

/* Without a judge, triangles go by their places in the surface. */
static inline void search(const lod_surface *surface, vec p, lod_judge *judge, const void *context,
                          lod_nearest *nearest) {
    double best = nearest->distance2, enough2 = nearest->enough2;
    pending stack[MAX_DEPTH + 1];
    stack[0] = (pending){surface->nodes, 0};
    for (int size = 1; size > 0 && best > enough2;) {
        pending next = stack[--size];
        while (next.distance2 < best && !next.node->count) {
            const node *children = &surface->nodes[next.node->first];
            pending left = {children, box_distance2(children, p)};
            pending right = {children + 1, box_distance2(children + 1, p)};
            bool left_first = left.distance2 <= right.distance2;
            stack[size++] = left_first ? right : left;
            next = left_first ? left : right;
        }
        if (next.distance2 >= best)
            continue;
        for (uint32_t t = next.node->first; t < next.node->first + next.node->count && best > enough2; t++) {
            double distance2 = judge ? judge(context, surface->triangles[t].number) : distance2_to(surface, p, t);
            if (distance2 < best) {
                best = distance2;
                nearest->triangle = judge ? surface->triangles[t].number : t;
            }
        }
    }
    nearest->distance2 = best;
}

void lod_surface_search(const lod_surface *surface, vec p, lod_judge *judge, const void *context,
                        lod_nearest *nearest) {
    search(surface, p, judge, context, nearest);
}

double lod_surface_distance(const lod_surface *surface, vec p, double enough, uint32_t *hint) {
    lod_nearest nearest = {distance2_to(surface, p, *hint), enough * enough, *hint};
    search(surface, p, NULL, NULL, &nearest);
    *hint = nearest.triangle;
    return sqrt(nearest.distance2);
}
