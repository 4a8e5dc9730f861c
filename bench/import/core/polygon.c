/* Polygons into triangles: a fan for a convex one, and otherwise ear clipping in the polygon's own plane. */
#include <math.h>

#include "import/core/raw_mesh.h"

/* Clipping takes quadratic time or worse, so each file has an allowance: about a second, and more for each triangle. */
#define FREE_STEPS 400000000u
#define STEPS_PER_TRIANGLE 200u

typedef struct ring_corner {
    double x, y;
    uint32_t vertex, before, after;
} ring_corner;

/* Positive where a, b, c run counter-clockwise. */
static double turn(const ring_corner *a, const ring_corner *b, const ring_corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

/* Drops the axis nearest to the polygon's normal, so that the ring runs counter-clockwise. */
static void flatten(const raw_mesh *d, ring_corner *ring, uint32_t count) {
    const uint32_t *corners = d->corners.items;
    const double *first = d->vertices.items[corners[0]].position;
    double normal[3] = {0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        const double *a = d->vertices.items[corners[i]].position, *b = d->vertices.items[corners[i + 1]].position;
        for (int axis = 0; axis < 3; axis++) {
            int u = (axis + 1) % 3, v = (axis + 2) % 3;
            normal[axis] += (a[u] - first[u]) * (b[v] - first[v]) - (a[v] - first[v]) * (b[u] - first[u]);
        }
    }
    int drop = fabs(normal[1]) > fabs(normal[0]);
    drop = fabs(normal[2]) > fabs(normal[drop]) ? 2 : drop;
    int u = (drop + (normal[drop] < 0 ? 2 : 1)) % 3, v = 3 - drop - u;
    for (uint32_t i = 0; i < count; i++) {
        const double *at = d->vertices.items[corners[i]].position;
        ring[i] =
            (ring_corner){at[u] - first[u], at[v] - first[v], corners[i], (i + count - 1) % count, (i + 1) % count};
    }
}

static bool coincide(const ring_corner *a, const ring_corner *b) {
    return a->x == b->x && a->y == b->y;
}

/* Corners that coincide with the ear's own do not block it: that is how a polygon with a hole is written. */
static bool is_ear(const ring_corner *ring, uint32_t tip, uint64_t *steps) {
    const ring_corner *b = &ring[tip], *a = &ring[b->before], *c = &ring[b->after];
    ++*steps;
    if (!(turn(a, b, c) > 0))
        return false;
    for (const ring_corner *q = &ring[c->after]; q != a; q = &ring[q->after], ++*steps)
        if (turn(c, a, q) >= 0 && turn(a, b, q) >= 0 && turn(b, c, q) >= 0 && !coincide(q, a) && !coincide(q, b) &&
            !coincide(q, c))
            return false;
    return true;
}

static bool clip(raw_mesh *d, ring_corner *ring, uint32_t count) {
    bool convex = true;
    for (uint32_t i = 0; convex && i < count; i++)
        convex = turn(&ring[ring[i].before], &ring[i], &ring[ring[i].after]) > 0;
    uint64_t allowed = FREE_STEPS + STEPS_PER_TRIANGLE * (uint64_t)(d->indices.count / 3);
    for (uint32_t tip = 1; count >= 3; count--) {
        /* A ring that crosses itself, or has no area, may have no ear; then any corner goes. */
        for (uint32_t tried = 0; !convex && count > 3 && tried < count; tried++, tip = ring[tip].after) {
            if (d->clipping_steps > allowed)
                return RAW_FAIL(d, "its concave faces have too many corners (one has %s); export it as triangles",
                                text_count((double)d->corners.count).text);
            if (is_ear(ring, tip, &d->clipping_steps))
                break;
        }
        ring_corner gone = ring[tip];
        if (!raw_mesh_add_triangle(d, ring[gone.before].vertex, gone.vertex, ring[gone.after].vertex))
            return false;
        ring[gone.before].after = gone.after;
        ring[gone.after].before = gone.before;
        tip = gone.after;
    }
    return true;
}

bool raw_mesh_close_polygon(raw_mesh *d) {
    uint32_t count = (uint32_t)d->corners.count;
    const uint32_t *corners = d->corners.items;
    bool ok = count != 3 || raw_mesh_add_triangle(d, corners[0], corners[1], corners[2]);
    if (count > 3) {
        ring_corner few[8], *ring = count <= COUNT_OF(few) ? few : calloc(count, sizeof *ring);
        if (!ring)
            return FAIL_MEMORY(d->problem);
        flatten(d, ring, count);
        ok = clip(d, ring, count);
        if (ring != few)
            free(ring);
    }
    d->corners.count = 0;
    return ok;
}
