/* A person who walks on the spot, facing +z, with the feet at y = -1 and the top of the head at 1. */
#ifndef GENERATORS_FIGURE_H
#define GENERATORS_FIGURE_H

#include "generators.h"

#define FIGURE_JOINTS 13u
#define FIGURE_BLEND_STEPS 64u /* Across a joint. So every resolution uses the same bindings. */
#define FIGURE_BINDINGS (FIGURE_JOINTS * (FIGURE_BLEND_STEPS + 1))
#define FIGURE_STRIDE_SECONDS 1.1

/* Its seed chooses the clothes, the build and the folds. */
extern const shape_kind shape_figure;

typedef struct figure_joint {
    uint32_t parent;   /* An earlier one; the first is its own. */
    float position[3]; /* In the bind pose. */
} figure_joint;

figure_joint figure_joint_at(uint32_t joint);
lod_binding figure_binding(uint32_t index);

/* A joint's turn about x, y and z, in radians, at a share of the stride from 0 to 1. */
void figure_walk(uint32_t joint, double share, double angles[3]);

/* How far the hips have risen. */
double figure_bounce(double share);

#endif
