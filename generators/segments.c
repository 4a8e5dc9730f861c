/* Sloan 1993, "A fast algorithm for generating constrained Delaunay triangulations": flips the edges in a segment's
 * way until it is an edge itself. */
#include "segments.h"

typedef struct vertex_pair {
    uint32_t from, to;
} vertex_pair;

typedef struct segment_inserter {
    cdt *c;
    double reach;
    LOD_LIST(vertex_pair) crossed; /* By their ends, since flips renumber edges. */
    uint32_t label, obstacle;      /* Of the segment in hand, and of one that it crosses or 0. */
} segment_inserter;

static lattice_point point_of(const cdt *c, uint32_t vertex) {
    return c->vertices.items[vertex].point;
}

/* CDT_NONE if there is none, as on the border one way round. */
static uint32_t find_edge(const cdt *c, vertex_pair pair) {
    uint32_t first = cdt_first_spoke(c, pair.from), edge = first;
    while (edge != CDT_NONE && cdt_origin(c, cdt_next(edge)) != pair.to)
        edge = cdt_next_spoke(c, edge, first);
    return edge;
}

/* Whether the way from a to b ends at p or leads through it. Both parts are then shorter than the whole. */
static bool is_stop(const segment_inserter *f, lattice_point a, lattice_point b, lattice_point p) {
    double area = (double)orientation(a, b, p);
    return same_point(p, b) ||
           (alignment(p, a, b) < 0 && area * area <= f->reach * f->reach * (double)squared_distance(a, b));
}

/* Returns the first stop on the way, and lists the edges that are crossed before it. */
static uint32_t find_crossings(segment_inserter *f, vertex_pair way) {
    const cdt *c = f->c;
    lattice_point a = point_of(c, way.from), b = point_of(c, way.to);
    uint32_t first = cdt_first_spoke(c, way.from), edge = CDT_NONE, stop = CDT_NONE;
    f->crossed.count = 0;
    for (uint32_t spoke = first; spoke != CDT_NONE; spoke = cdt_next_spoke(c, spoke, first)) {
        const uint32_t ends[2] = {cdt_origin(c, cdt_next(spoke)), cdt_origin(c, cdt_previous(spoke))};
        for (int i = 0; i < 2; i++)
            if (is_stop(f, a, b, point_of(c, ends[i])) &&
                (stop == CDT_NONE ||
                 squared_distance(a, point_of(c, ends[i])) < squared_distance(a, point_of(c, stop))))
                stop = ends[i];
        if (orientation(a, b, point_of(c, ends[0])) < 0 && orientation(a, b, point_of(c, ends[1])) > 0)
            edge = cdt_next(spoke);
    }
    while (stop == CDT_NONE) {
        WORKSPACE_ADD(&f->c->work, f->crossed, ((vertex_pair){cdt_origin(c, edge), cdt_origin(c, cdt_next(edge))}));
        uint32_t twin = cdt_twin(c, edge), apex = cdt_origin(c, cdt_previous(twin));
        if (is_stop(f, a, b, point_of(c, apex)))
            stop = apex;
        edge = orientation(a, b, point_of(c, apex)) > 0 ? cdt_next(twin) : cdt_previous(twin);
    }
    return stop;
}

static bool on_both_sides(lattice_point a, lattice_point b, lattice_point p, lattice_point q) {
    int64_t first = orientation(a, b, p), second = orientation(a, b, q);
    return (first > 0 && second < 0) || (first < 0 && second > 0);
}

/* Each pass flips at least one of the crossed edges. */
static void clear_way(segment_inserter *f, vertex_pair way) {
    cdt *c = f->c;
    while (f->crossed.count) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < f->crossed.count; i++) {
            vertex_pair pair = f->crossed.items[i];
            uint32_t edge = find_edge(c, pair);
            vertex_pair other = {cdt_origin(c, cdt_previous(edge)), cdt_origin(c, cdt_previous(cdt_twin(c, edge)))};
            if (on_both_sides(point_of(c, other.from), point_of(c, other.to), point_of(c, pair.from),
                              point_of(c, pair.to))) {
                cdt_flip(c, edge);
                WORKSPACE_ADD(&c->work, c->suspects, edge / 4 * 4 + 2); /* The new diagonal. */
                pair = other;
            }
            if (on_both_sides(point_of(c, way.from), point_of(c, way.to), point_of(c, pair.from), point_of(c, pair.to)))
                f->crossed.items[kept++] = pair;
        }
        f->crossed.count = kept;
    }
}

static void force_edge(segment_inserter *f, vertex_pair way) {
    cdt *c = f->c;
    for (uint32_t i = 0; i < f->crossed.count; i++) {
        uint32_t label = cdt_label(c, find_edge(c, f->crossed.items[i]));
        if (label) {
            f->obstacle = label;
            return;
        }
    }
    clear_way(f, way);
    uint32_t edge = find_edge(c, way);
    if (edge != CDT_NONE && !cdt_label(c, edge)) {
        uint32_t twin = cdt_twin(c, edge);
        c->triangles.items[edge / 4].labels[edge % 4] = c->triangles.items[twin / 4].labels[twin % 4] = f->label;
    }
    cdt_settle(c);
}

static void join(segment_inserter *f, vertex_pair way) {
    while (way.from != way.to && !f->c->work.failed) {
        uint32_t stop = find_crossings(f, way);
        if (stop != way.to)
            join(f, (vertex_pair){way.from, stop});
        else if (!f->c->work.failed)
            force_edge(f, way);
        way.from = stop;
    }
}

/* Ever more closely spaced: points taken in order along a line would each flip a whole fan of edges. */
static void insert_ends(cdt *c, segment_set set, vertex_pair *pairs) {
    uint32_t near = 0, stride = 1;
    while (stride <= set.count / 2)
        stride *= 2;
    for (; stride; stride /= 2) {
        for (uint32_t i = stride - 1; i < set.count; i += 2 * stride) {
            if ((pairs[i].from = cdt_insert(c, set.at[i].ends[0], near)) == CDT_NONE)
                return;
            near = c->vertices.items[pairs[i].from].edge / 4;
            pairs[i].to = cdt_insert(c, set.at[i].ends[1], near);
        }
    }
}

bool cdt_add_segments(cdt *c, segment_set set, uint32_t crossing[2]) {
    segment_inserter f = {.c = c, .reach = set.reach};
    vertex_pair *pairs = lod_allocate(&c->work.allocator, (size_t)set.count + 1, sizeof *pairs);
    bool apart = true;
    if (!pairs) {
        c->work.failed = true;
        return apart;
    }
    insert_ends(c, set, pairs);
    /* Ends that fell on the border are corners of the input, like all the others. */
    for (uint32_t v = 0; v < c->vertices.count; v++)
        c->vertices.items[v].ends[0] = c->vertices.items[v].ends[1] = CDT_NONE;
    for (uint32_t i = 0; i < set.count && !c->work.failed; i++) {
        f.label = i + 1;
        join(&f, pairs[i]);
        if (f.obstacle && apart) {
            crossing[0] = f.obstacle - 1;
            crossing[1] = i;
            apart = false;
        }
    }
    lod_release(&c->work.allocator, pairs);
    lod_release(&c->work.allocator, f.crossed.items);
    return apart;
}
