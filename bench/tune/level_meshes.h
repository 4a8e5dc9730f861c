/* Adds the glTF meshes of a group's coarser levels. */
#ifndef TUNE_LEVEL_MESHES_H
#define TUNE_LEVEL_MESHES_H

#include "tune/tuned_chain.h"

/* What one node of a group's instances has become. */
typedef struct node_meshes {
    uint32_t meshes[CHAIN_MAX_LEVELS]; /* By level. */
    lod_bounds bounds;                 /* Of the first, in its node's space. */
} node_meshes;

/* `made` has an entry for each node of the raw mesh's tree. `member` is the group's place in the chain. */
bool level_meshes_write(const group_maker *maker, const tuned_chain *c, uint32_t member, engine target,
                        node_meshes *made);

/* A node's own name, or else its mesh's, as engine_stem leaves it. */
level_label node_stem(const raw_mesh *d, uint32_t node);

#endif
