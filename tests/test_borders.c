/* A model that keeps its border has it in every mesh of every method, so tiles meet whatever their detail. */
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/testing.h"

static const char *const specs[] = {"fixed", "dlod", "dlod:source=collapse", "remesh", "collapse", "cluster:group=4"};

typedef struct edge {
    float ends[2][3];
} edge;

/* Bit for bit. */
static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(edge));
}

static void list_edges(const lod_mesh *mesh, edge *edges) {
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        for (uint32_t end = 0; end < 2; end++) {
            const float *position = mesh->vertices[mesh->indices[i - i % 3 + (i + end) % 3]].position;
            for (int axis = 0; axis < 3; axis++)
                edges[i].ends[end][axis] = position[axis] + 0.0f; /* A morph's arithmetic turns -0 into 0. */
        }
    }
    qsort(edges, mesh->index_count, sizeof *edges, compare_edges);
}

typedef struct outline {
    edge *edges;
    size_t count;
} outline;

/* The edges that none runs back along, in order, and as often as they occur. The caller frees them. */
static outline outline_of(const lod_mesh *mesh) {
    require(mesh->index_count > 0, "nothing is drawn");
    edge *all = calloc(mesh->index_count, sizeof *all);
    outline o = {calloc(mesh->index_count, sizeof *all), 0};
    require(all && o.edges, "no memory");
    size_t count = mesh->index_count;
    list_edges(mesh, all);
    for (size_t i = 0; i < count; i++) {
        edge back;
        memcpy(back.ends[0], all[i].ends[1], sizeof back.ends[0]);
        memcpy(back.ends[1], all[i].ends[0], sizeof back.ends[1]);
        if (!bsearch(&back, all, count, sizeof *all, compare_edges))
            o.edges[o.count++] = all[i];
    }
    free(all);
    return o;
}

static bool has_outline(const lod_mesh *mesh, const outline *wanted) {
    outline own = outline_of(mesh);
    bool same = own.count == wanted->count;
    for (size_t i = 0; same && i < own.count; i++)
        same = compare_edges(&own.edges[i], &wanted->edges[i]) == 0;
    free(own.edges);
    return same;
}

static double distance(const float a[3], const float b[3]) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

static bool is_on(const outline *o, const lod_vertex *vertex) {
    for (size_t i = 0; i < o->count; i++)
        if (o->edges[i].ends[0][0] == vertex->position[0] && o->edges[i].ends[0][1] == vertex->position[1] &&
            o->edges[i].ends[0][2] == vertex->position[2])
            return true;
    return false;
}

/* A morph makes each normal a unit again, which may round it. */
static bool has_normal(const lod_mesh *full, const lod_vertex *vertex) {
    for (const lod_vertex *v = full->vertices; v < full->vertices + full->vertex_count; v++)
        if (v->position[0] == vertex->position[0] && distance(v->position, vertex->position) == 0 &&
            distance(v->normal, vertex->normal) < 2e-7)
            return true;
    return false;
}

typedef struct tile {
    fixture fixture;
    outline border;
    double up[3]; /* It is a height field over this. */
} tile;

/* Destroys the mesh. */
static void tile_create(tile *t, lod_mesh mesh, bool keeps_border) {
    *t = (tile){.up = {0, 1, 0}};
    fixture_from_mesh(&t->fixture, &mesh);
    lod_model_destroy(t->fixture.model);
    assert_ok(lod_model_create(&(lod_model_def){.mesh = &mesh, .keeps_border = keeps_border}, &t->fixture.model, NULL));
    t->border = outline_of(&mesh);
    lod_mesh_destroy(NULL, &mesh);
}

static void tile_destroy(tile *t) {
    fixture_destroy(&t->fixture);
    free(t->border.edges);
}

/* Destroys the mesh. Mid-morph, a sliver that is about to vanish may turn over, but not one on an edge of the border.
 */
static void check_mesh(const tile *t, lod_mesh mesh, bool morphing, const char *spec_text) {
    uint32_t triangles = mesh.index_count / 3;
    require(has_outline(&mesh, &t->border), "%s has another border at %u triangles", spec_text, triangles);
    uint8_t *on_border = calloc(mesh.vertex_count, 1);
    require(on_border, "no memory");
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        on_border[v] = is_on(&t->border, &mesh.vertices[v]);
        require(!on_border[v] || has_normal(lod_model_mesh(t->fixture.model), &mesh.vertices[v]),
                "%s changes a normal at %u triangles", spec_text, triangles);
    }
    for (uint32_t i = 0; i < triangles; i++) {
        const uint32_t *corners = &mesh.indices[3 * (size_t)i];
        double n[3];
        face_normal(&mesh, i, n);
        int touching = on_border[corners[0]] + on_border[corners[1]] + on_border[corners[2]];
        require(touching < (morphing ? 2 : 1) ||
                    n[0] * t->up[0] + n[1] * t->up[1] + n[2] * t->up[2] > 1e-4 * hypot(hypot(n[0], n[1]), n[2]),
                "%s has a fin or a fold at %u triangles, with %d corners on the border", spec_text, triangles,
                touching);
    }
    free(on_border);
    lod_mesh_destroy(NULL, &mesh);
}

typedef struct sweep {
    uint32_t morphs;   /* Meshes that were in the middle of one. */
    uint32_t coarsest; /* Triangles. */
} sweep;

static sweep check_drawn(tile *t, const char *spec_text, lod_policy policy) {
    fixture *r = &t->fixture;
    fixture_define(r, spec_text);
    r->def.setup.policy = policy;
    r->def.near_distance = 1;
    r->def.far_distance = 25;
    fixture_start(r);
    sweep found = {0};
    for (int step = 0; step < 72; step++) {
        lod_view view =
            policy == LOD_POLICY_ERROR ? fixture_view(r, 0.004 * pow(1.09, step)) : view_from((float)step / 3 + 2);
        lod_draw_list list = fixture_select(r, view);
        lod_mesh mesh = fixture_mesh(r, list);
        found.morphs += list.instances->morph > 0;
        found.coarsest = mesh.index_count / 3;
        check_mesh(t, mesh, list.instances->morph > 0, spec_text);
    }
    assert_int_equal(lod_selector_report(r->selector).stalled_triangles, 0);
    return found;
}

static void check_extracted(tile *t, const char *spec_text, uint32_t max_triangles) {
    fixture_define(&t->fixture, spec_text);
    t->fixture.def.setup.policy = LOD_POLICY_DISTANCE;
    check_mesh(t, fixture_extract(&t->fixture, max_triangles).mesh, false, spec_text);
}

TEST(every_error_and_distance_draws_the_full_border) {
    tile t;
    tile_create(&t, make_sheet(19, 0.3f, 1), true);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        uint32_t least = strcmp(specs[m], "collapse") == 0 ? 5 : 0;
        assert_true(check_drawn(&t, specs[m], LOD_POLICY_ERROR).morphs >= least);
        assert_true(check_drawn(&t, specs[m], LOD_POLICY_DISTANCE).morphs >= least);
        check_extracted(&t, specs[m], 100);
    }
    tile_destroy(&t);
}

TEST(flat_gentle_and_steep_tiles_get_near_the_floor) {
    static const float heights[] = {0, 0.05f, 0.8f};
    for (uint32_t i = 0; i < COUNT_OF(heights); i++) {
        tile t;
        tile_create(&t, make_sheet(25, heights[i], 2 + i), true);
        check_extracted(&t, "fixed", 1);
        for (size_t m = 1; m < COUNT_OF(specs); m++)
            assert_between(check_drawn(&t, specs[m], LOD_POLICY_DISTANCE).coarsest, 94, 116);
        lod_description description;
        assert_ok(lod_model_describe(t.fixture.model, &description));
        assert_between(description.floor, 94, 116);
        tile_destroy(&t);
    }
}

TEST(a_tilted_tile_gets_no_fins_either) {
    lod_mesh mesh = make_sheet(25, 0.4f, 8);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        float x = v->position[0], y = v->position[1];
        v->position[0] = 0.8f * x + 0.6f * y;
        v->position[1] = 0.8f * y - 0.6f * x;
    }
    lod_mesh_compute_normals(&mesh);
    tile t;
    tile_create(&t, mesh, true);
    memcpy(t.up, (const double[]){0.6, 0.8, 0}, sizeof t.up);
    for (size_t m = 0; m < COUNT_OF(specs); m++)
        check_drawn(&t, specs[m], LOD_POLICY_DISTANCE);
    tile_destroy(&t);
}

/* Three quarters of a pipe along z. A fin would lie in one of its ends. */
TEST(a_surface_that_is_no_height_field_keeps_its_border_too) {
    lod_mesh mesh = make_sheet(17, 0.1f, 9);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        float angle = 2.4f * v->position[0], radius = 1 + v->position[1];
        v->position[0] = radius * sinf(angle);
        v->position[1] = radius * cosf(angle);
    }
    lod_mesh_compute_normals(&mesh);
    tile t;
    tile_create(&t, mesh, true);
    for (size_t m = 1; m < COUNT_OF(specs); m++) {
        fixture_define(&t.fixture, specs[m]);
        t.fixture.def.setup.policy = LOD_POLICY_DISTANCE;
        lod_mesh coarsest = fixture_extract(&t.fixture, 1).mesh;
        assert_true(has_outline(&coarsest, &t.border));
        assert_in_range(coarsest.index_count / 3, 62, 100);
        for (uint32_t first = 0; first < coarsest.index_count; first += 3) {
            float sum = 0;
            for (uint32_t i = 0; i < 3; i++)
                sum += coarsest.vertices[coarsest.indices[first + i]].position[2];
            require(fabsf(sum) < 3, "%s has a fin", specs[m]);
        }
        lod_mesh_destroy(NULL, &coarsest);
    }
    tile_destroy(&t);
}

TEST(a_cut_that_is_finer_at_one_corner_keeps_the_border) {
    tile t;
    tile_create(&t, make_sheet(33, 0.1f, 5), true);
    fixture_define(&t.fixture, "cluster:group=4:cull=off");
    fixture_start(&t.fixture);
    for (int step = 0; step < 16; step++) {
        lod_view view = view_from(step % 2 ? 1.2f : -1.2f);
        view.eye[0] = step % 4 < 2 ? 1.2f : -1.2f;
        view.max_error_px = 0.5f * powf(1.4f, (float)step);
        check_mesh(&t, fixture_mesh(&t.fixture, fixture_select(&t.fixture, view)), false, "cluster");
    }
    tile_destroy(&t);
}

/* Flat-shaded, in two materials, with a square hole and a loose triangle. */
static lod_mesh make_hard_tile(uint32_t n) {
    lod_mesh sheet = make_sheet(n, 0.2f, 6), mesh;
    assert_ok(lod_mesh_create(NULL, sheet.index_count, sheet.index_count, &mesh));
    mesh.index_count = 0;
    for (uint32_t i = 0; i < sheet.index_count; i++) {
        uint32_t row = i / 6 / (n - 1), column = i / 6 % (n - 1);
        lod_vertex vertex = sheet.vertices[sheet.indices[i]];
        vertex.material = column > row;
        bool in_hole = row == n / 2 && column == n / 3;
        vertex.position[1] += in_hole ? 1.0f : 0;
        if (!in_hole || i % 6 < 3) {
            mesh.vertices[mesh.index_count] = vertex;
            mesh.indices[mesh.index_count] = mesh.index_count;
            mesh.index_count++;
        }
    }
    mesh.vertex_count = mesh.index_count;
    lod_mesh_compute_normals(&mesh);
    lod_mesh_destroy(NULL, &sheet);
    return mesh;
}

TEST(seams_holes_and_small_parts_keep_their_borders) {
    tile t;
    tile_create(&t, make_hard_tile(15), true);
    for (size_t m = 0; m < COUNT_OF(specs); m++)
        check_drawn(&t, specs[m], LOD_POLICY_DISTANCE);
    tile_destroy(&t);
}

/* One half of a sheet, which is cut along x = 0. */
static lod_mesh make_half(float side) {
    lod_mesh mesh = make_sheet(17, 0.3f, 7);
    uint32_t kept = 0;
    for (uint32_t first = 0; first < mesh.index_count; first += 3) {
        float sum = 0;
        for (uint32_t i = 0; i < 3; i++)
            sum += mesh.vertices[mesh.indices[first + i]].position[0];
        for (uint32_t i = 0; side * sum > 0 && i < 3; i++)
            mesh.indices[kept++] = mesh.indices[first + i];
    }
    mesh.index_count = kept;
    return mesh;
}

/* The open edges along the cut, when one half has a third of its triangles and the other as few as it can. */
static size_t count_cracks(const char *spec_text, bool keeps_border) {
    lod_mesh both;
    assert_ok(lod_mesh_create(NULL, 3 * 512, 3 * 512, &both));
    both.index_count = 0;
    for (int side = 0; side < 2; side++) {
        tile t;
        tile_create(&t, make_half(side ? 1 : -1), keeps_border);
        fixture_define(&t.fixture, spec_text);
        t.fixture.def.setup.policy = LOD_POLICY_DISTANCE;
        lod_mesh half = fixture_extract(&t.fixture, side ? 85 : 8).mesh;
        assert_in_range(half.index_count / 3, 1, 140);
        for (uint32_t i = 0; i < half.index_count; i++, both.index_count++) {
            both.vertices[both.index_count] = half.vertices[half.indices[i]];
            both.indices[both.index_count] = both.index_count;
        }
        lod_mesh_destroy(NULL, &half);
        tile_destroy(&t);
    }
    outline o = outline_of(&both);
    size_t cracks = 0;
    for (const edge *e = o.edges; e < o.edges + o.count; e++)
        cracks += fabsf(e->ends[0][0]) < 0.05f && fabsf(e->ends[1][0]) < 0.05f;
    free(o.edges);
    lod_mesh_destroy(NULL, &both);
    return cracks;
}

TEST(neighbours_meet_only_if_they_keep_their_borders) {
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        assert_int_equal(count_cracks(specs[m], true), 0);
        require(count_cracks(specs[m], false) > 0, "%s has no cracks to prevent", specs[m]);
    }
}

static lod_status build_and_extract(lod_selector_def def, const lod_mesh *mesh, lod_allocator allocator) {
    lod_model *model;
    lod_extraction extraction = {0};
    def.setup.allocator = allocator;
    def.setup.parallel = (lod_parallel){0};
    def.setup.policy = LOD_POLICY_DISTANCE;
    def.setup.models = (const lod_model *const *)&model;
    lod_status status =
        lod_model_create(&(lod_model_def){.mesh = mesh, .allocator = allocator, .keeps_border = true}, &model, NULL);
    status = status == LOD_OK ? lod_extract(&def, 8, &extraction, NULL) : status;
    lod_mesh_destroy(&allocator, &extraction.mesh);
    lod_model_destroy(model);
    return status;
}

TEST(each_allocation_may_fail_without_a_leak) {
    lod_mesh mesh = make_hard_tile(4);
    fixture r;
    fixture_from_mesh(&r, &mesh);
    for (size_t m = 0; m < COUNT_OF(specs); m++) {
        fixture_define(&r, specs[m]);
        lod_status status = LOD_NO_MEMORY;
        for (ledger l = {.fail_at = 1}; status != LOD_OK; l = (ledger){.fail_at = l.fail_at + 1}) {
            status = build_and_extract(r.def, &mesh, ledger_allocator(&l));
            assert_int_equal(l.live, 0);
            assert_int_equal(status, l.calls < l.fail_at ? LOD_OK : LOD_NO_MEMORY);
        }
    }
    fixture_destroy(&r);
    lod_mesh_destroy(NULL, &mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_error_and_distance_draws_the_full_border),
        cmocka_unit_test(flat_gentle_and_steep_tiles_get_near_the_floor),
        cmocka_unit_test(a_tilted_tile_gets_no_fins_either),
        cmocka_unit_test(a_surface_that_is_no_height_field_keeps_its_border_too),
        cmocka_unit_test(a_cut_that_is_finer_at_one_corner_keeps_the_border),
        cmocka_unit_test(seams_holes_and_small_parts_keep_their_borders),
        cmocka_unit_test(neighbours_meet_only_if_they_keep_their_borders),
        cmocka_unit_test(each_allocation_may_fail_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
