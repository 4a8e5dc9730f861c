/* The octasphere, what is made from it, and scenes in space. */
#include "quality/image.h"
#include "scene/layout.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/sandbox.h"
#include "support/testing.h"

static lod_mesh generate(shape s, uint32_t n) {
    lod_mesh mesh;
    assert_ok(shape_generate(&s, n, NULL, &mesh));
    return mesh;
}

static double radius_of(const float p[3]) {
    return hypot(hypot((double)p[0], p[1]), p[2]);
}

TEST(an_octasphere_takes_any_number_of_points) {
    static const char *const kinds[] = {"octasphere", "planet", "asteroid"};
    for (uint32_t n = 0; n < 24; n++) {
        lod_mesh mesh = generate(test_shape(kinds[n % 3], n % 3 ? 0.3f : 0, n), n);
        assert_int_equal(mesh.index_count / 3, 8 * (n + 1) * (n + 1));
        assert_int_equal(mesh.vertex_count, 4 * (n + 1) * (n + 1) + 2);
        assert_true(is_manifold(&mesh));
        assert_int_equal(faces_towards(&mesh, (const float[3]){0}), 0);
        double least = INFINITY, most = 0;
        for (uint32_t first = 0; n % 3 == 0 && first < mesh.index_count; first += 3) {
            double area = mesh_area(&(lod_mesh){mesh.vertices, mesh.indices + first, mesh.vertex_count, 3});
            least = fmin(least, area);
            most = fmax(most, area);
            assert_near(radius_of(mesh.vertices[mesh.indices[first]].position), 1, 1e-6);
        }
        assert_between(most / least, 0, 2);
        lod_mesh_destroy(NULL, &mesh);
    }
}

TEST(a_planet_has_sea_land_and_mountains) {
    for (uint32_t seed = 1; seed <= 4; seed++) {
        lod_mesh mesh = generate(test_shape("planet", 0.05f, seed), 39);
        uint32_t sea = 0, peaks = 0;
        for (uint32_t v = 0; v < mesh.vertex_count; v++) {
            double radius = radius_of(mesh.vertices[v].position);
            assert_near(radius, 1, 0.050001);
            sea += radius < 1;
            peaks += radius > 1.025;
        }
        assert_between((double)sea / mesh.vertex_count, 0.25, 0.75);
        assert_between((double)peaks / mesh.vertex_count, 0.002, 0.15);
        lod_mesh_destroy(NULL, &mesh);
    }
}

/* The share of the surface that one more crater changes. */
static double last_crater_share(uint32_t craters) {
    shape s = test_shape("asteroid", 0, 3);
    s.craters = craters - 1;
    lod_mesh before = generate(s, 79);
    s.craters = craters;
    lod_mesh after = generate(s, 79);
    uint32_t changed = 0, lowered = 0;
    for (uint32_t v = 0; v < after.vertex_count; v++) {
        changed += radius_of(after.vertices[v].position) != radius_of(before.vertices[v].position);
        lowered += radius_of(after.vertices[v].position) < radius_of(before.vertices[v].position);
    }
    assert_in_range(lowered, 1, changed - 1); /* A bowl and a rim. */
    double share = (double)changed / after.vertex_count;
    lod_mesh_destroy(NULL, &before);
    lod_mesh_destroy(NULL, &after);
    return share;
}

TEST(most_craters_are_small) {
    assert_between(last_crater_share(1), 0.05, 0.15);
    assert_between(last_crater_share(2000), 5e-5, 5e-4);
}

TEST(generate_exports_them) {
    json_t *bare = shell_json("lodbench generate octasphere --resolution 0 -o a.obj --json");
    assert_int_equal(json_number_at(bare, "triangles"), 8);
    json_decref(bare);
    assert_int_equal(shell("lodbench generate asteroid --resolution 9 -o b.obj && lodbench generate asteroid "
                           "--resolution 9 --craters 3000 -o c.obj && ! cmp b.obj c.obj")
                         .status,
                     0);
    assert_contains(shell("lodbench generate planet --resolution 9 --craters 3 -o d.obj").err, "is for an asteroid");
}

TEST(the_route_skims_the_ground_and_only_the_belt_grows) {
    scene s;
    layout few = {0}, many = {0};
    problem p;
    require(scene_load("planet", NULL, NULL, &s, &p) && layout_create(&s, 1, 1, &few, &p) &&
                layout_create(&s, 3, 1, &many, &p),
            "%s", p.message);
    assert_int_equal(many.count - 2, 3 * (few.count - 2));
    assert_memory_equal(few.objects, many.objects, few.count * sizeof(lod_object));
    for (uint32_t i = 2; i < many.count; i++)
        assert_between(hypotf(many.objects[i].transform[0][3], many.objects[i].transform[2][3]), 174.9, 245.1);
    const scene_mesh *planet = &s.meshes[0];
    assert_near(planet->shape.kind->count_triangles(&planet->shape, planet->resolution), 2e6, 1e5);
    lod_mesh ground = generate(planet->shape, 124);
    double lowest = INFINITY;
    for (uint32_t frame = 0; frame < s.frames; frame++) {
        camera c = route_camera(&s.route, frame, s.frames);
        double best = -INFINITY, height = 0;
        for (uint32_t v = 0; v < ground.vertex_count; v++) {
            const float *q = ground.vertices[v].position;
            double radius = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2]),
                   along = (q[0] * c.eye[0] + q[1] * c.eye[1] + q[2] * c.eye[2]) / radius;
            height = along > best ? radius_of(c.eye) - 100 * fmax(radius, 1) : height;
            best = fmax(best, along);
        }
        lowest = fmin(lowest, height);
    }
    assert_between(lowest, 0.5, 3);
    lod_mesh_destroy(NULL, &ground);
    layout_destroy(&few);
    layout_destroy(&many);
    scene_destroy(&s);
}

/* A ball whose one band is red, with the sun behind the eye. Returns the middle pixel. */
static pixel middle_of(double ocean_radius, const char *method) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "{\"format\": 1, \"environment\": {\"sun_direction\": [0, 0.7, 1], \"space\": {\"ocean\": {\"radius\": %g, "
        "\"clarity\": 0.1,"
        " \"shallow_color\": \"#00ff00\", \"deep_color\": \"#0000ff\"}}}, \"meshes\": {\"m\": {\"generator\": "
        "\"octasphere\", \"resolution\": 15,"
        " \"terrain\": {\"bands\": [{\"height\": 0.5, \"color\": \"#ffffff\"}, {\"height\": 0.9, \"color\": "
        "\"#ff0000\"}], \"bump\": 0}}},"
        " \"placements\": [{\"mesh\": \"m\"}], \"camera\": {\"route\": [{\"eye\": [0, 0, 4], \"target\": [0, 0, 0]}]}}",
        ocean_radius);
    write_text("sea.json", text);
    json_decref(shell_json("lodbench shot --scene sea.json --method %s --size 33x33 -o sea.png --json", method));
    image picture;
    problem p;
    require(image_load("sea.png", &picture, &p), "%s", p.message);
    pixel middle = picture.pixels[16 * 33 + 16];
    image_destroy(&picture);
    return middle;
}

TEST(the_ocean_is_shaded_by_its_depth) {
    static const double radii[] = {0.9, 1.06, 2};
    for (int strongest = 0; strongest < 3; strongest++) { /* Dry land, shallows, and the deep. */
        pixel seen = middle_of(radii[strongest], strongest == 1 ? "cluster" : "dlod:fade=on");
        const uint8_t *rgb = (const uint8_t *)&seen;
        require(rgb[strongest] > rgb[(strongest + 1) % 3] + 30 && rgb[strongest] > rgb[(strongest + 2) % 3] + 30,
                "an ocean of radius %g gives %d %d %d", radii[strongest], rgb[0], rgb[1], rgb[2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_octasphere_takes_any_number_of_points),
        cmocka_unit_test(a_planet_has_sea_land_and_mountains),
        cmocka_unit_test(most_craters_are_small),
        cmocka_unit_test(generate_exports_them),
        cmocka_unit_test(the_route_skims_the_ground_and_only_the_belt_grows),
        cmocka_unit_test(the_ocean_is_shaded_by_its_depth),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
