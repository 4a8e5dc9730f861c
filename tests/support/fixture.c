#include "support/fixture.h"

#include "base/hash.h"
#include "platform/machine.h"
#include "scene/scene.h"
#include "support/testing.h"

static void *allocate(void *user, size_t bytes) {
    ledger *l = user;
    if (++l->calls == l->fail_at)
        return NULL;
    l->live++;
    return malloc(bytes);
}

static void release(void *user, void *memory) {
    ((ledger *)user)->live--;
    free(memory);
}

lod_allocator ledger_allocator(ledger *l) {
    return (lod_allocator){allocate, release, l};
}

shape test_shape(const char *kind, float roughness, uint32_t seed) {
    shape s = shape_default(shape_kind_choose(kind, "shape", &(problem){0}));
    s.roughness = roughness;
    s.seed = seed;
    return s;
}

lod_mesh make_sheet(uint32_t n, float height, uint32_t seed) {
    require(n >= 2, "a sheet needs two rows");
    lod_mesh mesh;
    assert_ok(lod_mesh_create(NULL, n * n, 6 * (n - 1) * (n - 1), &mesh));
    uint64_t random = seed;
    float phase = 3 * random_signed(&random), waves = 4 + 2 * random_signed(&random);
    uint32_t *index = mesh.indices;
    for (uint32_t v = 0; v < n * n; v++) {
        uint32_t row = v / n, column = v % n;
        float x = 2 * (float)column / (float)(n - 1) - 1, z = 2 * (float)row / (float)(n - 1) - 1;
        mesh.vertices[v] =
            (lod_vertex){.position = {x, height * sinf(waves * x + phase) * cosf(waves * z * x - 2 * z), z}};
        if (row + 1 < n && column + 1 < n) {
            memcpy(index, (const uint32_t[]){v, v + n, v + 1, v + 1, v + n, v + n + 1}, 6 * sizeof *index);
            index += 6;
        }
    }
    lod_mesh_compute_normals(&mesh);
    return mesh;
}

static void make_model(fixture *r, const lod_model_def *def) {
    assert_ok(lod_model_create(def, &r->model, NULL));
    for (int i = 0; i < FIXTURE_MAX_OBJECTS; i++)
        r->objects[i] = (lod_object){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

void fixture_from_mesh(fixture *r, const lod_mesh *mesh) {
    *r = (fixture){0};
    make_model(r, &(lod_model_def){.mesh = mesh});
}

void fixture_from_shape(fixture *r, shape s, uint32_t resolution, bool loaded) {
    if (loaded) {
        lod_mesh mesh;
        assert_ok(shape_generate(&s, resolution, NULL, &mesh));
        fixture_from_mesh(r, &mesh);
        lod_mesh_destroy(NULL, &mesh);
        return;
    }
    *r = (fixture){.shape = s};
    lod_generator generator = shape_generator(&r->shape, s.kind->min_resolution, resolution);
    make_model(r, &(lod_model_def){.generator = &generator});
}

static lod_status bake_nothing(void *user, const lod_impostor *wanted, uint32_t *handle) {
    (void)wanted;
    lod_sink sink = memory_sink_interface(user);
    return sink.add(
        user, &(lod_geometry){.mesh = {(lod_vertex[4]){0}, (uint32_t[]){0, 1, 2, 0, 2, 3}, 4, LOD_IMPOSTOR_INDICES}},
        handle);
}

static uint64_t queue_task(void *user, lod_task *task, void *task_context) {
    fixture *r = user;
    r->tasks[r->queued % FIXTURE_MAX_TASKS].run = task;
    r->tasks[r->queued % FIXTURE_MAX_TASKS].context = task_context;
    return ++r->queued;
}

bool fixture_work(fixture *r) {
    if (r->done == r->queued)
        return false;
    size_t next = r->done++ % FIXTURE_MAX_TASKS;
    r->tasks[next].run(r->tasks[next].context, 0);
    return true;
}

static bool is_done(void *user, uint64_t ticket, bool wait) {
    fixture *r = user;
    while (wait && r->done < ticket)
        fixture_work(r);
    return r->done >= ticket;
}

void fixture_define(fixture *r, const char *spec_text) {
    fixture_stop(r);
    method_spec s;
    problem p;
    require(spec_parse(spec_text, 1, &s, &p), "%s", p.message);
    r->def = s.def;
    r->def.setup.models = (const lod_model *const *)&r->model;
    r->def.setup.model_count = 1;
    r->def.setup.objects = r->objects;
    r->def.setup.object_count = 1;
    r->def.setup.sink = memory_sink_interface(&r->memory_sink);
    r->def.setup.parallel = machine_parallel();
    r->def.setup.baker = (lod_baker){bake_nothing, &r->memory_sink};
    r->def.setup.worker = (lod_worker){queue_task, is_done, r};
}

void fixture_start(fixture *r) {
    assert_ok(lod_selector_create(&r->def, &r->selector, NULL));
}

void fixture_stop(fixture *r) {
    lod_selector_destroy(r->selector);
    r->selector = NULL;
    assert_int_equal(fixture_live_geometries(r), 0);
    memory_sink_destroy(&r->memory_sink);
}

void fixture_destroy(fixture *r) {
    fixture_stop(r);
    lod_model_destroy(r->model);
}

/* At 90 degrees and 200 pixels, one pixel is a hundredth of the distance. */
lod_view view_from(float distance) {
    return (lod_view){
        .eye = {0, 0, distance}, .fov_y = 1.57079633f, .height_px = 200, .near_distance = 0.01f, .max_error_px = 1};
}

lod_view fixture_view(const fixture *r, double max_error) {
    lod_bounds bounds = lod_model_bounds(r->model);
    lod_view view = view_from(0);
    memcpy(view.eye, bounds.center, sizeof view.eye);
    view.eye[2] += bounds.radius + 100;
    view.max_error_px = (float)max_error;
    return view;
}

lod_draw_list fixture_select(fixture *r, lod_view view) {
    lod_draw_list list;
    assert_ok(lod_selector_select(r->selector, &view, &list));
    return list;
}

uint32_t first_triangles(lod_draw_list list) {
    require(list.draw_count > 0, "nothing is drawn");
    return list.draws[0].index_count / 3;
}

lod_mesh fixture_mesh(const fixture *r, lod_draw_list list) {
    lod_mesh mesh;
    assert_ok(memory_sink_mesh(&r->memory_sink, &list, list.instances[0].object, &mesh));
    return mesh;
}

lod_extraction fixture_extract(const fixture *r, uint32_t max_triangles) {
    lod_extraction extraction;
    assert_ok(lod_extract(&r->def, max_triangles, &extraction, NULL));
    return extraction;
}

uint32_t fixture_live_geometries(const fixture *r) {
    uint32_t live = 0;
    for (uint32_t i = 0; i < r->memory_sink.count; i++)
        live += r->memory_sink.geometries[i].mesh.vertices != NULL;
    return live;
}
