#ifndef EXPORT_OBJ_WRITER_H
#define EXPORT_OBJ_WRITER_H

#include "base/problem.h"

/* Writes Wavefront OBJ with each position once, so that a closed surface is closed by its indices too.
 * `origin` is added to the positions. */
bool obj_write(const char *path, const lod_mesh *mesh, const double origin[3], problem *p);

#endif
