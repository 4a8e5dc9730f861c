/* What the commands that draw set up alike: the settings completed from the scene, the world, OpenGL, and a stage for
 * each method. Cheap checks come first, so that bad input is refused before any long work.
 *
 * The steps may be repeated with other copies, sizes and pixel errors, and then build no mesh again. */
#ifndef RUN_SESSION_H
#define RUN_SESSION_H

#include "predict/predictions.h"
#include "run/config.h"
#include "run/measure/references.h"

typedef enum growth {
    GROWTH_NONE,
    GROWTH_ENOUGH,
    GROWTH_STALLED,
    GROWTH_STREAMED
} growth;

/* Start with all zeros. It must stay in place. */
typedef struct session {
    run_config config; /* A copy, with the settings that were left to the scene and the machine filled in. */
    growth growth;     /* What --copies auto came to. */
    profile_list profiles;
    load_context loading;
    scene scene;
    spec_list specs;
    method_spec reference_spec;
    world world;
    context context;
    renderer renderer;
    stage stages[RESULT_MAX_METHODS];
    uint32_t stage_count;
    stage reference;
    reference_set references;
} session;

/* Reads the scene and the methods, and fills in the settings that depend on the scene. */
bool session_read(session *s, const run_config *config, problem *p);

/* Whether its laps are to go on until a verdict is settled. */
bool session_is_sequential(const session *s);

/* Makes the world. */
bool session_load(session *s, problem *p);

/* Makes the world, if that is not done, and the OpenGL context, and fills in the settings that depend on the driver. */
bool session_open(session *s, problem *p);

/* Builds each spec that has no stage yet, which is the long part, and makes all ready to draw. */
bool session_build(session *s, problem *p);

/* A further stage, for the caller to attach, and to destroy even if this fails. */
bool session_build_stage(session *s, const method_spec *method, stage *out, problem *p);

/* The stage of `full`, ready to draw; or NULL with a problem. It comes after session_build. */
stage *session_reference(session *s, problem *p);

/* Leaves all zeros. */
void session_destroy(session *s);

#endif
