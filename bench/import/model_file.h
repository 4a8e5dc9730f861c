/* Loads a model file through assimp as one mesh, with every node in its place. */
#ifndef IMPORT_MODEL_FILE_H
#define IMPORT_MODEL_FILE_H

#include "base/problem.h"

#define MODEL_MAX_TRIANGLES 50000000u

/* The mesh is welded, has normals, and belongs to the default allocator. */
bool model_file_load(const char *path, lod_mesh *mesh, problem *p);

#endif
