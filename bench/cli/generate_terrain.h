/* What `generate terrain` makes. */
#ifndef CLI_GENERATE_TERRAIN_H
#define CLI_GENERATE_TERRAIN_H

#include "cli/options/arguments.h"

/* Adds "grid_triangles", "max_error" and "min_angle" to the facts. Destroy the mesh even if this fails. */
bool generate_terrain(const arguments *a, lod_mesh *mesh, json_t *facts, problem *p);

#endif
