/* A window on the stages that a run would time. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "platform/files.h"
#include "platform/interrupt.h"
#include "render/gl/overlay.h"
#include "stage/stage.h"

#define VIEWER_HISTORY 1000u   /* Frame times kept: enough for a 0.1% low. */
#define VIEWER_SCRUB_HEIGHT 18 /* Pixels of the bar along the bottom. */

typedef struct viewer_def {
    stage *stages; /* Built and attached, with one renderer in a visible window. */
    uint32_t stage_count;
    const char *folder; /* For screenshots and flights. */
    interrupt *interrupt;
    json_t *saved; /* Receives the path of each file written. */
} viewer_def;

typedef enum coloring {
    COLOR_MATERIALS,
    COLOR_LEVELS,
    COLOR_CLUSTERS,
    COLOR_TRIANGLE_SIZE, /* These two are in the order of work_view. */
    COLOR_QUAD_OVERDRAW,
    COLORINGS
} coloring;

typedef struct viewer_side {
    uint32_t stage;
    double ms[VIEWER_HISTORY]; /* A ring. */
    size_t count;
    bool current; /* Its stage's list is of this route frame or frozen camera, with these settings. */
} viewer_side;

typedef enum viewer_drag {
    DRAG_NOTHING,
    DRAG_LOOK,
    DRAG_DIVIDER,
    DRAG_ROUTE
} viewer_drag;

typedef struct viewer {
    viewer_def def;
    renderer *renderer;
    render_target screen;
    overlay overlay;
    viewer_side sides[2];
    bool split, wireframe, frozen, shows_overlay, playing, quitting, wants_screenshot;
    bool on_route; /* The camera is the route's at `frame`. */
    coloring coloring;
    float divider; /* A share of the width. */
    uint32_t frame;
    camera camera, frozen_camera;
    float speed;           /* Of flight, in world units a second. */
    uint32_t held, tapped; /* A bit for each direction of flight. A tap counts for one frame, however short. */
    viewer_drag drag;
    json_t *flight; /* The route's keys while one is recorded. */
    int64_t flight_start_ns, message_ns;
    uint64_t frames_drawn;
    char message[256];
    char dropped[PATH_SIZE]; /* A file that the user dropped on the window. */
} viewer;

/* The viewer must stay in place. Destroy it even if this fails. */
bool viewer_create(const viewer_def *def, viewer *v, problem *p);
void viewer_destroy(viewer *v);

/* Until the user quits, or drops a file; then it may be called again. */
bool viewer_run(viewer *v, problem *p);

/* Shows a line for some seconds, and prints it on standard error. */
PRINTF_LIKE(2) void viewer_say(viewer *v, const char *format, ...);

json_t *viewer_describe(const viewer *v);

/* The parts, in controls.c, hud.c and recording.c. */
void viewer_take_input(viewer *v, double seconds);
void viewer_draw_hud(viewer *v);
void viewer_save_screenshot(viewer *v);
void viewer_toggle_flight(viewer *v);
void viewer_follow_flight(viewer *v);

#endif
