/* Refined tiles, judged from their meshes alone. */
#include <pthread.h>

#include "support/fixture.h"
#include "support/testing.h"
#include "terrain.h"
#include "tile_refine.h"
#include "world/ground_tiles.h"

#define EXTENT 200.0

static tile make_tile(const relief *r, uint32_t cells, tile_rules rules) {
    tile_def def = tile_def_centered(r, (const double[]){EXTENT, EXTENT}, (const uint32_t[]){cells, cells});
    def.rules = rules;
    tile t;
    assert_ok(tile_create(&def, NULL, &t));
    return t;
}

static const float *corner(const lod_mesh *mesh, uint32_t first, uint32_t k) {
    return mesh->vertices[mesh->indices[first + k % 3]].position;
}

/* Twice the area seen from above, where counter-clockwise is positive. */
static double area(const float *a, const float *b, const float *c) {
    return ((double)b[2] - a[2]) * ((double)c[0] - a[0]) - ((double)b[0] - a[0]) * ((double)c[2] - a[2]);
}

static double length(const float *a, const float *b) {
    return hypot((double)a[0] - b[0], (double)a[2] - b[2]);
}

/* The most that the mesh misses a vertex of the grid by, or as soon as it is over the limit, that. */
static double height_error(const lod_mesh *mesh, const lod_mesh *grid, uint32_t cells, double limit) {
    double worst = 0;
    for (uint32_t i = 0; i < mesh->index_count && worst <= limit; i += 3) {
        const float *a = corner(mesh, i, 0), *b = corner(mesh, i, 1), *c = corner(mesh, i, 2);
        uint32_t low[3], high[3];
        for (int axis = 0; axis < 3; axis += 2) {
            low[axis] = (uint32_t)((fminf(fminf(a[axis], b[axis]), c[axis]) / EXTENT + 0.5) * cells);
            high[axis] = (uint32_t)((fmaxf(fmaxf(a[axis], b[axis]), c[axis]) / EXTENT + 0.5) * cells + 0.001);
        }
        for (uint32_t row = low[2]; row <= high[2]; row++) {
            for (uint32_t column = low[0]; column <= high[0]; column++) {
                const float *p = grid->vertices[row * (cells + 1) + column].position;
                double u = area(p, b, c) / area(a, b, c), v = area(a, p, c) / area(a, b, c), w = 1 - u - v;
                if (u > -1e-6 && v > -1e-6 && w > -1e-6)
                    worst = fmax(worst, fabs(u * a[1] + v * b[1] + w * c[1] - p[1]));
            }
        }
    }
    return worst;
}

static double least_angle(const lod_mesh *mesh) {
    double least = 1;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *a = corner(mesh, i - i % 3, i), *b = corner(mesh, i - i % 3, i + 1),
                    *c = corner(mesh, i - i % 3, i + 2);
        least = fmin(least, area(a, b, c) / (length(a, b) * length(a, c)));
    }
    return asin(least) * 180 / M_PI;
}

static void check_covers(const lod_mesh *mesh, double expected_area) {
    double sum = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3)
        sum += fabs(area(corner(mesh, i, 0), corner(mesh, i, 1), corner(mesh, i, 2))) / 2;
    assert_near(sum / expected_area, 1, 1e-6);
    assert_true(least_angle(mesh) > 0);
}

static bool grid_meets(const relief *r, uint32_t cells, const lod_mesh *fine, uint32_t fine_cells, double error) {
    tile t = make_tile(r, cells, (tile_rules){0});
    lod_mesh mesh;
    assert_ok(tile_grid(&t, NULL, &mesh));
    bool meets = height_error(&mesh, fine, fine_cells, error) <= error;
    lod_mesh_destroy(NULL, &mesh);
    tile_destroy(&t);
    return meets;
}

TEST(refinement_needs_at_most_half_the_triangles_of_a_grid) {
    const double errors[] = {2, 1, 0.5};
    for (uint32_t seed = 1; seed <= 3; seed++) {
        relief r = relief_default();
        r.seed = seed;
        tile t = make_tile(&r, 256, (tile_rules){.min_angle = TILE_MIN_ANGLE});
        lod_mesh fine, mesh;
        assert_ok(tile_grid(&t, NULL, &fine));
        for (uint32_t i = 0, cells = 1; i < COUNT_OF(errors); i++) {
            double reported;
            assert_ok(tile_refine_to_error(&t, errors[i], NULL, &mesh, &reported));
            assert_between(reported, 0, errors[i]);
            assert_near(height_error(&mesh, &fine, 256, INFINITY), reported, 1e-4);
            assert_between(least_angle(&mesh), 20, 60);
            check_covers(&mesh, EXTENT * EXTENT);
            /* No grid that has under twice as many triangles meets the error. */
            for (; 2 * cells * cells < 2 * (mesh.index_count / 3); cells++)
                assert_false(grid_meets(&r, cells, &fine, 256, errors[i]));
            lod_mesh_destroy(NULL, &mesh);
        }
        lod_mesh_destroy(NULL, &fine);
        tile_destroy(&t);
    }
}

/* Of the edges that lie between two points of x and z, each counted from both of its sides. */
static double length_along(const lod_mesh *mesh, const float from[2], const float to[2]) {
    const float a[3] = {from[0], 0, from[1]}, b[3] = {to[0], 0, to[1]};
    double sum = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *p = corner(mesh, i - i % 3, i), *q = corner(mesh, i - i % 3, i + 1);
        if (fmax(length(a, p) + length(p, b), length(a, q) + length(q, b)) < length(a, b) + 1e-4)
            sum += length(p, q) / 2;
    }
    return sum;
}

TEST(the_shore_and_outlines_are_kept_at_any_error) {
    /* A round pit in level ground, halfway down at a radius of 30. The second outline ends on the first. */
    float center[1][2] = {{3, 1}}, road[2][2] = {{-90.1f, 50.3f}, {150, 74.31f}},
          lane[2][2] = {{-0.1f, 59.3f}, {9, 90}};
    relief r = {.base = 1, .octaves = 1, .carvings = &(carving){{center, 1}, -1, 40, 20, 1, false}, .carving_count = 1};
    tile t = make_tile(&r, 64, (tile_rules){(const polyline[]){{road, 2}, {lane, 2}}, 2, true, 0, TILE_MIN_ANGLE});
    lod_mesh mesh;
    double error, shore = 0;
    assert_ok(tile_refine_to_error(&t, 100, NULL, &mesh, &error));
    for (uint32_t i = 0; i < mesh.index_count; i++) {
        const float *p = corner(&mesh, i - i % 3, i), *q = corner(&mesh, i - i % 3, i + 1);
        shore += fabsf(p[1]) < 0.005f && fabsf(q[1]) < 0.005f ? length(p, q) / 2 : 0;
    }
    assert_near(shore, 2 * M_PI * 30, 1);
    assert_near(length_along(&mesh, road[0], road[1]), hypot(190.1, 19.01), 1e-3);
    assert_near(length_along(&mesh, lane[0], lane[1]), hypot(9.1, 30.7), 1e-3);
    assert_between(least_angle(&mesh), 20, 60);
    assert_in_range(mesh.index_count / 3, 100, 1200);
    lod_mesh_destroy(NULL, &mesh);
    tile_destroy(&t);
}

enum {
    CELLS = 16,
    BORDER = 4 * CELLS
};

/* Tiles whose sides no float holds, with a shore and a road through them. */
static ground awkward_ground(const polyline *road) {
    ground g = {.tiles = {3, 7}, .size = {100, 311}, .resolution = CELLS + 1, .relief = relief_default()};
    g.rules = (tile_rules){road, 1, true, -1, TILE_MIN_ANGLE};
    return g;
}

static int compare_vertices(const void *a, const void *b) {
    return memcmp(a, b, sizeof(lod_vertex));
}

/* In the world's coordinates, as floats give them, and sorted. */
static void find_border(const ground_tile *t, const lod_mesh *mesh, lod_vertex border[BORDER]) {
    const float *high = t->tile.def.high;
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        lod_vertex v = mesh->vertices[i];
        if (v.position[0] != 0 && v.position[2] != 0 && v.position[0] != high[0] && v.position[2] != high[1])
            continue;
        require(count < BORDER, "the border has a vertex too many");
        for (int axis = 0; axis < 3; axis++)
            v.position[axis] += t->object.transform[axis][3];
        border[count++] = v;
    }
    assert_int_equal(count, BORDER);
    assert_int_equal(mesh->index_count / 3, 2 * mesh->vertex_count - 2 - BORDER); /* So all of them are used. */
    qsort(border, BORDER, sizeof *border, compare_vertices);
}

static void check_resolutions(const ground *g, int32_t x, int32_t z, lod_vertex border[BORDER]) {
    ground_tile t;
    assert_ok(ground_tile_create(g, 1, (const int32_t[]){x, z}, NULL, &t));
    lod_generator generator = tile_generator(&t.tile);
    for (uint32_t r = generator.min_resolution, before = 0; r <= generator.max_resolution; r++) {
        lod_mesh mesh;
        lod_vertex own[BORDER];
        assert_ok(generator.generate(generator.user, r, NULL, &mesh));
        uint32_t counted = generator.count_triangles(generator.user, r), triangles = mesh.index_count / 3;
        assert_in_range(triangles, counted > before ? counted : before, counted * 5 / 4);
        check_covers(&mesh, (double)t.tile.def.high[0] * t.tile.def.high[1]);
        find_border(&t, &mesh, before ? own : border);
        if (before)
            assert_memory_equal(own, border, sizeof own);
        else
            assert_in_range(triangles, BORDER, 2 * CELLS * CELLS - 1);
        before = triangles;
        lod_mesh_destroy(NULL, &mesh);
    }
    tile_destroy(&t.tile);
}

TEST(neighbours_share_their_borders_at_every_resolution) {
    float points[3][2] = {{-70, -150}, {3, -80}, {21, 400}};
    const polyline road = {points, 3};
    const ground g = awkward_ground(&road);
    const int32_t places[][2] = {{0, 0}, {1, 2}, {0, 3}, {-1, -1}, {2, -377}, {-9001, 20002}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        lod_vertex own[BORDER], other[BORDER];
        check_resolutions(&g, places[i][0], places[i][1], own);
        for (int32_t axis = 0; axis < 2; axis++) {
            check_resolutions(&g, places[i][0] + !axis, places[i][1] + axis, other);
            uint32_t shared = 0;
            for (int v = 0; v < BORDER; v++)
                shared += bsearch(&own[v], other, BORDER, sizeof *other, compare_vertices) != NULL;
            assert_int_equal(shared, CELLS + 1);
        }
    }
}

TEST(every_method_draws_a_tile_with_its_whole_border) {
    static const char *const specs[] = {"fixed", "dlod", "remesh", "collapse", "cluster"};
    ground g = awkward_ground(NULL);
    g.rules.outline_count = 0;
    ground_tile t;
    lod_vertex full[BORDER], drawn[BORDER];
    assert_ok(ground_tile_create(&g, 1, (const int32_t[]){1, 2}, NULL, &t));
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        fixture r = {0};
        assert_ok(ground_tile_model(&t, 0, &r.model, NULL));
        find_border(&t, lod_model_mesh(r.model), full);
        fixture_define(&r, specs[i]);
        fixture_start(&r);
        lod_mesh mesh = fixture_mesh(&r, fixture_select(&r, fixture_view(&r, 1))), welded;
        assert_in_range(mesh.index_count / 3, BORDER - 2, 2 * CELLS * CELLS - 1);
        assert_ok(lod_mesh_weld(NULL, &mesh, &welded));
        find_border(&t, &welded, drawn);
        for (int v = 0; v < BORDER; v++)
            assert_memory_equal(drawn[v].position, full[v].position, sizeof full->position);
        lod_mesh_destroy(NULL, &mesh);
        lod_mesh_destroy(NULL, &welded);
        fixture_destroy(&r);
    }
    tile_destroy(&t.tile);
}

typedef struct budget {
    uint32_t left, live;
} budget;

static void *allocate_within(void *user, size_t bytes) {
    budget *b = user;
    if (b->left-- == 0)
        return NULL;
    b->live++;
    return malloc(bytes);
}

static void release_counted(void *user, void *memory) {
    ((budget *)user)->live--;
    free(memory);
}

TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
    float points[2][2] = {{-70, -150}, {3, -80}};
    const polyline road = {points, 2};
    ground g = awkward_ground(&road);
    g.resolution = 33;
    lod_status status = LOD_NO_MEMORY;
    for (uint32_t allowed = 0; status != LOD_OK; allowed++) {
        budget b = {allowed, 0};
        const lod_allocator allocator = {allocate_within, release_counted, &b};
        ground_tile t;
        lod_mesh mesh = {0};
        status = ground_tile_create(&g, 1, (const int32_t[]){0, 0}, &allocator, &t);
        if (status == LOD_OK)
            status = tile_refine_to_count(&t.tile, 1500, &allocator, &mesh);
        assert_int_equal(status, b.left > allowed ? LOD_NO_MEMORY : LOD_OK);
        lod_mesh_destroy(&allocator, &mesh);
        tile_destroy(&t.tile);
        assert_int_equal(b.live, 0);
    }
}

typedef struct job {
    const tile *tile;
    lod_mesh mesh;
    pthread_t thread;
} job;

static void *run_job(void *context) {
    job *j = context;
    tile_refine_to_count(j->tile, 5000, NULL, &j->mesh);
    return NULL;
}

TEST(threads_make_the_same_mesh_of_one_tile) {
    relief r = relief_default();
    tile t = make_tile(&r, 96, (tile_rules){.has_shore = true, .shore = 4, .min_angle = TILE_MIN_ANGLE});
    job jobs[3] = {{.tile = &t}, {.tile = &t}, {.tile = &t}};
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&jobs[i].thread, NULL, run_job, &jobs[i]), 0);
    for (int i = 0; i < 3; i++)
        pthread_join(jobs[i].thread, NULL);
    for (int i = 2; i >= 0; i--) {
        assert_in_range(jobs[i].mesh.index_count, 15000, 15200);
        assert_int_equal(jobs[i].mesh.index_count, jobs[0].mesh.index_count);
        assert_memory_equal(jobs[i].mesh.indices, jobs[0].mesh.indices, jobs[0].mesh.index_count * sizeof(uint32_t));
        lod_mesh_destroy(NULL, &jobs[i].mesh);
    }
    tile_destroy(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refinement_needs_at_most_half_the_triangles_of_a_grid),
        cmocka_unit_test(the_shore_and_outlines_are_kept_at_any_error),
        cmocka_unit_test(neighbours_share_their_borders_at_every_resolution),
        cmocka_unit_test(every_method_draws_a_tile_with_its_whole_border),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(threads_make_the_same_mesh_of_one_tile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
