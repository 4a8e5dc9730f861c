/* Running `tune` and `audit`, and looking into what they write. */
#ifndef TESTS_TUNING_H
#define TESTS_TUNING_H

#include "io/json.h"

/* Small pictures, for speed. */
#define SMALL " --size 320x180 "

/* The JSON of a GLB file. */
json_t *read_glb(const char *path);

/* The first node of this name, which there must be. */
json_t *node_named(const json_t *root, const char *name);

/* Khronos's validator must find no error in these files. Does nothing without LODBENCH_VALIDATOR. */
void assert_valid_gltf(const char *paths);

/* `inspect` must give the levels and errors of a model's result. */
void assert_reads_back(const json_t *result);

/* The FLIP between the full meshes of two models. */
double full_mesh_flip(const char *first, const char *second);

#endif
