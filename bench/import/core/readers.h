/* One reader for each format. Each fills a new raw mesh from a file's bytes, of which there is at least one. */
#ifndef IMPORT_CORE_READERS_H
#define IMPORT_CORE_READERS_H

#include "import/core/raw_mesh.h"
#include "import/core/scanner.h"

bool obj_read(const file_data *data, raw_mesh *d);
bool ply_read(const file_data *data, raw_mesh *d);
bool stl_read(const file_data *data, raw_mesh *d);
bool off_read(const file_data *data, raw_mesh *d);
bool gltf_read(const file_data *data, raw_mesh *d);
bool fbx_read(const file_data *data, raw_mesh *d);
bool max_3ds_read(const file_data *data, raw_mesh *d);

/* The most triangles that these formats may have is known from the first bytes, before the rest is read. Each refuses
 * what that `head` shows to be wrong in a file of `size` bytes, and leaves all else to the reader. */
bool stl_check_head(const file_data *head, size_t size, raw_mesh *d);
bool ply_check_head(const file_data *head, size_t size, raw_mesh *d);
bool off_check_head(const file_data *head, size_t size, raw_mesh *d);

/* Whether the file's size is just what a binary STL with its count of facets has. */
bool stl_is_exact_binary(const file_data *data);

typedef struct mtl_outcome {
    bool absent;   /* A file is missing or unreadable, and a warning has said so. */
    bool doubtful; /* A file defines nothing, as an empty one or a Git LFS pointer does, or stands in for another. */
} mtl_outcome;

/* Fills in the materials that `places` names, from the files on one mtllib line, and sets their places to null. Only
 * a lack of memory fails; all else is a warning. */
bool mtl_read(word files, json_t *places, raw_mesh *d, mtl_outcome *found);

#endif
