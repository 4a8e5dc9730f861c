/* What the commands that take or make one mesh have in common. */
#ifndef CLI_MESH_FACTS_H
#define CLI_MESH_FACTS_H

#include "base/json.h"

/* The picture that `simplify --eye` and `inspect` reckon with: 60 degrees high. */
#define EYE_HEIGHT_PX 720.0
#define EYE_TANGENT 0.57735026918962576

/* "file", "triangles", "vertices", "positions" and "bounds", to which `origin` is added. NULL with a problem. */
json_t *mesh_facts(const char *path, const lod_mesh *mesh, const double origin[3], problem *p);
void mesh_facts_print(const json_t *facts);

#endif
