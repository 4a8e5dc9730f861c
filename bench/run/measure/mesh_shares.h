/* Each mesh's share of a method's triangles and of its image error, so that an artist knows which to mend first. */
#ifndef RUN_MEASURE_MESH_SHARES_H
#define RUN_MEASURE_MESH_SHARES_H

#include "platform/interrupt.h"
#include "stage/stage.h"

/* Which mesh each pixel shows, and how near it is. */
typedef struct mesh_picture {
    image meshes; /* Their numbers + 1, in 24 bits; 0 for none. */
    float *depths;
} mesh_picture;

/* All zeros for a run that does not share out its error. */
typedef struct mesh_errors {
    double *sums; /* Of FLIP: for each method, one for each of the scene's meshes. */
    uint32_t mesh_count;
    mesh_picture reference, own;
    float *errors; /* For each pixel of the frame in hand. */
} mesh_errors;

/* Destroy them even if this fails. */
bool mesh_errors_create(const stage *reference, uint32_t method_count, mesh_errors *e, problem *p);
void mesh_errors_destroy(mesh_errors *e);

/* Draws the frame that the stage selected last into `reference` or `own`. */
bool mesh_picture_draw(stage *s, mesh_picture *picture, problem *p);

/* Shares out `errors` among the meshes, once both pictures have been drawn. */
void mesh_errors_add(mesh_errors *e, uint32_t method, const image *reference, const image *picture);

/* Counts the triangles, and sets each method's `meshes`. */
bool mesh_shares_measure(stage *stages, const mesh_errors *e, const interrupt *stop, measurements *all, problem *p);

#endif
