/* Methods from shared objects. One that has been loaded stays until the program ends. */
#ifndef STAGE_PLUGIN_H
#define STAGE_PLUGIN_H

#include "base/problem.h"

/* Whether a method's name is a file's path. */
bool plugin_is_path(const char *name);

/* Loads and checks a plug-in's table, and hashes its file. NULL with a problem. */
const lod_method *plugin_load(const char *path, uint64_t *hash, problem *p);

#endif
