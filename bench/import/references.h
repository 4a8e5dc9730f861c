/* Finding and reading the files that a model names. */
#ifndef IMPORT_REFERENCES_H
#define IMPORT_REFERENCES_H

#include "base/files.h"

/* Looks for a regular file at `name`, relative to the file that it is named in. Names from other computers are common,
 * so it then tries the last part alone, in any case, beside that file and in the usual folders for textures. */
bool reference_find(const char *named_in, const char *name, char found[PATH_SIZE]);

/* Refuses pipes and devices, which might never end. With `as_text`, it reads as file_read_text does. */
bool reference_read(const char *path, size_t max_size, bool as_text, file_data *data, problem *p);

#endif
