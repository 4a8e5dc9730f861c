/* A boat's wake, in a render target that follows it. Each frame draws it afresh from the boat's recent track, so it
 * does not depend on the frames before. */
#ifndef RENDER_WATER_WAKE_H
#define RENDER_WATER_WAKE_H

#include "render/gl/target.h"
#include "render/water/boat.h"

typedef struct wake {
    texture_target target; /* Slopes along x and z, and foam. */
    uint32_t program;
} wake;

/* The square of water that the target shows. Its edges are calm. */
typedef struct wake_window {
    double corner[2];
    float side;
} wake_window;

/* Destroy the wake even if this fails. */
bool wake_create(wake *k, problem *p);
void wake_destroy(wake *k);

/* Leaves its target bound. A vertex array must be bound, and face culling off. */
wake_window wake_draw(const wake *k, const boat *b, double seconds, uint32_t divisor);

#endif
