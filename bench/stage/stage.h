/* A world and one method make a frame. Timed runs and `shot` both go through here, so they draw the same. */
#ifndef STAGE_STAGE_H
#define STAGE_STAGE_H

#include "stage/cell_set.h"
#include "stage/memory_sink.h"
#include "stage/method_spec.h"

/* What it points to must outlive the stage. */
typedef struct stage_def {
    const world *world;
    const method_spec *spec;
    renderer *renderer;
    lod_policy policy;
    uint64_t upload_budget; /* Bytes that a frame may take from workers; 0 for no limit. */
} stage_def;

/* It must stay in place. */
typedef struct stage {
    stage_def def;
    meter meter;
    geometry_buffers geometry;
    worker worker; /* The method's own. */
    cell_set cells;
    const layout *layout; /* The objects that the lists number. */
    bool built;
    lod_report report;
    int64_t build_peak_bytes;
    uint32_t frames;                       /* In a lap. */
    float pixel_error;                     /* The spec's, unless a search is trying another. */
    bool whole_objects, separate_clusters; /* As in lod_view. */
    bool timed;         /* Frames do not wait for workers, as in a timed lap. Otherwise nothing is ever late. */
    memory_sink copies; /* Of a plug-in's geometry, until its errors have been verified. */
    error_check error_check;
    uint32_t next_frame;
    camera camera; /* Of the frame last selected, as is the list. */
    lod_view view;
    lod_draw_list list;
    shadow_lists shadows;
    list_buffer buffers[1 + CASCADES]; /* By pass. */
    scene_time time;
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

/* The same for a camera off the route, at the time of a frame. */
bool stage_select_camera(stage *s, const camera *c, uint32_t frame, problem *p);

/* Whether it still has them. Only the permanent cell gives any. */
static inline bool stage_has_copies(const stage *s) {
    return s->cells.def.copies && s->copies.count;
}

void stage_drop_copies(stage *s);

/* Selects a frame as a lap would reach it, going on from the frames that have been selected since a rewind. */
bool stage_seek(stage *s, uint32_t frame, problem *p);

/* The frame last selected. */
static inline drawing stage_drawing(stage *s) {
    return (drawing){&s->camera, s->layout, &s->geometry, &s->list, &s->shadows, s->time};
}

/* Submits the frame last selected, as often as wanted. */
void stage_draw(stage *s);

/* The same with another camera, or another list from the same geometry buffers. */
void stage_draw_as(stage *s, const camera *c, const lod_draw_list *list);

/* Makes room to draw a list, with the last frame's shadows. */
bool stage_fit(stage *s, const lod_draw_list *list, problem *p);

/* Returns once its workers are idle. */
void stage_drain(stage *s);

/* The camera at a frame of a lap. */
camera stage_camera(const stage *s, uint32_t frame);

/* Whether cull-below drops an object from a view. */
bool stage_drops(const stage *s, const lod_view *view, uint32_t object);

#endif
