/* Writes glTF files for tests. JSON is given with ' for ". */
#ifndef TESTS_GLTF_WRITER_H
#define TESTS_GLTF_WRITER_H

#include <lod/lod.h>

#include "base/list.h"
#include "io/json.h"

typedef struct gltf_writer {
    json_t *root;
    LIST(uint8_t) bytes;
} gltf_writer;

PRINTF_LIKE(1) json_t *quoted_json(const char *format, ...);

/* Writes such JSON to a file. */
PRINTF_LIKE(2) void write_quoted(const char *path, const char *format, ...);

gltf_writer gltf_begin(void);

/* These return the new item's place in its list. */
PRINTF_LIKE(3) int gltf_add(gltf_writer *w, const char *list, const char *format, ...);
int gltf_add_floats(gltf_writer *w, const float *values, size_t count, size_t width);
int gltf_add_shorts(gltf_writer *w, const uint16_t *values, size_t count); /* Of four each. */
int gltf_add_texture(gltf_writer *w, const char *uri, const char *sampler);

/* With normals, both UV sets, and tangents if its first vertex has one. Destroys the mesh. -1 is no material. */
int gltf_add_mesh(gltf_writer *w, const char *name, lod_mesh mesh, int material);

/* Writes PATH and PATH.bin, and frees the writer. */
void gltf_finish(gltf_writer *w, const char *path);

/* x and y from -1 to 1, facing +z, with n x n vertices. The first UVs start at the top left; the second are those
 * turned upside down. */
lod_mesh make_wall(uint32_t n);

/* Closed, of about radius 1, with 4 * rings * (rings - 1) triangles. */
lod_mesh make_ball(uint32_t rings, float bumps);

/* From -1 to 1, facing out. */
lod_mesh make_cube(void);

#endif
