/* A frame's work, counted by a model of a GPU so that it is the same on any machine. docs/hardware.md has the model. */
#ifndef RESULTS_WORK_H
#define RESULTS_WORK_H

/* Each kind, its key in result.json and in profiles, and whether it grows in step with the triangles. */
// clang-format off
#define WORK_TABLE(X) \
    X(DRAWS, "draws", false) \
    X(DRAW_CALLS, "draw_calls", false) \
    X(STATE_CHANGES, "state_changes", false) \
    X(INSTANCES, "instances", false) \
    X(POSED_JOINTS, "posed_joints", false) \
    X(VERTICES, "vertices", true) \
    X(MORPHED_VERTICES, "morphed_vertices", true) \
    X(SKINNED_VERTICES, "skinned_vertices", true) \
    X(TEXTURED_VERTICES, "textured_vertices", true) \
    X(TANGENT_VERTICES, "tangent_vertices", true) \
    X(TRIANGLES, "triangles", true) \
    X(CLIPPED_TRIANGLES, "clipped_triangles", true) \
    X(TRIANGLES_UNDER_1, "triangles_under_1_px", true) \
    X(TRIANGLES_UNDER_4, "triangles_1_to_4_px", true) \
    X(TRIANGLES_UNDER_16, "triangles_4_to_16_px", true) \
    X(TRIANGLES_UNDER_64, "triangles_16_to_64_px", true) \
    X(LARGE_TRIANGLES, "triangles_over_64_px", false) \
    X(SPANNING_TRIANGLES, "spanning_triangles", true) \
    X(COVERING_TRIANGLES, "covering_triangles", true) \
    X(TEXTURED_TRIANGLES, "textured_triangles", true) \
    X(BLOCKS, "blocks", false) \
    X(QUADS, "quads", false) \
    X(FRAGMENTS, "fragments", false) \
    X(VISIBLE_QUADS, "visible_quads", false) \
    X(VISIBLE_BLOCKS, "visible_blocks", false) \
    X(GLOSSY_QUADS, "glossy_quads", false) \
    X(GLOSSY_BLOCKS, "glossy_blocks", false) \
    X(MAP_QUADS, "map_quads", false) \
    X(MAP_BLOCKS, "map_blocks", false) \
    X(MASKED_QUADS, "masked_quads", false) \
    X(BLENDED_QUADS, "blended_quads", false) \
    X(TERRAIN_QUADS, "terrain_quads", false) \
    X(SHADOWED_QUADS, "shadowed_quads", false) \
    X(LAMP_QUADS, "lamp_quads", false) \
    X(PIXELS, "pixels", false) \
    X(SKY_PIXELS, "sky_pixels", false) \
    X(GROUND_PIXELS, "ground_pixels", false) \
    X(WATER_PIXELS, "water_pixels", false) \
    X(SHADOW_VERTICES, "shadow_vertices", false) \
    X(SHADOW_TRIANGLES, "shadow_triangles", false) \
    X(SHADOW_BLOCKS, "shadow_blocks", false) \
    X(SHADOW_TEXELS, "shadow_texels", false)
// clang-format on

#define WORK_NAME(name, key, follows_triangles) WORK_##name,
typedef enum work_kind {
    WORK_TABLE(WORK_NAME) WORK_KINDS
} work_kind;

typedef struct frame_work {
    double of[WORK_KINDS];
} frame_work;

#endif
