/* Methods from shared objects. One that has been loaded stays until the program ends. */
#ifndef STAGE_PLUGIN_H
#define STAGE_PLUGIN_H

#include "platform/files.h"

/* Whether a method's name is a file's path. */
bool plugin_is_path(const char *name);

/* Which of the paths that the user typed stands for one that a file names: the same file, or else the one that ends in
 * the most of the same names. NULL if there is none, or no single one. */
const char *plugin_match(const char *stored, const path_list *typed);

/* Loads and checks a plug-in's table, and hashes its file. NULL with a problem. */
const lod_method *plugin_load(const char *path, uint64_t *hash, problem *p);

#endif
