/* What the commands that take or make one mesh have in common. */
#ifndef CLI_MESH_FACTS_H
#define CLI_MESH_FACTS_H

#include "io/json.h"

/* "file", "triangles", "vertices", "positions" and "bounds", to which `origin` is added. NULL with a problem. */
json_t *mesh_facts(const char *path, const lod_mesh *mesh, const double origin[3], problem *p);
void mesh_facts_print(const json_t *facts);

#endif
