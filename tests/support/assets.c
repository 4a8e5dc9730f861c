#include "support/assets.h"

#include <unistd.h>

#include <stb_image_write.h>

#include "support/sandbox.h"
#include "support/testing.h"

attempt try_asset(asset_def def) {
    attempt result = {0};
    FILE *log = tmpfile();
    int saved = dup(STDERR_FILENO);
    require(log && saved >= 0 && dup2(fileno(log), STDERR_FILENO) >= 0, "cannot catch standard error");
    result.ok = asset_load(&def, &result.asset, &result.problem);
    dup2(saved, STDERR_FILENO);
    close(saved);
    rewind(log);
    result.warnings[fread(result.warnings, 1, sizeof result.warnings - 1, log)] = '\0';
    fclose(log);
    return result;
}

asset load_asset(const char *path, const char *warning) {
    attempt result = try_asset((asset_def){.path = path});
    require(result.ok, "%s", result.problem.message);
    if (warning)
        assert_contains(result.warnings, warning);
    else
        assert_string_equal(result.warnings, "");
    return result.asset;
}

asset load_text(const char *path, const char *text, const char *warning) {
    write_text(path, text);
    return load_asset(path, warning);
}

void assert_refused(const char *path, const char *reason) {
    attempt result = try_asset((asset_def){.path = path});
    asset_destroy(&result.asset);
    require(!result.ok, "%s was not refused for \"%s\"", path, reason);
    assert_int_equal(result.problem.status, STATUS_BAD_INPUT);
    assert_contains(result.problem.message, path);
    assert_contains(result.problem.message, reason);
}

void write_data(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

void write_png(const char *path, int width, int height, const char *texels) {
    require(stbi_write_png(path, width, height, 4, texels, 4 * width), "cannot write %s", path);
}

void write_textured_model(const char *stem, const char *texture) {
    char path[PATH_SIZE], text[2 * PATH_SIZE];
    snprintf(path, sizeof path, "%s.obj", stem);
    snprintf(text, sizeof text,
             "mtllib %s.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nv 0 1 0\nvt 0 0\nusemtl skin\n"
             "f 1/1 2/1 3/1\nf 1/1 4/1 2/1\nf 1/1 3/1 4/1\nf 2/1 4/1 3/1\n",
             path_name(stem));
    write_text(path, text);
    snprintf(path, sizeof path, "%s.mtl", stem);
    snprintf(text, sizeof text, "newmtl skin\nmap_Kd %s\n", texture);
    write_text(path, text);
}

const lod_vertex *vertex_at(const lod_mesh *mesh, double x, double y, double z) {
    for (const lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        if (fabs(v->position[0] - x) + fabs(v->position[1] - y) + fabs(v->position[2] - z) < 1e-4)
            return v;
    fail_msg("there is no vertex at %g %g %g", x, y, z);
    abort();
}

void assert_bounds(const asset *a, uint32_t level, const double expected[6], double tolerance) {
    require(level < a->level_count, "there is no level %u", level);
    lod_bounds b = lod_mesh_bounds(&a->levels[level]);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(a->origin[axis] + b.min[axis], expected[axis], tolerance);
        assert_near(a->origin[axis] + b.max[axis], expected[3 + axis], tolerance);
    }
}

void write_waves(const char *path) {
    uint8_t texels[64][64][4];
    for (int i = 0; i < 64 * 64; i++) {
        int row = i / 64;
        memcpy(
            texels[row][i % 64],
            (const uint8_t[]){(uint8_t)(128 + 90 * sin(i % 64 * 0.39)), (uint8_t)(128 + 90 * sin(row * 0.3)), 200, 255},
            4);
    }
    write_png(path, 64, 64, (const char *)texels);
}
