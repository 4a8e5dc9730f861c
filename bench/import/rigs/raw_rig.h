/* Settles what a reader has found of a file's skins and moving nodes. */
#ifndef IMPORT_RIGS_RAW_RIG_H
#define IMPORT_RIGS_RAW_RIG_H

#include "import/core/raw_mesh.h"

/* Moves everything over to the leader's nodes, if there is one, and puts each instance that moves in its bind pose.
 * Afterwards the joints are as a rig's, and each carrier is a node that a clip moves. */
bool raw_rig_settle(raw_mesh *d);

static inline bool raw_instance_deforms(const raw_instance *instance) {
    return instance->skin || instance->has_shapes;
}

#endif
