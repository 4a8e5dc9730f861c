/* dlod:bake=normals: the charts, what the maps hold, what stays plain, and the pictures. */
#include "core/vec.h"
#include "platform/machine.h"
#include "support/fixture.h"
#include "support/geometry.h"
#include "support/gltf_writer.h"
#include "support/sandbox.h"
#include "support/testing.h"

typedef struct baked {
    lod_model *model;
    lod_build *build;
    lod_level levels[64]; /* The baked ones. */
    uint32_t count;
} baked;

static lod_selector_def bake_def(lod_model *const *model) {
    lod_selector_def def = lod_selector_def_default(lod_method_find("dlod"));
    assert_ok(lod_selector_def_set(&def, "bake", 1, NULL));
    def.setup.models = (const lod_model *const *)model;
    def.setup.model_count = 1;
    return def;
}

/* Destroys the mesh. */
static void bake(lod_mesh mesh, const lod_material *materials, uint32_t count, lod_parallel threads, baked *b) {
    *b = (baked){0};
    const lod_model_def model = {
        .mesh = &mesh, .one_sided = true, .has_uv1_or_tangents = true, .materials = materials, .material_count = count};
    assert_ok(lod_model_create(&model, &b->model, NULL));
    lod_mesh_destroy(NULL, &mesh);
    lod_selector_def def = bake_def(&b->model);
    def.setup.parallel = threads;
    assert_ok(lod_build_create(&def, &b->build, NULL));
    for (uint32_t i = 0; lod_build_level(b->build, 0, 0, i, &b->levels[b->count]); i++)
        b->count += b->levels[b->count].geometry.atlas != NULL;
}

static void baked_destroy(baked *b) {
    lod_build_destroy(b->build);
    lod_model_destroy(b->model);
}

static const lod_map *map_of(const baked *b, lod_map_slot slot) {
    require(b->count, "nothing was baked");
    return &b->levels[0].geometry.atlas->material.maps[slot];
}

static lod_mesh make_rock(uint32_t resolution, float roughness, uint32_t seed) {
    shape s = test_shape("sphere", roughness, seed);
    lod_mesh mesh;
    assert_ok(shape_generate(&s, resolution, NULL, &mesh));
    return mesh;
}

/* Destroys both. */
static lod_mesh join(lod_mesh a, lod_mesh b) {
    lod_mesh both;
    assert_ok(lod_mesh_create(NULL, a.vertex_count + b.vertex_count, a.index_count + b.index_count, &both));
    for (uint32_t v = 0; v < both.vertex_count; v++)
        both.vertices[v] = v < a.vertex_count ? a.vertices[v] : b.vertices[v - a.vertex_count];
    for (uint32_t i = 0; i < both.index_count; i++)
        both.indices[i] = i < a.index_count ? a.indices[i] : a.vertex_count + b.indices[i - a.index_count];
    lod_mesh_destroy(NULL, &a);
    lod_mesh_destroy(NULL, &b);
    return both;
}

/* A bumpy ramp that winds three times round, so that it faces up everywhere and lies over itself. */
static lod_mesh make_screw(uint32_t seed) {
    lod_mesh mesh = make_sheet(48, 0.03f, seed);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        const float angle = 9.5f * v->position[0], radius = 1 + 0.5f * v->position[2];
        memcpy(v->position, (float[]){radius * sinf(angle), v->position[1] + 0.06f * angle, radius * cosf(angle)},
               sizeof v->position);
    }
    lod_mesh_compute_normals(&mesh);
    return mesh;
}

static const lod_vertex *corner_of(const lod_mesh *mesh, uint32_t triangle, uint32_t i) {
    return &mesh->vertices[mesh->indices[3 * triangle + i]];
}

static vec texel_of(const lod_map *map, const lod_vertex *v) {
    return (vec){v->uv[0] * (double)map->width, v->uv[1] * (double)map->height, 0};
}

/* Marks the points of a grid, three to a texel, that a triangle covers. Returns its area in texels. */
static double claim(const lod_map *map, const lod_mesh *mesh, uint32_t t, uint8_t *claimed) {
    const vec at[3] = {texel_of(map, corner_of(mesh, t, 0)), texel_of(map, corner_of(mesh, t, 1)),
                       texel_of(map, corner_of(mesh, t, 2))},
              low = vec_min(at[0], vec_min(at[1], at[2])), high = vec_max(at[0], vec_max(at[1], at[2]));
    const double area = -triangle_normal(at).z / 2;
    require(area > 0, "a triangle is turned over");
    require(low.x >= 0.99 && low.y >= 0.99 && high.x <= map->width - 0.99 && high.y <= map->height - 0.99,
            "a triangle has no gutter");
    for (uint32_t y = (uint32_t)(3 * low.y); y <= 3 * high.y; y++) {
        for (uint32_t x = (uint32_t)(3 * low.x); x <= 3 * high.x; x++) {
            bool inside = true;
            for (int i = 0; i < 3; i++)
                inside =
                    inside &&
                    triangle_normal((vec[]){{(x + 0.43) / 3, (y + 0.57) / 3, 0}, at[i], at[(i + 1) % 3]}).z < -1e-3;
            require(!inside || !claimed[(size_t)y * 3 * map->width + x]++, "two triangles overlap");
        }
    }
    return area;
}

/* Sander's L2 stretch, which is 1 for none. */
static double stretch_of(const lod_map *map, const lod_mesh *mesh) {
    double sum = 0, flat_area = 0;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        vec at[3], position[3], along[2] = {{0}};
        for (uint32_t i = 0; i < 3; i++) {
            at[i] = texel_of(map, corner_of(mesh, t, i));
            position[i] = vec_load(corner_of(mesh, t, i)->position);
        }
        const double area = triangle_normal(at).z;
        for (int i = 0; i < 3; i++) {
            along[0] = vec_add(along[0], vec_scale(position[i], (at[(i + 1) % 3].y - at[(i + 2) % 3].y) / area));
            along[1] = vec_add(along[1], vec_scale(position[i], (at[(i + 1) % 3].x - at[(i + 2) % 3].x) / area));
        }
        sum += vec_length(triangle_normal(position)) / 4 * (vec_dot(along[0], along[0]) + vec_dot(along[1], along[1]));
        flat_area -= area / 2;
    }
    return sqrt(sum * flat_area) / mesh_area(mesh);
}

TEST(charts_never_overlap_or_flip_and_hardly_stretch) {
    for (uint32_t seed = 1; seed <= 7; seed++) {
        baked b;
        bake(seed == 7       ? make_rock(32, 0.4f, 7)
             : seed % 3 == 0 ? make_screw(seed)
             : seed % 3 == 1 ? make_rock(8 + seed, 0.9f, seed)
                             : join(make_rock(10, 0.5f, seed), make_sheet(24, 0.4f, seed)),
             NULL, 0, (lod_parallel){0}, &b);
        const lod_map *map = map_of(&b, LOD_MAP_NORMAL);
        uint8_t *claimed = calloc((size_t)map->width * map->height, 9);
        double used = 0;
        for (const lod_level *level = b.levels; level < b.levels + b.count; level++) {
            const lod_mesh *mesh = &level->geometry.mesh;
            for (uint32_t t = 0; t < mesh->index_count / 3; t++)
                used += claim(map, mesh, t, claimed);
            assert_between(stretch_of(map, mesh), 0.999, mesh->index_count > 3 * 16 ? 1.05 : 1.3);
            float distance;
            assert_ok(lod_model_distance(b.model, mesh, &distance));
            assert_between(level->error, distance, level == b.levels ? INFINITY : 1.3 * distance);
        }
        assert_between(used / map->width / map->height, seed == 7 ? 0.6 : 0.25, 1);
        free(claimed);
        baked_destroy(&b);
    }
}

typedef struct probe {
    vec position, normal, tangent, uv;
} probe;

/* The nth point of a spread over a level. */
static probe probe_at(const lod_mesh *mesh, uint32_t n) {
    const double a = fmod(0.7548776662 * n, 1), b = fmod(0.5698402910 * n, 1),
                 weights[] = {1 - sqrt(a), sqrt(a) * b, sqrt(a) * (1 - b)};
    probe p = {0};
    for (uint32_t i = 0; i < 3; i++) {
        const lod_vertex *v = corner_of(mesh, n % (mesh->index_count / 3), i);
        assert_int_equal(v->tangent[3], 127);
        p.position = vec_add(p.position, vec_scale(vec_load(v->position), weights[i]));
        p.normal = vec_add(p.normal, vec_scale(vec_load(v->normal), weights[i]));
        p.tangent = vec_add(p.tangent, vec_scale((vec){v->tangent[0], v->tangent[1], v->tangent[2]}, weights[i]));
        p.uv = vec_add(p.uv, vec_scale((vec){v->uv[0], v->uv[1], 0}, weights[i]));
    }
    return p;
}

/* Bilinear, from 0 to 255. */
static vec look_up(const lod_map *map, vec uv) {
    const double x = uv.x * map->width - 0.5, y = uv.y * map->height - 0.5;
    vec sum = {0};
    for (int i = 0; i < 4; i++) {
        const size_t column = (size_t)x + (size_t)(i & 1), row = (size_t)y + (size_t)(i >> 1);
        const uint8_t *texel = &map->texels[4 * (row * map->width + column)];
        sum = vec_add(sum, vec_scale((vec){texel[0], texel[1], texel[2]},
                                     (1 - fabs(x - (double)column)) * (1 - fabs(y - (double)row))));
    }
    return sum;
}

/* As the glTF specification has it. */
static vec mapped_normal(const baked *b, probe p) {
    const vec bent = vec_sub(vec_scale(look_up(map_of(b, LOD_MAP_NORMAL), p.uv), 2.0 / 255), (vec){1, 1, 1}),
              normal = vec_normalize(p.normal, (vec){0}), tangent = vec_normalize(p.tangent, (vec){0});
    return vec_normalize(vec_add(vec_add(vec_scale(tangent, bent.x), vec_scale(vec_cross(normal, tangent), bent.y)),
                                 vec_scale(normal, bent.z)),
                         (vec){0});
}

static vec wave_normal(vec p, double phase) {
    return vec_normalize((vec){0.6 * sin(3 * p.x + phase), 0.6 * cos(2 * p.y + p.x - phase), 1}, (vec){0});
}

TEST(a_flat_copy_of_a_surface_gives_back_its_normals) {
    for (int seed = 0; seed < 4; seed++) {
        enum {
            SIDE = 64
        };
        uint8_t texels[SIDE][SIDE][4];
        lod_material material = lod_material_default();
        lod_mesh wall = make_wall(40);
        const bool mapped = seed % 2; /* The waves are in a normal map, and not in the vertices. */
        for (lod_vertex *v = wall.vertices; v < wall.vertices + wall.vertex_count; v++) {
            vec_store(mapped ? (vec){0, 0, 1} : wave_normal(vec_load(v->position), seed), v->normal);
            memcpy(v->tangent, (int8_t[]){127, 0, 0, 127}, 4);
            v->color[0] = (uint8_t)(128 + 100 * sinf(4 * v->position[0]));
        }
        for (int i = 0; mapped && i < SIDE * SIDE; i++) {
            const int x = i % SIDE, y = i / SIDE;
            const vec n = wave_normal((vec){(2 * x + 1.0) / SIDE - 1, 1 - (2 * y + 1.0) / SIDE, 0}, seed);
            memcpy(texels[y][x],
                   (uint8_t[]){(uint8_t)(128 + 127.5 * n.x), (uint8_t)(128 + 127.5 * n.y), (uint8_t)(128 + 127.4 * n.z),
                               255},
                   4);
            material.maps[LOD_MAP_NORMAL] =
                (lod_map){texels[0][0], SIDE, SIDE, 0, {{1, 0, 0}, {0, 1, 0}}, {LOD_WRAP_CLAMP, LOD_WRAP_CLAMP}, false};
        }
        baked b;
        bake(wall, &material, 1, (lod_parallel){0}, &b);
        assert_between(b.levels[0].geometry.mesh.index_count, 6, 12);
        assert_null(map_of(&b, LOD_MAP_METALLIC_ROUGHNESS)->texels);
        for (uint32_t n = 1; n < 2000; n++) {
            const probe p = probe_at(&b.levels[0].geometry.mesh, n);
            assert_between(sqrt(vec_distance2(mapped_normal(&b, p), wave_normal(p.position, seed))), 0, 0.035);
            assert_near(look_up(map_of(&b, LOD_MAP_BASE_COLOR), p.uv).x, 128 + 100 * sin(4 * p.position.x), 4);
        }
        baked_destroy(&b);
    }
}

static lod_mesh make_layer(float height, bool faces_up, uint16_t material) {
    lod_mesh mesh = make_sheet(40, 0, 1);
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
        v->position[1] = height + 0.012f * sinf(17 * v->position[0]) * sinf(13 * v->position[2]);
        v->position[0] *= faces_up ? 1 : -1;
        v->material = material;
    }
    lod_mesh_compute_normals(&mesh);
    return mesh;
}

/* The underside is nearer to some of the top than the top's own bumps are, and the shelf is within reach of both. */
TEST(a_texel_takes_neither_the_far_side_nor_a_neighbouring_part) {
    lod_material materials[3];
    for (int i = 0; i < 3; i++) {
        materials[i] = lod_material_default();
        materials[i].emissive[i] = 2;
        materials[i].roughness = 0.2f * (float)(i + 1);
    }
    baked b;
    bake(join(join(make_layer(0, true, 0), make_layer(-0.004f, false, 1)), make_layer(0.03f, true, 2)), materials, 3,
         (lod_parallel){0}, &b);
    uint32_t right = 0, all = 0;
    for (const lod_level *level = b.levels; level < b.levels + b.count && level->error < 0.04; level++) {
        for (uint32_t n = 1; n < 1000; n++, all++) {
            const probe p = probe_at(&level->geometry.mesh, n);
            const int own = p.normal.y < 0 ? 1 : p.position.y < 0.015 ? 0 : 2;
            const vec glow = look_up(map_of(&b, LOD_MAP_EMISSIVE), p.uv);
            right += (double[]){glow.x, glow.y, glow.z}[own] > 250 &&
                     fabs(look_up(map_of(&b, LOD_MAP_METALLIC_ROUGHNESS), p.uv).y - 51 * (own + 1)) < 3;
        }
    }
    assert_between(all, 999, 1e9);
    assert_between(right, 0.98 * all, all);
    assert_near(b.levels[0].geometry.atlas->material.emissive[1], 2, 0);
    baked_destroy(&b);
}

TEST(threads_change_nothing_and_a_lack_of_memory_leaks_nothing) {
    baked alone, shared;
    bake(make_rock(10, 0.5f, 3), NULL, 0, (lod_parallel){0}, &alone);
    bake(make_rock(10, 0.5f, 3), NULL, 0, machine_parallel(), &shared);
    const lod_map *map = map_of(&alone, LOD_MAP_NORMAL);
    assert_int_equal(alone.count, shared.count);
    assert_memory_equal(map->texels, map_of(&shared, LOD_MAP_NORMAL)->texels, (size_t)4 * map->width * map->height);
    for (uint32_t i = 0; i < alone.count; i++)
        assert_memory_equal(alone.levels[i].geometry.mesh.vertices, shared.levels[i].geometry.mesh.vertices,
                            alone.levels[i].geometry.mesh.vertex_count * sizeof(lod_vertex));
    assert_int_equal(lod_build_report(alone.build).baked_texels, map->width * map->height);
    baked_destroy(&shared);
    baked_destroy(&alone);

    bake(make_rock(4, 0.6f, 3), NULL, 0, (lod_parallel){0}, &alone);
    assert_true(alone.count);
    lod_selector_def def = bake_def(&alone.model);
    for (size_t call = 1;; call += 7) {
        ledger l = {.fail_at = call};
        lod_build *build;
        def.setup.allocator = ledger_allocator(&l);
        const lod_status status = lod_build_create(&def, &build, NULL);
        lod_build_destroy(build);
        assert_int_equal(l.live, 0);
        assert_int_equal(status, l.calls < call ? LOD_OK : LOD_NO_MEMORY);
        if (status == LOD_OK)
            break;
    }
    baked_destroy(&alone);
}

TEST(glass_and_smooth_shapes_stay_plain) {
    lod_material materials[2] = {lod_material_default(), lod_material_default()};
    for (int i = 0; i < 3; i++) {
        materials[1].no_bake = i == 0;
        materials[1].unlit = i == 1;
        materials[1].double_sided = i == 2;
        lod_mesh pane = make_layer(3, true, 1);
        for (uint32_t v = 0; v < pane.vertex_count; v++)
            pane.vertices[v].position[0] /= 2;
        baked b;
        bake(join(join(make_rock(10, 0.5f, 1), make_layer(2, true, 0)), pane), materials, 2, (lod_parallel){0}, &b);
        lod_level level;
        require(b.count && lod_build_level(b.build, 0, 1, 1, &level), "it has no second chain");
        assert_null(level.geometry.atlas);
        assert_int_equal(level.geometry.mesh.vertices[0].material, 1);
        assert_int_equal(lod_build_report(b.build).unbaked, LOD_UNBAKED_MATERIAL);
        baked_destroy(&b);
    }
    baked ball;
    bake(make_rock(24, 0, 1), NULL, 0, (lod_parallel){0}, &ball);
    assert_int_equal(ball.count, 0);
    assert_int_equal(lod_build_report(ball.build).unbaked, LOD_UNBAKED_NO_GAIN);
    baked_destroy(&ball);
}

static void write_scene(const char *mesh, const char *more) {
    write_quoted(
        "scene.json",
        "{'format': 1, 'frames': 8, 'meshes': {'m': %s}, 'placements': [{'mesh': 'm', 'position': [0, 1.2, 0]}], %s"
        "'camera': {'route': [{'eye': [0.5, 2, 3], 'target': [0, 1.2, 0]}, {'eye': [0.5, 2, 9], 'target': [0, 1.2, "
        "0]}]}}",
        mesh, more);
}

static double number_of(const json_t *result, size_t method, const char *path) {
    return json_number_at(method_of(result, method), path);
}

TEST(a_baked_chain_needs_fewer_triangles_and_reports_its_memory) {
    static const char *const meshes[] = {"{'generator': 'sphere', 'resolution': 30, 'roughness': 0.4}",
                                         "{'generator': 'figure', 'resolution': 12}"};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        write_scene(meshes[i], "");
        json_t *result = shell_json(
            "lodbench --scene scene.json --size 240x180 --laps 1 --warmup 0 --quality-frames 4 --shadows --shadow-size "
            "64 "
            "--methods dlod:pixel-error=2,dlod:bake=normals:fade=on:fade-frames=1:pixel-error=3 --json --out r%zu",
            i);
        /* Along one chain, FLIP falls about as the root of the triangles. */
        const double triangles = number_of(result, 1, "triangles.mean") / number_of(result, 0, "triangles.mean"),
                     flip = number_of(result, 1, "quality.flip_mean") / number_of(result, 0, "quality.flip_mean");
        assert_between(triangles * flip * flip, 0.01, i ? 0.9 : 0.75);
        assert_between(number_of(result, 1, "memory_bytes") - number_of(result, 0, "memory_bytes"), 5e5, 5e6);
        json_decref(result);
    }
}

TEST(streaming_cells_upload_their_maps_and_notes_say_what_is_plain) {
    write_scene("{'generator': 'sphere', 'resolution': 8, 'roughness': 0.5}",
                "'copies': 3, 'area': [10, 10], 'streaming': {'reach': 15, 'memory_mb': 32},");
    json_t *result = shell_json(
        "lodbench --scene scene.json --size 96x54 --laps 1 --warmup 0 --quality-frames 2 --upload-budget 10 --json "
        "--methods dlod:bake=normals,dlod:bake=normals:stream=sync,dlod:bake=normals:levels=3 --out streamed");
    assert_near(number_of(result, 0, "quality.flip_mean"), number_of(result, 1, "quality.flip_mean"), 0);
    json_decref(result);
    write_scene("{'generator': 'tree', 'resolution': 8}", "");
    assert_contains(shell_ok("lodbench --scene scene.json --methods dlod:bake=normals:preserve-area=off --policy "
                             "distance --out tree" BRIEF)
                        .out,
                    "leaves leaf cards plain");
    shell_refused("bake is only for drawing",
                  "lodbench simplify x.obj --method dlod:bake=normals --triangles 9 -o y.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(charts_never_overlap_or_flip_and_hardly_stretch),
        cmocka_unit_test(a_flat_copy_of_a_surface_gives_back_its_normals),
        cmocka_unit_test(a_texel_takes_neither_the_far_side_nor_a_neighbouring_part),
        cmocka_unit_test(threads_change_nothing_and_a_lack_of_memory_leaks_nothing),
        cmocka_unit_test(glass_and_smooth_shapes_stay_plain),
        cmocka_unit_test(a_baked_chain_needs_fewer_triangles_and_reports_its_memory),
        cmocka_unit_test(streaming_cells_upload_their_maps_and_notes_say_what_is_plain),
    };
    return cmocka_run_group_tests(tests, sandbox_enter, sandbox_leave);
}
