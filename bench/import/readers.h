/* One reader for each format. Each fills a new draft from a file's bytes, of which there is at least one. */
#ifndef IMPORT_READERS_H
#define IMPORT_READERS_H

#include "import/draft.h"
#include "import/scanner.h"

bool obj_read(const file_data *data, draft *d);
bool ply_read(const file_data *data, draft *d);
bool stl_read(const file_data *data, draft *d);
bool off_read(const file_data *data, draft *d);
bool gltf_read(const file_data *data, draft *d);
bool fbx_read(const file_data *data, draft *d);
bool max_3ds_read(const file_data *data, draft *d);

/* The most triangles that these formats may have is known from the first bytes, before the rest is read. Each refuses
 * what that `head` shows to be wrong in a file of `size` bytes, and leaves all else to the reader. */
bool stl_check_head(const file_data *head, size_t size, draft *d);
bool ply_check_head(const file_data *head, size_t size, draft *d);
bool off_check_head(const file_data *head, size_t size, draft *d);

/* Whether the file's size is just what a binary STL with its count of facets has. */
bool stl_is_exact_binary(const file_data *data);

typedef struct mtl_outcome {
    bool absent;   /* A file is missing or unreadable, and a warning has said so. */
    bool doubtful; /* A file defines nothing, as an empty one or a Git LFS pointer does, or stands in for another. */
} mtl_outcome;

/* Fills in the materials that `places` names, from the files on one mtllib line, and sets their places to null. Only
 * a lack of memory fails; all else is a warning. */
bool mtl_read(word files, json_t *places, draft *d, mtl_outcome *found);

#endif
