/* What the commands that draw set up alike: the settings completed from the scene, the world, OpenGL, and a stage for
 * each method. Cheap checks come first, so that bad input is refused before any long work.
 *
 * The three steps may be repeated with other copies, sizes and pixel errors, and then build no mesh again. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/arguments.h"
#include "stage/stage.h"

/* Start with all zeros. It must stay in place. */
typedef struct session {
    load_context loading;
    scene scene;
    spec_list specs;
    spec reference_spec;
    world world;
    context context;
    renderer renderer;
    stage stages[RESULT_MAX_METHODS];
    uint32_t stage_count;
    stage reference;
} session;

/* Reads the scene and the methods, and fills in the settings that depend on the scene. */
bool session_read(session *s, arguments *a, problem *p);

/* Makes the world and the OpenGL context, and fills in the settings that depend on the driver. */
bool session_open(session *s, arguments *a, problem *p);

/* Builds each spec that has no stage yet, which is the long part, and makes all ready to draw. */
bool session_build(session *s, const arguments *a, problem *p);

/* The stage of `full`, ready to draw; or NULL with a problem. It comes after session_build. */
stage *session_reference(session *s, const arguments *a, problem *p);

/* Leaves all zeros. */
void session_destroy(session *s);

#endif
