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

/* Whether the file's size is just what a binary STL with its count of facets has. */
bool stl_is_exact_binary(const file_data *data);

/* Fills in the materials that `places` names, from the files on one mtllib line, and sets their places to null. Only
 * a lack of memory fails; all else is a warning, and clears `complete`. */
bool mtl_read(word files, json_t *places, draft *d, bool *complete);

#endif
