/* One model as one method would draw it. */
#ifndef RUN_SIMPLIFY_H
#define RUN_SIMPLIFY_H

#include "import/asset.h"
#include "stage/method_spec.h"

/* The picture that `simplify --eye` and `inspect` reckon with: 60 degrees high. */
#define EYE_HEIGHT_PX 720.0
#define EYE_TANGENT 0.57735026918962576

typedef struct simplify_config {
    const asset *model;
    const char *path; /* For messages. */
    const method_spec *method;
    uint32_t triangles; /* The most to keep; or 0, and then */
    const double *eye;  /* what is drawn for an eye here, in the file's coordinates. */
} simplify_config;

/* Refuses the options that make no mesh. */
bool simplify_check_options(const method_spec *method, problem *p);

/* The caller destroys the mesh. `distance` receives its Hausdorff distance alone. */
bool run_simplify(const simplify_config *config, lod_extraction *out, float *distance, problem *p);

#endif
