/* What `run` and `shot` set up alike: the settings completed from the scene, the world, OpenGL, and a stage for each
 * method. Cheap checks come first, so that bad input is refused before any long work. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/arguments.h"
#include "stage/stage.h"

/* Start with all zeros. It must stay in place. */
typedef struct session {
    scene scene;
    spec_list specs;
    world world;
    context context;
    renderer renderer;
    stage stages[RESULT_MAX_METHODS];
    uint32_t stage_count;
} session;

/* Reads the scene and the methods, and fills in the settings that depend on the scene. */
bool session_read(session *s, arguments *a, problem *p);

/* Makes the world and the renderer, and fills in the settings that depend on the driver. */
bool session_open(session *s, arguments *a, problem *p);

/* Builds every method: the long part. */
bool session_build(session *s, const arguments *a, problem *p);

void session_destroy(session *s);

#endif
