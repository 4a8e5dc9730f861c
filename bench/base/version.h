/* Written by cmake/version.cmake at each build. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#include <stdbool.h>

extern const char lodbench_version[];
extern const char lodbench_commit[];      /* "unknown" outside a git checkout. */
extern const char lodbench_source_hash[]; /* Of the program's source, which tells builds apart with or without git. */
extern const bool lodbench_modified;      /* Tracked files differed from that commit. */

#endif
