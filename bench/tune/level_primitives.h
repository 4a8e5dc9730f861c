/* Turns what the library made of one of a file's primitives back into a primitive like it: in its node's space, and
 * with all of its attributes and morph targets. Those that the library knows nothing of come from the nearest vertex of
 * the original that has the same joints and offsets. */
#ifndef TUNE_LEVEL_PRIMITIVES_H
#define TUNE_LEVEL_PRIMITIVES_H

#include "base/kd_tree.h"
#include "tune/mesh_groups.h"

/* Start with the first three members set and the rest zero. */
typedef struct primitive_writer {
    source_file *source;
    const level_source *levels;
    const mesh_group *group;
    kd_point *originals[2]; /* The group's source vertices: for plain levels, and for baked ones. */
} primitive_writer;

void primitive_writer_destroy(primitive_writer *w);

/* From the group's asset to the space of a part's node. */
affine part_to_node(const mesh_group *group, uint32_t part);

/* `mesh` is all of one part. It is left in its node's space, and is reallocated if it has several triangles. If
 * `atlas_material` is not ASSET_NONE, it is a baked level of a group with one mesh, and gets that material. The
 * primitive is added to the glTF mesh `target`. */
bool primitive_write(primitive_writer *w, lod_mesh *mesh, uint32_t part, uint32_t atlas_material, json_t *target);

#endif
