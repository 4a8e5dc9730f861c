/* Pictures under `full`, which are the slowest to draw, kept for as long as the scene and the picture stay the same. */
#ifndef RUN_MEASURE_REFERENCES_H
#define RUN_MEASURE_REFERENCES_H

#include "stage/stage.h"

#define REFERENCES_MAX_BYTES 600e6 /* Any more are drawn each time that they are wanted. */

typedef struct reference_picture {
    uint32_t frame;
    uint64_t covered_pixels; /* As the renderer counts them. */
    image picture;
} reference_picture;

/* Start with all zeros. */
typedef struct reference_set {
    uint64_t key; /* Of all that the pictures depend on. */
    LIST(reference_picture) kept;
    uint32_t drawn; /* So far. */
} reference_set;

/* The renderer must be set to judge. The picture lasts until the next call; NULL comes with a problem. */
const reference_picture *references_find(reference_set *set, stage *full, uint32_t frame, problem *p);
void references_destroy(reference_set *set);

#endif
