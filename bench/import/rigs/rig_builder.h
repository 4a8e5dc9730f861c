/* Gathers a model's rig while its levels are made from a raw mesh's instances. */
#ifndef IMPORT_RIGS_RIG_BUILDER_H
#define IMPORT_RIGS_RIG_BUILDER_H

#include "import/core/raw_mesh.h"

/* Start with the rig set and the rest zero. */
typedef struct rig_builder {
    rig *rig;
    json_t *joints, *shapes; /* Their places in the rig, by a hash. */
    /* For the instance in hand: */
    raw_mesh *raw;
    const raw_instance *instance;
    affine to_model, for_normals;
    LIST(uint32_t) numbers; /* For each joint of its skin, or for its carrier: the rig's, plus 1. */
    uint32_t rigid;         /* The binding of its vertices that have none of their own; or LOD_NONE. */
} rig_builder;

/* Leaves the rig. */
void rig_builder_destroy(rig_builder *b);

/* `to_model` places the instance's vertices. */
bool rig_builder_start(rig_builder *b, raw_mesh *d, const raw_instance *instance, const affine *to_model);

/* Gives the binding for one of that instance's raw vertices. */
bool rig_builder_bind(rig_builder *b, uint32_t vertex, uint32_t *binding);

/* Joins the bindings that are equal, in the rig and in the level that has just been made. False without memory. */
bool rig_builder_finish_level(rig_builder *b, lod_mesh *level);

#endif
