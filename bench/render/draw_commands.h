/* Turns a draw list into multi-draws: one for each run of draws with the same state. Mirrored objects wind the other
 * way, so they are drawn apart, and blended ones are drawn from far to near. */
#ifndef RENDER_DRAW_COMMANDS_H
#define RENDER_DRAW_COMMANDS_H

#include "render/gl/pose_buffers.h"
#include "render/materials.h"

/* One instance of one draw. */
typedef struct blended_piece {
    float distance2;
    uint32_t object, material, draw, instance;
} blended_piece;

/* A frame's way through the instance and command buffers. */
typedef struct command_stream {
    const materials *materials;
    geometry_buffers *geometry;
    pose_buffers *poses;
    const layout *layout;
    const lod_model *const *models;
    const float *eye;
    bool instancing;
    blended_piece *pieces; /* Room for the camera's list. */
    uint32_t next_command, next_instance;
    bool one_triangle; /* As in the renderer. */
} command_stream;

/* A list whose instances are in the buffer. */
typedef struct placed_list {
    const lod_draw_list *list;
    uint32_t first_instance;
} placed_list;

/* The most commands that a list makes, and its blended pieces, which are among them. */
uint64_t commands_needed(const materials *m, const layout *l, const lod_draw_list *list, uint64_t *blended);

placed_list commands_place(command_stream *stream, const lod_draw_list *list);

/* `cascade` is for PURPOSE_SHADOW. */
void commands_draw(command_stream *stream, const placed_list *at, purpose use, uint32_t cascade);
void commands_draw_blended(command_stream *stream, const placed_list *at);

#endif
