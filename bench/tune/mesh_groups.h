/* Sorts a file's mesh nodes into the groups that are simplified together. A model's nodes are one group, so that where
 * they meet or overlap they still do. A mesh that is placed more than once is a group by itself, and stays shared. */
#ifndef TUNE_MESH_GROUPS_H
#define TUNE_MESH_GROUPS_H

#include "chains/search.h"
#include "import/level.h"
#include "tune/source_file.h"

typedef struct group_node {
    uint32_t node;  /* In the raw mesh's tree. */
    uint32_t owner; /* The node of the group's instances whose mesh it shows. */
    double scale;   /* The largest, of its first instance. */
} group_node;

typedef struct mesh_group {
    instance_list instances; /* Those of a group with `in_own_space` have no transform. */
    LIST(group_node) nodes;
    LIST(affine) places; /* Of the asset, in the world. */
    bool in_own_space;
    provenance from;
    asset asset;
    uint32_t first_material;
    lod_model *model; /* NULL if it has nothing to simplify. */
} mesh_group;

typedef LIST(mesh_group) group_list;

/* What all the groups of a file share. Start with the first two members set and the rest zero. */
typedef struct group_maker {
    source_file *source;
    turntable *table;
    level_source levels;
    texture_table textures;
    uint32_t taken_textures;
} group_maker;

void group_maker_destroy(group_maker *maker);

/* Adds their materials to the turntable, which must have no others' textures and not be open. With `apart`, no two
 * meshes are in one group. Destroy them even if this fails. */
bool mesh_groups_create(group_maker *maker, bool apart, group_list *groups);
void mesh_groups_destroy(group_list *groups);

#endif
