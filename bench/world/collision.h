/* Where a camera can be among a world's full meshes. */
#ifndef WORLD_COLLISION_H
#define WORLD_COLLISION_H

#include "base/box_tree.h"
#include "world/world.h"

typedef struct collision_world {
    const world *world;
    box_tree objects;
    box_tree *triangles; /* For each model, once something has come near it. */
    bool failed;         /* For lack of memory. The answers since then mean nothing. */
} collision_world;

/* The world must be laid out. Destroy it even if this fails. */
bool collision_create(const world *w, collision_world *c, problem *p);
void collision_destroy(collision_world *c);

box world_object_box(const world *w, uint32_t object);

/* Whether a surface lies between two points. */
bool collision_blocks(collision_world *c, vec from, vec to);

/* Whether a surface is within this distance of a point. */
bool collision_is_near(collision_world *c, vec point, double distance);

/* Whether a point is inside an object's surface, or has the back of a surface above it and nothing below. */
bool collision_is_buried(collision_world *c, vec point);

#endif
