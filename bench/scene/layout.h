/* Lays a scene's contents out as objects. Each copy depends on the seed and its own number alone, so adding copies
 * moves nothing that was there. */
#ifndef SCENE_LAYOUT_H
#define SCENE_LAYOUT_H

#include "scene/scene.h"

typedef struct tint {
    uint8_t rgba[4]; /* sRGB. */
} tint;

/* A clip starts at one of so many evenly spaced places, so that a crowd of any size has at most this many poses of it
 * to work out. No two of as many objects in a row share one. */
#define LAYOUT_PHASES 256u

/* An object of a level that a node moves. */
typedef struct moving_object {
    uint32_t object, node;
    bool only_travels;    /* As in game_object. */
    affine before, after; /* Its transform is these two round the node's. */
} moving_object;

/* An object's model is its mesh's number in the scene. The ground's tiles come first, all at the origin. */
typedef struct layout {
    lod_object *objects;
    tint *tints;
    uint8_t *phases;
    LIST(moving_object) moving; /* In `objects` they are at rest. */
    uint32_t count;
    uint32_t first_count; /* Those that one copy would have. */
    bool has_mirrors;     /* Some object is mirrored. */
} layout;

static inline bool object_is_mirrored(const lod_object *object) {
    const affine world = affine_from_rows(object->transform);
    return affine_determinant(&world) < 0;
}

/* Destroy the layout even if this fails. */
bool layout_create(const scene *s, uint32_t copies, uint32_t seed, layout *l, problem *p);
void layout_destroy(layout *l);

/* The same for one cell of a row, whose number may be negative. */
bool layout_create_cell(const scene *s, int64_t index, uint32_t seed, layout *l, problem *p);

/* The same with room for `count` objects, and none yet. */
bool layout_reserve(size_t count, layout *l, problem *p);

#endif
