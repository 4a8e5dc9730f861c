/* Ruppert 1995, "A Delaunay refinement algorithm for quality 2-dimensional mesh generation", with its concentric
 * shells. It ends at sharp corners by the rule of Miller, Pav and Walkington 2003, and adds fewer vertices by Ungor's
 * off-centres (2004). An encroached segment is split only once it is in a skinny triangle's way. */
#include "ruppert.h"

#include <math.h>

#define ANGLE_MARGIN 0.02 /* Degrees, for the rounding of the mesh's positions to floats. */
#define OFF_CENTER 0.95   /* Of the distance at which the shortest edge would subtend exactly the least angle. */

typedef struct refiner {
    ruppert *r;
    cdt *c;
} refiner;

static bool is_narrow(const refiner *f, lattice_point at, lattice_point p, lattice_point q) {
    double area = (double)orientation(at, p, q);
    return area * area < f->r->sine2 * (double)squared_distance(at, p) * (double)squared_distance(at, q);
}

/* Whether an edge joins two segments on one shell around the sharp corner where they meet. */
static bool spans_corner(const cdt *c, uint32_t edge) {
    const cdt_vertex *p = &c->vertices.items[cdt_origin(c, edge)],
                     *q = &c->vertices.items[cdt_origin(c, cdt_next(edge))];
    for (int i = 0; i < 4 && p->ends[0] != CDT_NONE; i++) {
        if (p->ends[i / 2] != q->ends[i % 2] || p->ends[!(i / 2)] == q->ends[!(i % 2)])
            continue;
        lattice_point corner = c->vertices.items[p->ends[i / 2]].point;
        double to_p = sqrt((double)squared_distance(corner, p->point)),
               to_q = sqrt((double)squared_distance(corner, q->point));
        return fabs(to_p - to_q) < 0.001 * to_p + 4 && (double)squared_distance(p->point, q->point) < to_p * to_q;
    }
    return false;
}

/* The shortest edge of a triangle that is too skinny, or CDT_NONE. */
static uint32_t skinny_edge(const refiner *f, uint32_t t, int64_t *length2) {
    const lattice_point p[3] = {cdt_start(f->c, 4 * t), cdt_start(f->c, 4 * t + 1), cdt_start(f->c, 4 * t + 2)};
    const int64_t lengths[3] = {squared_distance(p[0], p[1]), squared_distance(p[1], p[2]),
                                squared_distance(p[2], p[0])};
    uint32_t k = lengths[1] < lengths[0];
    k = lengths[2] < lengths[k] ? 2 : k;
    *length2 = lengths[k];
    return is_narrow(f, p[(k + 2) % 3], p[k], p[(k + 1) % 3]) &&
                   lengths[k] >= (int64_t)RUPPERT_MIN_EDGE * RUPPERT_MIN_EDGE && !spans_corner(f->c, 4 * t + k)
               ? 4 * t + k
               : CDT_NONE;
}

static void enqueue(refiner *f, uint32_t t) {
    int64_t length2;
    if (skinny_edge(f, t, &length2) != CDT_NONE)
        triangle_queue_push(&f->c->work, &f->r->queue,
                            (queue_entry){-(float)length2, t, f->c->triangles.items[t].version, 0, 0});
}

static lattice_point round_to(lattice_point step, double x, double y) {
    return (lattice_point){(int32_t)floor(x / step.x + 0.5) * step.x, (int32_t)floor(y / step.y + 0.5) * step.y};
}

/* On the shortest edge's bisector: the circumcentre, or a nearer point that makes a good triangle with that edge. */
static lattice_point new_point(const refiner *f, uint32_t edge) {
    lattice_point a = cdt_start(f->c, edge), b = cdt_start(f->c, cdt_next(edge)),
                  apex = cdt_start(f->c, cdt_previous(edge)), step = f->r->step;
    double length = sqrt((double)squared_distance(a, b));
    double to_center = (double)alignment(apex, a, b) / (2 * (double)orientation(a, b, apex));
    /* Far enough short of the limit that the triangle is still good after the point is snapped. */
    double out = fmin(to_center, fmax(f->r->off_center - f->r->snap / length, 1.5));
    double x = (a.x + b.x) / 2.0 - out * (b.y - a.y), y = (a.y + b.y) / 2.0 + out * (b.x - a.x);
    lattice_point snapped = round_to(step, x, y);
    /* No vertex is within `out` lengths, so this keeps clear of them all. */
    double slack = 0.55 * out * length, dx = snapped.x - x, dy = snapped.y - y;
    return dx * dx + dy * dy <= slack * slack ? snapped : round_to((lattice_point){1, 1}, x, y);
}

static bool is_beyond(const cdt *c, uint32_t edge, lattice_point p) {
    return orientation(cdt_start(c, edge), cdt_start(c, cdt_next(edge)), p) < 0;
}

/* Walks straight from a triangle to a point in its circumcircle. Returns a segment's edge that is in the way, or else
 * CDT_NONE, with `t` the point's triangle. */
static uint32_t walk(const cdt *c, lattice_point p, uint32_t *t) {
    uint32_t edge = 4 * *t;
    while (edge % 4 < 3 && !is_beyond(c, edge, p))
        edge++;
    if (edge % 4 == 3)
        return CDT_NONE;
    lattice_point from = cdt_start(c, cdt_previous(edge));
    while (!cdt_label(c, edge)) {
        uint32_t twin = cdt_twin(c, edge), right = cdt_next(twin), left = cdt_previous(twin);
        bool past_right = is_beyond(c, right, p), past_left = is_beyond(c, left, p);
        *t = twin / 4;
        if (!past_right && !past_left)
            return CDT_NONE;
        edge = past_right && (!past_left || orientation(from, p, cdt_start(c, left)) > 0) ? right : left;
    }
    return edge;
}

static bool is_kept(const refiner *f, uint32_t edge) {
    return f->r->keeps_border && cdt_label(f->c, edge) == CDT_BORDER;
}

/* A segment's edge that the point would be joined to and has in its diametral circle, or CDT_NONE. One that is never
 * split counts only if the two would make a skinny triangle. */
static uint32_t find_encroached(refiner *f, lattice_point p, uint32_t t) {
    cdt *c = f->c;
    index_list *cavity = &f->r->cavity;
    cavity->count = 0;
    for (uint32_t k = 0; k < 3; k++)
        WORKSPACE_ADD(&c->work, *cavity, 4 * t + k);
    while (cavity->count) {
        uint32_t edge = cavity->items[--cavity->count], twin = cdt_twin(c, edge);
        lattice_point a = cdt_start(c, edge), b = cdt_start(c, cdt_next(edge));
        if (cdt_label(c, edge)) {
            if (alignment(p, a, b) < 0 && (!is_kept(f, edge) || is_narrow(f, a, b, p) || is_narrow(f, b, a, p)))
                return edge;
        } else if (in_circle(b, a, cdt_start(c, cdt_previous(twin)), p)) {
            WORKSPACE_ADD(&c->work, *cavity, cdt_next(twin));
            WORKSPACE_ADD(&c->work, *cavity, cdt_previous(twin));
        }
    }
    return CDT_NONE;
}

/* Whether another segment leaves the vertex at an acute angle to the one that leads to `far`. */
static bool is_sharp(const cdt *c, uint32_t vertex, uint32_t far) {
    const cdt_vertex *all = c->vertices.items;
    if (all[vertex].ends[0] != CDT_NONE)
        return false;
    uint32_t first = cdt_first_spoke(c, vertex);
    for (uint32_t spoke = first; spoke != CDT_NONE; spoke = cdt_next_spoke(c, spoke, first)) {
        const uint32_t edges[2] = {spoke, cdt_previous(spoke)},
                       ends[2] = {cdt_origin(c, cdt_next(spoke)), cdt_origin(c, edges[1])};
        for (int i = 0; i < 2; i++)
            if (cdt_label(c, edges[i]) && ends[i] != far &&
                alignment(all[vertex].point, all[far].point, all[ends[i]].point) > 0)
                return true;
    }
    return false;
}

/* In its middle; or, from a sharp corner, at a power of two, so that the corner's segments are split alike. */
static bool split_segment(refiner *f, uint32_t edge) {
    cdt *c = f->c;
    uint32_t from = cdt_origin(c, edge), to = cdt_origin(c, cdt_next(edge));
    lattice_point a = c->vertices.items[from].point, b = c->vertices.items[to].point;
    double length = sqrt((double)squared_distance(a, b));
    if (is_kept(f, edge) || length < RUPPERT_MIN_EDGE)
        return false;
    double shell = ldexp(1, ilogb(length * 2 / 3)) / length;
    double share = is_sharp(c, from, to) ? shell : is_sharp(c, to, from) ? 1 - shell : 0.5;
    double x = a.x + share * (b.x - a.x), y = a.y + share * (b.y - a.y);
    lattice_point p = round_to(f->r->step, x, y);
    if (share != 0.5 || orientation(a, b, p) != 0 || hypot(p.x - x, p.y - y) > 0.17 * length)
        p = round_to((lattice_point){1, 1}, x, y);
    return cdt_split(c, edge, p);
}

static void fix_skinny(refiner *f, uint32_t t) {
    int64_t length2;
    uint32_t shortest = skinny_edge(f, t, &length2), home = t;
    if (shortest == CDT_NONE)
        return;
    lattice_point p = new_point(f, shortest);
    uint32_t edge = walk(f->c, p, &home);
    if (edge == CDT_NONE)
        edge = find_encroached(f, p, home);
    if (edge == CDT_NONE)
        cdt_insert(f->c, p, home);
    else if (split_segment(f, edge))
        enqueue(f, t);
}

static void derive_limits(ruppert *r) {
    double angle = (r->min_angle + ANGLE_MARGIN) * atan(1) / 45;
    r->sine2 = sin(angle) * sin(angle);
    /* The cap keeps new points within the predicates' range when the angle is tiny. */
    r->off_center = fmin(OFF_CENTER / (2 * tan(angle / 2)), 16);
    r->snap = hypot(r->step.x, r->step.y) / 2;
}

void ruppert_refine(ruppert *r, cdt *c) {
    assert(r->step.x >= 1 && r->step.y >= 1 && r->min_angle <= 30);
    if (r->min_angle <= 0)
        return;
    if (r->sine2 == 0)
        derive_limits(r);
    refiner f = {r, c};
    while (!c->work.failed && (!r->max_triangles || c->triangles.count <= r->max_triangles)) {
        for (uint32_t t; (t = cdt_take_changed(c, CDT_ANGLES)) != CDT_NONE;)
            enqueue(&f, t);
        if (!r->queue.count)
            return;
        queue_entry next = triangle_queue_pop(&r->queue);
        if (next.version == c->triangles.items[next.triangle].version)
            fix_skinny(&f, next.triangle);
    }
}

void ruppert_destroy(ruppert *r, const cdt *c) {
    lod_release(&c->work.allocator, r->queue.items);
    lod_release(&c->work.allocator, r->cavity.items);
    *r = (ruppert){0};
}
