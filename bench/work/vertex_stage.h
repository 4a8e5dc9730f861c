/* What the vertex shaders do to positions, on the CPU: morphing, skinning, an impostor's quad, and the projection. */
#ifndef WORK_VERTEX_STAGE_H
#define WORK_VERTEX_STAGE_H

#include "render/renderer.h"
#include "work/raster.h"

typedef struct vertex_stage {
    const renderer *renderer;
    const drawing *frame;
    /* Of the pass: rows, from positions relative to the eye. */
    double projection[4][4];
    bool casts;
    /* Of the instance: */
    double rows[4][4];
    const packed_geometry *geometry;
    float morph;
    const rig *rig; /* Or NULL. */
    lod_skin skin;
    /* The last pose. */
    rig_player player;
    float *pose;
    double seconds;
} vertex_stage;

/* Starts a shadow map's pass, or with CASCADES the camera's. The renderer and the frame must be set. */
void vertex_stage_begin_pass(vertex_stage *s, uint32_t cascade);

/* False without memory. */
bool vertex_stage_begin_instance(vertex_stage *s, const lod_draw *draw, const lod_instance *instance);

clip_vertex vertex_stage_shade(const vertex_stage *s, uint32_t vertex);

void vertex_stage_destroy(vertex_stage *s);

#endif
