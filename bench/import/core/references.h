/* Finding and reading the files that a model names. */
#ifndef IMPORT_CORE_REFERENCES_H
#define IMPORT_CORE_REFERENCES_H

#include "import/core/raw_mesh.h"

/* Looks for a regular file at `name`, relative to the file that it is named in. Names from other computers are common,
 * so it then tries the last part alone, in any case, beside that file and in the usual folders for textures. A file
 * that the model may not read is not found, and sets the raw mesh's `refused`. */
bool reference_find(raw_mesh *d, const char *named_in, const char *name, char found[PATH_SIZE]);

/* Both refuse pipes and devices, which might never end, and files over `max_size`. */
bool reference_size(const char *path, size_t max_size, size_t *size, problem *p);
bool reference_read(load_context *context, const char *path, size_t max_size, file_data *data, problem *p);

#endif
