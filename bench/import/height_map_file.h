/* Reads a grey PNG as heights, with all of its 16 bits. */
#ifndef IMPORT_HEIGHT_MAP_FILE_H
#define IMPORT_HEIGHT_MAP_FILE_H

#include "import/core/load_context.h"
#include "relief.h"

#define HEIGHT_MAP_MAX_SIDE 8193

/* The caller frees the samples. Warns of a file that has 8 bits or fewer. */
bool height_map_load(const char *path, load_context *context, height_map *map, problem *p);

#endif
