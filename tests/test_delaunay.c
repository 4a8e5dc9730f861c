/* Properties of the triangulation on random outlines. The checks use only its points and triangles, and have their own
 * arithmetic. */
#include "base/hash.h"
#include "ruppert.h"
#include "segments.h"
#include "support/testing.h"

#define SIDE LATTICE_SIDE
#define MAX_SEGMENTS 64
#define DRAWINGS 300
#define NEAR 8.0 /* How far rounding may move the points that split a segment. */

__extension__ typedef __int128 wide;

typedef struct drawing {
    segment segments[MAX_SEGMENTS];
    uint32_t count;
} drawing;

static int turn(lattice_point a, lattice_point b, lattice_point c) {
    wide area = (wide)a.x * (b.y - c.y) + (wide)b.x * (c.y - a.y) + (wide)c.x * (a.y - b.y);
    return (area > 0) - (area < 0);
}

/* Compares distances from the circumcentre, all multiplied by its denominator. */
static bool inside_circle(lattice_point a, lattice_point b, lattice_point c, lattice_point p) {
    wide bx = b.x - a.x, by = b.y - a.y, cx = c.x - a.x, cy = c.y - a.y, px = p.x - a.x, py = p.y - a.y;
    wide x = cy * (bx * bx + by * by) - by * (cx * cx + cy * cy),
         y = bx * (cx * cx + cy * cy) - cx * (bx * bx + by * by);
    return (px * px + py * py) * (bx * cy - by * cx) < px * x + py * y;
}

static bool cross(segment s, segment t) {
    return turn(s.ends[0], s.ends[1], t.ends[0]) * turn(s.ends[0], s.ends[1], t.ends[1]) < 0 &&
           turn(t.ends[0], t.ends[1], s.ends[0]) * turn(t.ends[0], t.ends[1], s.ends[1]) < 0;
}

static double distance(lattice_point a, lattice_point b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static bool is_within(segment s, lattice_point p, double reach) {
    double dx = s.ends[1].x - s.ends[0].x, dy = s.ends[1].y - s.ends[0].y, x = p.x - s.ends[0].x, y = p.y - s.ends[0].y;
    double share = dx != 0 || dy != 0 ? (x * dx + y * dy) / (dx * dx + dy * dy) : 0;
    share = share < 0 ? 0 : share > 1 ? 1 : share;
    return (x - share * dx) * (x - share * dx) + (y - share * dy) * (y - share * dy) <= reach * reach;
}

static bool lies_on(segment s, lattice_point p) {
    return is_within(s, p, NEAR);
}

/* The checks could not tell which of two such segments an edge belongs to. */
static bool nearly_touch(segment s, segment t) {
    for (int i = 0; i < 4; i++) {
        lattice_point p = (i < 2 ? s : t).ends[i % 2];
        if (is_within(i < 2 ? t : s, p, SIDE / 2000.0) && !is_within(i < 2 ? t : s, p, 1e-3))
            return true;
    }
    return false;
}

static double degrees_at(lattice_point at, lattice_point p, lattice_point q) {
    return fabs(remainder(atan2(p.y - at.y, p.x - at.x) - atan2(q.y - at.y, q.x - at.x), 2 * M_PI)) * 180 / M_PI;
}

static int32_t below(uint64_t *random, int32_t limit) {
    *random = hash_word(*random, 1);
    return (int32_t)(*random % (uint64_t)limit);
}

/* From a coarse grid, full of collinear and repeated points; from two circles; or from anywhere. */
static lattice_point random_point(uint64_t *random, uint64_t style) {
    static const int32_t circle[5][2] = {{65, 0}, {63, 16}, {60, 25}, {56, 33}, {52, 39}};
    if (style == 0)
        return (lattice_point){below(random, 9) * (SIDE / 8), below(random, 9) * (SIDE / 8)};
    if (style == 1) {
        const int32_t *p = circle[below(random, 5)], bits = below(random, 16), scale = bits & 8 ? 120011 : 50001;
        return (lattice_point){SIDE / 2 + (bits & 1 ? scale : -scale) * p[bits >> 2 & 1],
                               SIDE / 2 + (bits & 2 ? scale : -scale) * p[!(bits >> 2 & 1)]};
    }
    return (lattice_point){below(random, SIDE + 1), below(random, SIDE + 1)};
}

/* The rectangle's sides, and then chains of segments. */
static drawing random_drawing(uint64_t seed, bool may_cross) {
    drawing d = {
        {{{{0, 0}, {SIDE, 0}}}, {{{SIDE, 0}, {SIDE, SIDE}}}, {{{SIDE, SIDE}, {0, SIDE}}}, {{{0, SIDE}, {0, 0}}}}, 4};
    uint64_t random = seed;
    lattice_point last = random_point(&random, seed % 3);
    for (int32_t tries = 1 + below(&random, may_cross ? 6 : 50); tries > 0; tries--) {
        lattice_point next = random_point(&random, seed % 4 ? seed % 3 : (uint64_t)below(&random, 3));
        segment s = {{below(&random, 6) ? last : next, next}};
        bool apart = true;
        for (uint32_t i = 0; i < d.count; i++)
            apart = apart && !cross(s, d.segments[i]) && !nearly_touch(s, d.segments[i]);
        if (apart || may_cross) {
            d.segments[d.count++] = s;
            last = next;
        }
    }
    return d;
}

static bool triangulate(drawing *d, const lod_allocator *allocator, cdt *c, uint32_t crossing[2]) {
    return !cdt_create(allocator, (lattice_point){SIDE, SIDE}, c) ||
           cdt_add_segments(c, (segment_set){d->segments, d->count, 2}, crossing);
}

static void refine(cdt *c, double min_angle) {
    ruppert r = {.min_angle = min_angle, .step = {1, 1}};
    ruppert_refine(&r, c);
    ruppert_destroy(&r, c);
}

typedef struct edge {
    uint32_t from, to, apex;
} edge;

static int compare_edges(const void *a, const void *b) {
    const edge *x = a, *y = b;
    return x->from != y->from ? (x->from > y->from) - (x->from < y->from) : (x->to > y->to) - (x->to < y->to);
}

/* Counter-clockwise triangles with no edge twice, open only at the rectangle's sides, whose areas add up to its own;
 * every edge is on a segment or locally Delaunay; and the edges on each segment add up to its length. */
static void check_triangulation(const cdt *c, const drawing *d) {
    const cdt_vertex *v = c->vertices.items;
    size_t count = 3 * (size_t)c->triangles.count;
    edge *edges = calloc(count + 1, sizeof *edges);
    require(edges && !c->work.failed, "no memory");
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = c->triangles.items[i / 3].corners;
        edges[i] = (edge){corners[i % 3], corners[(i + 1) % 3], corners[(i + 2) % 3]};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    double covered[MAX_SEGMENTS] = {0};
    wide area = 0;
    for (const edge *e = edges; e < edges + count; e++) {
        lattice_point a = v[e->from].point, b = v[e->to].point;
        require(turn(a, b, v[e->apex].point) > 0 && (e == edges || compare_edges(e - 1, e)), "triangles overlap");
        area += (wide)a.x * b.y - (wide)a.y * b.x;
        const edge *twin = bsearch(&(edge){e->to, e->from, 0}, edges, count, sizeof *edges, compare_edges);
        uint32_t first_under = MAX_SEGMENTS;
        for (uint32_t i = d->count; (!twin || e->from < e->to) && i-- > 0;) {
            if (lies_on(d->segments[i], a) && lies_on(d->segments[i], b)) {
                covered[i] += distance(a, b);
                first_under = i;
            }
        }
        require(twin || first_under < 4, "there is a hole");
        if (twin && e->from < e->to && first_under == MAX_SEGMENTS)
            require(!inside_circle(a, b, v[e->apex].point, v[twin->apex].point), "an edge is not Delaunay");
    }
    assert_true(area == (wide)2 * SIDE * SIDE);
    for (uint32_t i = 0; i < d->count; i++) {
        assert_near(covered[i], distance(d->segments[i].ends[0], d->segments[i].ends[1]), 1);
        uint32_t found = 0;
        for (uint32_t k = 0; k < c->vertices.count; k++)
            found += v[k].point.x == d->segments[i].ends[0].x && v[k].point.y == d->segments[i].ends[0].y;
        assert_int_equal(found, 1);
    }
    free(edges);
}

/* Whether p and q lie on two segments that meet at less than 60 degrees, as seen from where they meet. */
static bool spans_sharp_corner(const drawing *d, lattice_point p, lattice_point q) {
    for (const segment *s = d->segments; s < d->segments + d->count; s++) {
        for (const segment *t = d->segments; lies_on(*s, p) && t < d->segments + d->count; t++) {
            for (int i = 0; s != t && lies_on(*t, q) && i < 4; i++) {
                lattice_point corner = (i < 2 ? s : t)->ends[i % 2];
                double degrees = degrees_at(corner, p, q);
                if (lies_on(*s, corner) && lies_on(*t, corner) && degrees > 0 && degrees < 60.1)
                    return true;
            }
        }
    }
    return false;
}

/* Returns how many skinny triangles there are, all of which must have their shortest edge across a sharp corner. */
static uint32_t check_angles(const cdt *c, const drawing *d, double min_angle) {
    uint32_t skinny = 0;
    for (uint32_t i = 0; i < 3 * c->triangles.count; i++) {
        lattice_point p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] = c->vertices.items[c->triangles.items[i / 3].corners[(i + k) % 3]].point;
        if (distance(p[1], p[2]) > fmin(distance(p[0], p[1]), distance(p[0], p[2])) ||
            degrees_at(p[0], p[1], p[2]) >= min_angle)
            continue;
        require(spans_sharp_corner(d, p[1], p[2]), "%g degrees at %d, %d", degrees_at(p[0], p[1], p[2]), p[0].x,
                p[0].y);
        skinny++;
    }
    return skinny;
}

TEST(in_circle_is_exact_on_and_beside_large_circles) {
    uint64_t random = 1;
    uint32_t on_circle = 0;
    for (int i = 0; i < 100000; i++) {
        lattice_point p[4];
        for (int k = 0; k < 4; k++)
            p[k] = random_point(&random, i % 8 ? 1 : 2);
        p[3].x += below(&random, 3) - 1;
        if (turn(p[0], p[1], p[2]) <= 0)
            continue;
        assert_int_equal(in_circle(p[0], p[1], p[2], p[3]), inside_circle(p[0], p[1], p[2], p[3]));
        on_circle += turn(p[0], p[3], p[1]) > 0 && turn(p[0], p[3], p[2]) > 0 && !in_circle(p[0], p[1], p[2], p[3]) &&
                     !in_circle(p[0], p[3], p[1], p[2]);
    }
    assert_in_range(on_circle, 50, 100000);
}

TEST(random_outlines_are_kept_and_refined) {
    uint32_t crossing[2], skinny = 0;
    for (uint64_t seed = 0; seed < DRAWINGS; seed++) {
        drawing d = random_drawing(seed, false);
        cdt c;
        assert_true(triangulate(&d, NULL, &c, crossing));
        check_triangulation(&c, &d);
        double min_angle = seed % 5 ? 20 : 28;
        refine(&c, min_angle);
        check_triangulation(&c, &d);
        skinny += check_angles(&c, &d, min_angle);
        cdt_destroy(&c);
    }
    assert_true(skinny > 0); /* There were sharp corners. */
}

TEST(a_fan_of_very_sharp_corners_ends_with_few_vertices) {
    drawing d = random_drawing(0, false);
    d.count = 4;
    for (int32_t i = 0; i < 12; i++)
        d.segments[d.count++] = (segment){{{1000000, 8000000}, {15000000 - 777777 * i, 8000000 + 9000 * i * i}}};
    cdt c;
    uint32_t crossing[2];
    assert_true(triangulate(&d, NULL, &c, crossing));
    refine(&c, 20);
    check_triangulation(&c, &d);
    check_angles(&c, &d, 20);
    assert_in_range(c.vertices.count, 17, 5000);
    cdt_destroy(&c);
}

/* Points that rounding has moved a little off each other's segments. */
TEST(nearly_degenerate_outlines_end_too) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        drawing d = random_drawing(3 * seed, false);
        for (uint32_t i = 8; i < 2 * d.count; i++) {
            lattice_point *p = &d.segments[i / 2].ends[i % 2];
            uint64_t random = hash_word(seed + (uint64_t)p->x, (uint64_t)p->y);
            *p = (lattice_point){SIDE / 4 + p->x / 2 + below(&random, 2), SIDE / 4 + p->y / 2 + below(&random, 2)};
        }
        cdt c;
        uint32_t crossing[2];
        assert_true(triangulate(&d, NULL, &c, crossing));
        refine(&c, 20);
        assert_in_range(c.vertices.count, 5, 20000);
        for (const cdt_triangle *t = c.triangles.items; t < c.triangles.items + c.triangles.count; t++)
            assert_true(turn(c.vertices.items[t->corners[0]].point, c.vertices.items[t->corners[1]].point,
                             c.vertices.items[t->corners[2]].point) > 0);
        cdt_destroy(&c);
    }
}

static bool has_end_at_crossing(const drawing *d, segment s, segment t) {
    for (uint32_t i = 0; i < 2 * d->count; i++)
        if (lies_on(s, d->segments[i / 2].ends[i % 2]) && lies_on(t, d->segments[i / 2].ends[i % 2]))
            return true;
    return false;
}

TEST(crossings_are_found_and_named) {
    uint32_t refused = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        drawing d = random_drawing(seed, true);
        bool expected = true;
        for (uint32_t i = 0; i < d.count; i++)
            for (uint32_t k = 0; k < i; k++)
                expected &=
                    !cross(d.segments[i], d.segments[k]) || has_end_at_crossing(&d, d.segments[i], d.segments[k]);
        cdt c;
        uint32_t pair[2] = {0};
        assert_int_equal(triangulate(&d, NULL, &c, pair), expected);
        assert_true(expected || cross(d.segments[pair[0]], d.segments[pair[1]]));
        refused += !expected;
        cdt_destroy(&c);
    }
    assert_in_range(refused, 200, 1300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_circle_is_exact_on_and_beside_large_circles),
        cmocka_unit_test(random_outlines_are_kept_and_refined),
        cmocka_unit_test(a_fan_of_very_sharp_corners_ends_with_few_vertices),
        cmocka_unit_test(nearly_degenerate_outlines_end_too),
        cmocka_unit_test(crossings_are_found_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
