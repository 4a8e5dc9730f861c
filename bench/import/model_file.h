/* Picks the reader for a model's file. */
#ifndef IMPORT_MODEL_FILE_H
#define IMPORT_MODEL_FILE_H

#include "import/core/raw_mesh.h"

/* Reads the file at a new raw mesh's path. It then has at least one instance. */
bool model_file_read(raw_mesh *d);

/* Only gives its bytes, for the caller to free. */
bool model_file_fetch(raw_mesh *d, file_data *bytes);

/* By their endings. */
bool model_file_is_readable(const char *path);
bool model_file_is_gltf(const char *path);

/* Destroys the raw mesh. Returns `ok`, unless the file named another that it may not read. */
bool model_file_finish(raw_mesh *d, bool ok);

/* Whether the name has the ending of a model, in a format that can be read or one that is refused by name. */
bool model_file_has_ending(const char *path);

#endif
