/* Public models with known answers, in the folder that LODBENCH_CORPUS names. Skipped without it. */
#include "platform/files.h"
#include "support/assets.h"
#include "support/geometry.h"
#include "support/testing.h"

static asset load(const char *name) {
    bool has_glass = strstr(name, "neon") || strstr(name, "glass") || strstr(name, "Helmet");
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/models/%s", getenv("LODBENCH_CORPUS"), name);
    return load_asset(path, has_glass ? "KHR_materials_transmission" : NULL);
}

TEST(models_have_their_triangles_and_bounds) {
    static const struct {
        const char *name;
        uint32_t triangles;
        double bounds[6];
    } models[] = {
        {"spot.obj", 5856, {-0.4716, -0.7368, -0.6689, 0.4716, 0.9536, 1.0490}},
        {"spot_quantized.glb", 5856, {-0.4716, -0.7368, -0.6689, 0.4716, 0.9536, 1.0490}},
        {"spot_meshopt.glb", 5856, {-0.4716, -0.7368, -0.6689, 0.4716, 0.9536, 1.0490}},
        {"plane_holes.obj", 16747, {-7.7105, -6.6392, 0.0020, 6.9764, 6.6469, 4.3692}},
        {"fern_02.glb", 6232, {-0.5281, -0.0305, -0.4219, 1.4444, 0.3972, 1.3022}},
        {"love_neon_sign.glb", 46552, {-0.0185, 0.1470, -0.8115, 0.0249, 0.6888, 1.0199}},
        {"glass_table.glb", 592, {-0.99, 0.0001, -1.8, 0.99, 1.2521, 1.8}},
        {"ambulance_draco.gltf", 2588, {-0.75, 0, -1.6, 0.7507, 1.7007, 1.6}},
        {"windmill/building_windmill_blue.gltf", 2653, {-0.5579, 0, -0.3789, 0.5679, 1.4579, 0.4376}},
        {"windmill/building_windmill_blue.fbx", 2653, {-55.79, 0, -37.89, 56.79, 145.79, 43.76}},
        {"featuretype_binary.STL", 3476, {-2.5, -1.25, 0, 2.5, 1.25, 1.375}},
        {"wuson.off", 3732, {-0.4600, -0.0006, -1.6222, 0.4600, 1.5153, 1.6222}},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        asset a = load(models[i].name);
        const double *b = models[i].bounds;
        assert_int_equal(a.level_count, 1);
        assert_int_equal(a.levels->index_count / 3, models[i].triangles);
        assert_bounds(&a, 0, b, 0.002 * fmax(b[3] - b[0], fmax(b[4] - b[1], b[5] - b[2])));
        asset_destroy(&a);
    }
}

/* A vertex count of 0 is not checked. The others show that no edge was made hard. */
TEST(borders_are_closed_where_they_should_be) {
    static const struct {
        const char *name;
        uint32_t open_edges, vertices;
    } models[] = {{"featuretype_binary.STL", 0, 0},
                  {"spot.obj", 0, 3225},
                  {"spot_meshopt.glb", 0, 2930},
                  {"plane_holes.obj", 341, 8519}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        asset a = load(models[i].name);
        assert_int_equal(open_edges(a.levels), models[i].open_edges);
        assert_true(!models[i].vertices || a.levels->vertex_count == models[i].vertices);
        asset_destroy(&a);
    }
}

/* Over its surface, from the texel at the middle of each triangle. */
static double mean_color(const asset *a, int channel) {
    const lod_mesh *mesh = a->levels;
    double sum = 0;
    for (uint32_t t = 0; t < mesh->index_count / 3; t++) {
        const lod_vertex *first = &mesh->vertices[mesh->indices[3 * t]];
        require(a->materials[first->material].maps[MAP_BASE_COLOR].texture != ASSET_NONE, "a material has no texture");
        const asset_texture *texture = &a->textures[a->materials[first->material].maps[MAP_BASE_COLOR].texture];
        double uv[2] = {0}, n[3];
        for (uint32_t k = 0; k < 6; k++)
            uv[k % 2] += mesh->vertices[mesh->indices[3 * t + k / 2]].uv[k % 2] / 3;
        size_t x = (size_t)((uv[0] - floor(uv[0])) * (texture->width - 1));
        size_t y = (size_t)((uv[1] - floor(uv[1])) * (texture->height - 1));
        face_normal(mesh, t, n);
        sum += sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]) / 2 * first->color[channel] / 255 *
               texture->texels[4 * (y * texture->width + x) + (size_t)channel];
    }
    return sum / mesh_area(mesh);
}

TEST(the_windmill_has_the_same_colours_in_both_formats) {
    asset gltf = load("windmill/building_windmill_blue.gltf"), fbx = load("windmill/building_windmill_blue.fbx");
    for (int channel = 0; channel < 3; channel++)
        assert_near(mean_color(&fbx, channel), mean_color(&gltf, channel), 1);
    asset_destroy(&gltf);
    asset_destroy(&fbx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_have_their_triangles_and_bounds),
        cmocka_unit_test(borders_are_closed_where_they_should_be),
        cmocka_unit_test(the_windmill_has_the_same_colours_in_both_formats),
    };
    return getenv("LODBENCH_CORPUS") ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
