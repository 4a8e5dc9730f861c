/* Insertion by edge flips (Lawson 1977), and point location by a stochastic walk (Devillers, Pion and Teillaud 2002).
 */
#include "delaunay.h"

#include <string.h>

/* An edge as it is carried over into a new triangle. */
typedef struct side {
    uint32_t origin, twin, label;
} side;

static side side_of(const cdt *c, uint32_t edge) {
    return (side){cdt_origin(c, edge), cdt_twin(c, edge), cdt_label(c, edge)};
}

/* Also points the neighbours back at it. Its first `suspect_count` edges become suspects. */
static void set_triangle(cdt *c, uint32_t t, const side sides[3], uint32_t suspect_count) {
    cdt_triangle *own = &c->triangles.items[t];
    for (uint32_t k = 0; k < 3; k++) {
        uint32_t twin = own->twins[k] = sides[k].twin;
        own->corners[k] = sides[k].origin;
        own->labels[k] = sides[k].label;
        c->vertices.items[sides[k].origin].edge = 4 * t + k;
        if (twin != CDT_NONE)
            c->triangles.items[twin / 4].twins[twin % 4] = 4 * t + k;
        if (k < suspect_count && !sides[k].label)
            WORKSPACE_ADD(&c->work, c->suspects, 4 * t + k);
    }
    own->version++;
    for (int watcher = 0; watcher < CDT_WATCHERS; watcher++) {
        if (!own->listed[watcher])
            WORKSPACE_ADD(&c->work, c->changed[watcher], t);
        own->listed[watcher] = true;
    }
}

/* With room for the two triangles that it brings. */
static uint32_t add_vertex(cdt *c, lattice_point p) {
    if (c->work.failed || !WORKSPACE_RESERVE(&c->work, c->vertices, 1) || !WORKSPACE_RESERVE(&c->work, c->triangles, 2))
        return CDT_NONE;
    memset(&c->triangles.items[c->triangles.count], 0, 2 * sizeof(cdt_triangle));
    c->vertices.items[c->vertices.count] = (cdt_vertex){p, CDT_NONE, {CDT_NONE, CDT_NONE}};
    return (uint32_t)c->vertices.count++;
}

bool cdt_create(const lod_allocator *allocator, lattice_point far, cdt *c) {
    assert(far.x > 0 && far.x <= LATTICE_SIDE && far.y > 0 && far.y <= LATTICE_SIDE);
    *c = (cdt){.work.allocator = allocator ? *allocator : (lod_allocator){0}};
    const lattice_point corners[4] = {{0, 0}, {far.x, 0}, far, {0, far.y}};
    for (int i = 0; i < 4; i++)
        if (add_vertex(c, corners[i]) == CDT_NONE)
            return false;
    c->triangles.count = 2;
    set_triangle(c, 0, (side[]){{0, CDT_NONE, CDT_BORDER}, {1, CDT_NONE, CDT_BORDER}, {2, 6, 0}}, 0);
    set_triangle(c, 1, (side[]){{2, CDT_NONE, CDT_BORDER}, {3, CDT_NONE, CDT_BORDER}, {0, 2, 0}}, 0);
    return !c->work.failed;
}

void cdt_destroy(cdt *c) {
    lod_release(&c->work.allocator, c->vertices.items);
    lod_release(&c->work.allocator, c->triangles.items);
    lod_release(&c->work.allocator, c->suspects.items);
    for (int watcher = 0; watcher < CDT_WATCHERS; watcher++)
        lod_release(&c->work.allocator, c->changed[watcher].items);
    *c = (cdt){0};
}

uint32_t cdt_first_spoke(const cdt *c, uint32_t vertex) {
    uint32_t start = c->vertices.items[vertex].edge, edge = start;
    while (cdt_twin(c, edge) != CDT_NONE && (edge = cdt_next(cdt_twin(c, edge))) != start)
        continue;
    return edge;
}

uint32_t cdt_next_spoke(const cdt *c, uint32_t edge, uint32_t first) {
    uint32_t next = cdt_twin(c, cdt_previous(edge));
    return next == first ? CDT_NONE : next;
}

void cdt_flip(cdt *c, uint32_t edge) {
    assert(cdt_twin(c, edge) != CDT_NONE);
    uint32_t twin = cdt_twin(c, edge), t = edge / 4, u = twin / 4;
    const side a = side_of(c, cdt_next(edge)), b = side_of(c, cdt_previous(edge)), d = side_of(c, cdt_next(twin)),
               e = side_of(c, cdt_previous(twin));
    set_triangle(c, t, (side[]){b, d, {e.origin, 4 * u + 2, 0}}, 2);
    set_triangle(c, u, (side[]){e, a, {b.origin, 4 * t + 2, 0}}, 2);
}

void cdt_settle(cdt *c) {
    while (c->suspects.count && !c->work.failed) {
        uint32_t edge = c->suspects.items[--c->suspects.count];
        if (!cdt_label(c, edge) &&
            in_circle(cdt_start(c, edge), cdt_start(c, cdt_next(edge)), cdt_start(c, cdt_previous(edge)),
                      cdt_start(c, cdt_previous(cdt_twin(c, edge)))))
            cdt_flip(c, edge);
    }
}

/* Whether both triangles that would replace this edge's own run counter-clockwise. */
static bool can_split(const cdt *c, uint32_t edge, lattice_point p) {
    lattice_point apex = cdt_start(c, cdt_previous(edge));
    return orientation(apex, cdt_start(c, edge), p) > 0 && orientation(cdt_start(c, cdt_next(edge)), apex, p) > 0;
}

static void note_ends(cdt *c, uint32_t vertex, uint32_t from, uint32_t to) {
    cdt_vertex *all = c->vertices.items;
    const cdt_vertex *inner = all[from].ends[0] != CDT_NONE ? &all[from] : &all[to];
    all[vertex].ends[0] = inner->ends[0] != CDT_NONE ? inner->ends[0] : from;
    all[vertex].ends[1] = inner->ends[0] != CDT_NONE ? inner->ends[1] : to;
}

bool cdt_split(cdt *c, uint32_t edge, lattice_point p) {
    const uint32_t edges[2] = {edge, cdt_twin(c, edge)}, label = cdt_label(c, edge);
    const uint32_t count = edges[1] == CDT_NONE ? 1 : 2;
    if (!can_split(c, edge, p) || (count == 2 && !can_split(c, edges[1], p)))
        return false;
    uint32_t v = add_vertex(c, p), fresh = (uint32_t)c->triangles.count;
    if (v == CDT_NONE)
        return false;
    if (label)
        note_ends(c, v, cdt_origin(c, edge), cdt_origin(c, cdt_next(edge)));
    side before[2], after[2];
    for (uint32_t i = 0; i < count; i++) {
        before[i] = side_of(c, cdt_previous(edges[i]));
        after[i] = side_of(c, cdt_next(edges[i]));
    }
    const uint32_t origins[2] = {cdt_origin(c, edge), after[0].origin};
    c->triangles.count += count;
    /* On each side the old triangle keeps the edge's first half, and a new one gets the second. */
    for (uint32_t i = 0; i < count; i++) {
        uint32_t t = edges[i] / 4, u = fresh + i;
        side first = {origins[i], count == 2 ? 4 * (fresh + !i) + 2 : CDT_NONE, label},
             second = {v, count == 2 ? 4 * (edges[!i] / 4) + 1 : CDT_NONE, label};
        set_triangle(c, t, (side[]){before[i], first, {v, 4 * u + 1, 0}}, 1);
        set_triangle(c, u, (side[]){after[i], {before[i].origin, 4 * t + 2, 0}, second}, 2);
    }
    cdt_settle(c);
    return true;
}

static void split_triangle(cdt *c, uint32_t t, lattice_point p) {
    uint32_t v = add_vertex(c, p);
    if (v == CDT_NONE)
        return;
    const uint32_t parts[3] = {t, (uint32_t)c->triangles.count, (uint32_t)c->triangles.count + 1};
    const side sides[3] = {side_of(c, 4 * t), side_of(c, 4 * t + 1), side_of(c, 4 * t + 2)};
    c->triangles.count += 2;
    for (int k = 0; k < 3; k++) {
        side in = {sides[(k + 1) % 3].origin, 4 * parts[(k + 1) % 3] + 2, 0}, out = {v, 4 * parts[(k + 2) % 3] + 1, 0};
        set_triangle(c, parts[k], (side[]){sides[k], in, out}, 1);
    }
    cdt_settle(c);
}

/* Where there are segments, a walk that always tried the edges in one order could go round in circles. */
static uint32_t locate(cdt *c, lattice_point p, uint32_t t) {
    for (;;) {
        c->random = c->random * 1664525u + 1013904223u;
        uint32_t edge = 4 * t + (c->random >> 16) % 3, tried = 0;
        for (; tried < 3 && orientation(cdt_start(c, edge), cdt_start(c, cdt_next(edge)), p) >= 0; tried++)
            edge = cdt_next(edge);
        if (tried == 3)
            return t;
        t = cdt_twin(c, edge) / 4;
    }
}

uint32_t cdt_insert(cdt *c, lattice_point p, uint32_t near) {
    if (c->work.failed)
        return CDT_NONE;
    uint32_t t = locate(c, p, near), under = CDT_NONE;
    for (uint32_t edge = 4 * t; edge < 4 * t + 3; edge++) {
        if (same_point(cdt_start(c, edge), p))
            return cdt_origin(c, edge);
        if (orientation(cdt_start(c, edge), cdt_start(c, cdt_next(edge)), p) == 0)
            under = edge;
    }
    if (under == CDT_NONE)
        split_triangle(c, t, p);
    else
        cdt_split(c, under, p);
    return c->work.failed ? CDT_NONE : (uint32_t)c->vertices.count - 1;
}

uint32_t cdt_take_changed(cdt *c, cdt_watcher watcher) {
    index_list *list = &c->changed[watcher];
    if (!list->count || c->work.failed)
        return CDT_NONE;
    uint32_t t = list->items[--list->count];
    c->triangles.items[t].listed[watcher] = false;
    return t;
}
