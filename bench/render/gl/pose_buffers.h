/* What skinning reads in the vertex shader: the rigs' bindings, and each frame's poses. All methods share them.
 * skin.glsl has their layout. */
#ifndef RENDER_GL_POSE_BUFFERS_H
#define RENDER_GL_POSE_BUFFERS_H

#include "animation/rig.h"
#include "render/gl/geometry_buffers.h"
#include "scene/layout.h"

/* All zero is for a scene without rigs. */
typedef struct pose_buffers {
    struct posed_model *models;
    uint32_t model_count;
    uint32_t buffers[2], textures[2]; /* The bindings, and the poses. */
    float (*texels)[4];               /* Of the poses: mapped, for writing only. */
    uint32_t part_texels;             /* For each frame in flight. */
    uint64_t frame;
    scene_time time;
} pose_buffers;

/* A model's rig may be NULL, and must outlive the buffers. Destroy them even if this fails. */
bool pose_buffers_create(rig *const *rigs, uint32_t model_count, pose_buffers *b, problem *p);
void pose_buffers_destroy(pose_buffers *b);

/* Starts a frame. No more than MAX_IN_FLIGHT - 1 earlier ones may be unfinished. */
void pose_buffers_begin(pose_buffers *b, scene_time time);

/* How far into its clip an object of this phase is. */
double pose_seconds(const rig *r, scene_time time, uint32_t phase);

/* An object's pose, as its gpu_instance has it. Each is worked out when a frame first asks for it. */
uint32_t pose_buffers_find(pose_buffers *b, const layout *l, uint32_t object);

#endif
