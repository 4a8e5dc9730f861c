/* Model files for tests: writing them, loading them, and looking at what was loaded. */
#ifndef TESTS_ASSETS_H
#define TESTS_ASSETS_H

#include "import/asset.h"

typedef struct attempt {
    bool ok;
    asset asset;
    problem problem;
    char warnings[4096];
} attempt;

/* The caller destroys the asset. */
attempt try_asset(asset_def def);

/* It must load, with a warning that has this text in it; or, given NULL, with no warning. */
asset load_asset(const char *path, const char *warning);
asset load_text(const char *path, const char *text, const char *warning);

/* It must be refused with status 2, by a message that has the file's name and this text. */
void assert_refused(const char *path, const char *reason);

void write_data(const char *path, const void *bytes, size_t size);

/* Four bytes a texel. */
void write_png(const char *path, int width, int height, const char *texels);

/* A PNG of smooth waves, which serves as colours or as a normal map. */
void write_waves(const char *path);

/* Writes STEM.obj, a pyramid, and STEM.mtl, which gives it this texture. */
void write_textured_model(const char *stem, const char *texture);

/* The first vertex within 1e-4 of this position, which there must be. */
const lod_vertex *vertex_at(const lod_mesh *mesh, double x, double y, double z);

/* The minimum and then the maximum, in the file's own coordinates. */
void assert_bounds(const asset *a, uint32_t level, const double expected[6], double tolerance);
#define BOX(...) ((const double[]){__VA_ARGS__})

#endif
