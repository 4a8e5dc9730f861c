#include "tile_lines.h"

#include <math.h>

#define REACH 2.0      /* In lattice units: what rounding can put between a segment and a point that was on it. */
#define INSET 0.5      /* In cells: how far outlines stay from a border that cannot have new vertices. */
#define SHORE_SNAP 0.3 /* Of an edge: shore points this near a vertex merge, or slivers would need refining. */

typedef struct line_finder {
    const tile *tile;
    workspace work;
    LOD_LIST(segment) found;
} line_finder;

/* A vertex of the grid, or a step between two. */
typedef struct node {
    int32_t column, row;
} node;

static void add(line_finder *tr, lattice_point a, lattice_point b) {
    WORKSPACE_ADD(&tr->work, tr->found, ((segment){{a, b}}));
}

static lattice_point to_lattice(const tile *t, double column, double row) {
    return (lattice_point){(int32_t)lround(column * t->step.x), (int32_t)lround(row * t->step.y)};
}

static void add_border(line_finder *tr) {
    const tile *t = tr->tile;
    for (int side = 0; side < 4; side++) {
        int axis = side % 2;
        uint32_t across = side / 2 ? t->def.cells[!axis] : 0;
        for (uint32_t i = 1; i < t->def.cells[axis]; i++) {
            lattice_point p = axis ? to_lattice(t, across, i) : to_lattice(t, i, across);
            add(tr, p, p);
        }
    }
}

/* The shares of the way between two places, in cells, that are inside the tile (Liang and Barsky 1984). */
static bool clip(const tile *t, const double from[2], const double to[2], double shares[2]) {
    double inset = t->def.keeps_border ? INSET : 0;
    shares[0] = 0;
    shares[1] = 1;
    for (int axis = 0; axis < 2; axis++) {
        double low = inset - from[axis], high = t->def.cells[axis] - inset - from[axis], way = to[axis] - from[axis];
        if (way == 0 && (low > 0 || high < 0))
            return false;
        if (way != 0) {
            shares[0] = fmax(shares[0], fmin(low / way, high / way));
            shares[1] = fmin(shares[1], fmax(low / way, high / way));
        }
    }
    return shares[0] <= shares[1];
}

/* An outline that leaves the tile bends to the border's nearest vertex. */
static void add_exit(line_finder *tr, const double at[2]) {
    const tile *t = tr->tile;
    double gaps[2], vertex[2] = {round(at[0]), round(at[1])};
    for (int axis = 0; axis < 2; axis++)
        gaps[axis] = fmin(at[axis], t->def.cells[axis] - at[axis]);
    int axis = gaps[1] < gaps[0];
    vertex[axis] = 2 * at[axis] < t->def.cells[axis] ? 0 : t->def.cells[axis];
    add(tr, to_lattice(t, at[0], at[1]), to_lattice(t, vertex[0], vertex[1]));
}

static void add_stretch(line_finder *tr, const float a[2], const float b[2]) {
    const tile_def *d = &tr->tile->def;
    double from[2], to[2], shares[2], ends[2][2];
    for (int axis = 0; axis < 2; axis++) {
        from[axis] = (a[axis] - d->origin[axis]) / d->cell[axis] - (double)d->first[axis];
        to[axis] = (b[axis] - d->origin[axis]) / d->cell[axis] - (double)d->first[axis];
    }
    if (!clip(tr->tile, from, to, shares))
        return;
    for (int i = 0; i < 2; i++)
        for (int axis = 0; axis < 2; axis++)
            ends[i][axis] = fmin(fmax((1 - shares[i]) * from[axis] + shares[i] * to[axis], 0), d->cells[axis]);
    add(tr, to_lattice(tr->tile, ends[0][0], ends[0][1]), to_lattice(tr->tile, ends[1][0], ends[1][1]));
    for (int i = 0; i < 2; i++)
        if (d->keeps_border && shares[i] != i)
            add_exit(tr, ends[i]);
}

/* A lone point is one stretch too. */
static uint32_t count_stretches(const polyline *line) {
    return line->count > 1 ? line->count - 1 : 1;
}

static double height_over_shore(const tile *t, node n) {
    return (double)tile_row(t, n.row)[n.column] - t->def.rules.shore;
}

/* The share of the way from a to b at which the shore lies, or infinity. */
static double shore_share(const tile *t, node a, node b) {
    double from = height_over_shore(t, a), to = height_over_shore(t, b);
    return (from < 0) != (to < 0) ? from / (from - to) : INFINITY;
}

static lattice_point between(const tile *t, node a, node b, double share) {
    return to_lattice(t, a.column + share * (b.column - a.column), a.row + share * (b.row - a.row));
}

/* A bit for each side of the tile that it is on. */
static int sides_of(const tile *t, node n) {
    return (n.column == 0) | (n.row == 0) << 1 | (n.column == (int32_t)t->def.cells[0]) << 2 |
           (n.row == (int32_t)t->def.cells[1]) << 3;
}

/* The shore's nearest point on the edges around a vertex; on the border, its nearest there if it has one close by. */
static lattice_point snap_shore_at(const tile *t, node n) {
    static const node steps[6] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, -1}};
    double least = INFINITY;
    lattice_point nearest = to_lattice(t, n.column, n.row);
    for (int i = 0; i < 6 && !(t->def.keeps_border && sides_of(t, n)); i++) {
        node other = {n.column + steps[i].column, n.row + steps[i].row};
        if ((uint32_t)other.column > t->def.cells[0] || (uint32_t)other.row > t->def.cells[1])
            continue;
        double share = shore_share(t, n, other), rank = sides_of(t, n) & sides_of(t, other) ? share - 1 : share;
        if (share < SHORE_SNAP && rank < least) {
            least = rank;
            nearest = between(t, n, other, share);
        }
    }
    return nearest;
}

/* The edge's ends must come in the same order from both of its triangles. */
static lattice_point shore_point(const tile *t, node a, node b, double share) {
    double huddle = t->def.keeps_border && sides_of(t, a) & sides_of(t, b) ? 1 : SHORE_SNAP;
    if (share <= 0.5 && share < huddle)
        return snap_shore_at(t, a);
    return shore_share(t, b, a) < huddle ? snap_shore_at(t, b) : between(t, a, b, share);
}

/* Marching triangles. */
static void add_shore_in(line_finder *tr, const node corners[3]) {
    lattice_point ends[3];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        node a = corners[i / 2], b = corners[i ? 2 : 1];
        double share = shore_share(tr->tile, a, b);
        if (share <= 1)
            ends[count++] = shore_point(tr->tile, a, b, share);
    }
    if (count == 2 && !same_point(ends[0], ends[1]))
        add(tr, ends[0], ends[1]);
}

static double farthest_coordinate(const polyline *lines, uint32_t count) {
    double farthest = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < lines[i].count; k++)
            farthest = fmax(farthest, fmaxf(fabsf(lines[i].points[k][0]), fabsf(lines[i].points[k][1])));
    return farthest;
}

lod_status tile_find_lines(tile *t) {
    const tile_def *d = &t->def;
    const tile_rules *rules = &d->rules;
    double unit = fmax(d->cell[0] * d->cells[0], d->cell[1] * d->cells[1]) / LATTICE_SIDE;
    t->step = (lattice_point){(int32_t)(d->cell[0] / unit), (int32_t)(d->cell[1] / unit)};
    line_finder tr = {.tile = t, .work.allocator = t->allocator};
    for (uint32_t i = 0; i < rules->outline_count; i++) {
        const polyline *line = &rules->outlines[i];
        for (uint32_t k = 0; k < count_stretches(line); k++)
            add_stretch(&tr, line->points[k], line->points[k + (line->count > 1)]);
    }
    /* What outlines_check took as touching must touch here too, though this lattice may be far finer. */
    double coarse = tr.found.count ? 2 * farthest_coordinate(rules->outlines, rules->outline_count) / LATTICE_SIDE : 0;
    double reach = fmin(REACH * (1 + 2 * coarse / unit), 0.1 * fmin(t->step.x, t->step.y));
    for (int32_t row = 0; rules->has_shore && row < (int32_t)d->cells[1]; row++) {
        for (int32_t column = 0; column < (int32_t)d->cells[0]; column++) {
            add_shore_in(&tr, (node[]){{column, row}, {column + 1, row}, {column + 1, row + 1}});
            add_shore_in(&tr, (node[]){{column, row}, {column, row + 1}, {column + 1, row + 1}});
        }
    }
    if (d->keeps_border)
        add_border(&tr);
    t->lines = (segment_set){tr.found.items, (uint32_t)tr.found.count, reach};
    return tr.work.failed ? LOD_NO_MEMORY : LOD_OK;
}

static outline_stretch find_stretch(const polyline *lines, uint32_t number) {
    uint32_t outline = 0;
    for (; number >= count_stretches(&lines[outline]); outline++)
        number -= count_stretches(&lines[outline]);
    const float *from = lines[outline].points[number], *to = lines[outline].points[number + 1];
    return (outline_stretch){outline, {from[0], from[1]}, {to[0], to[1]}};
}

static lattice_point scaled(const float point[2], double scale) {
    return (lattice_point){(int32_t)lround(point[0] * scale) + LATTICE_SIDE / 2,
                           (int32_t)lround(point[1] * scale) + LATTICE_SIDE / 2};
}

lod_status outlines_check(const polyline *lines, uint32_t count, const lod_allocator *allocator,
                          outline_stretch crossing[2]) {
    double scale = LATTICE_SIDE / (2 * fmax(farthest_coordinate(lines, count), 1e-30));
    line_finder tr = {.work.allocator = allocator ? *allocator : (lod_allocator){0}};
    for (const polyline *line = lines; count && line < lines + count; line++)
        for (uint32_t k = 0; k < count_stretches(line); k++)
            add(&tr, scaled(line->points[k], scale), scaled(line->points[k + (line->count > 1)], scale));
    cdt c;
    uint32_t pair[2] = {0};
    bool apart = !cdt_create(allocator, (lattice_point){LATTICE_SIDE, LATTICE_SIDE}, &c) ||
                 cdt_add_segments(&c, (segment_set){tr.found.items, (uint32_t)tr.found.count, REACH}, pair);
    lod_status status = tr.work.failed || c.work.failed ? LOD_NO_MEMORY : apart ? LOD_OK : LOD_INVALID;
    for (int i = 0; i < 2 && status == LOD_INVALID; i++)
        crossing[i] = find_stretch(lines, pair[i]);
    cdt_destroy(&c);
    lod_release(allocator, tr.found.items);
    return status;
}
