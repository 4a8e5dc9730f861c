/* A world and one method make a frame. Timed runs and `shot` both go through here, so they draw the same. */
#ifndef STAGE_STAGE_H
#define STAGE_STAGE_H

#include "render/renderer.h"
#include "stage/capture.h"
#include "stage/spec.h"
#include "stage/world.h"

/* What it points to must outlive the stage. */
typedef struct stage_def {
    const world *world;
    const spec *spec;
    renderer *renderer;
    lod_policy policy;
} stage_def;

/* It must stay in place. */
typedef struct stage {
    stage_def def;
    meter meter;
    store store;
    lod_selector *selector;
    lod_report report;
    int64_t build_peak_bytes;
    uint32_t frames;                       /* In a lap. */
    float pixel_error;                     /* The spec's, unless a search is trying another. */
    bool whole_objects, separate_clusters; /* As in lod_view. */
    bool keeps_copies; /* Of a plug-in's geometry, by the store's handles, until it has been audited. */
    capture copies;
    error_check error_check;
    uint32_t next_frame;
    camera camera; /* Of the frame last selected, as is the list. */
    lod_draw_list list;
    shadow_lists shadows;
    double seconds; /* The scene's time. */
} stage;

/* Builds the method's meshes. Destroy the stage even if this fails. */
bool stage_create(const stage_def *def, stage *s, problem *p);
void stage_destroy(stage *s);

/* Takes the world's present objects and the spec's present pixel error. Call it before the first frame. */
bool stage_attach(stage *s, uint32_t frames, problem *p);

/* Forgets earlier frames, and loads what the first one needs, as a game would behind a loading screen. */
bool stage_rewind(stage *s, problem *p);

/* Chooses a frame's detail. Hysteresis and fades remember, so a lap is a rewind and then every frame in order. */
bool stage_select(stage *s, uint32_t frame, problem *p);

/* The same for a camera off the route. */
bool stage_select_camera(stage *s, const camera *c, problem *p);

void stage_drop_copies(stage *s);

/* Selects a frame as a lap would reach it, going on from the frames that have been selected since a rewind. */
bool stage_seek(stage *s, uint32_t frame, problem *p);

/* Submits the frame last selected, as often as wanted. */
void stage_draw(stage *s);

/* The same with another camera, or another list from the same store. */
void stage_draw_as(stage *s, const camera *c, const lod_draw_list *list);

uint64_t stage_triangles(const stage *s);

/* Adds the frame last selected to a hash. */
uint64_t stage_hash(const stage *s, uint64_t hash);

#endif
