/* An asset's full mesh alone. */
#ifndef IMPORT_MODEL_FILE_H
#define IMPORT_MODEL_FILE_H

#include "base/problem.h"

/* The mesh is welded, has normals, and belongs to the default allocator. */
bool model_file_load(const char *path, lod_mesh *mesh, problem *p);

#endif
