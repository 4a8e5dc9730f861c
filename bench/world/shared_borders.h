/* Finds where the open borders of loaded meshes meet, as a scene places them, so that no method parts them there. */
#ifndef WORLD_SHARED_BORDERS_H
#define WORLD_SHARED_BORDERS_H

#include "scene/layout.h"

typedef struct point_set {
    float (*points)[3];
    uint32_t count;
} point_set;

/* `meshes` and `shared` have an entry for each of the scene's meshes; those that are NULL take no part. Each set
 * receives the ends of the mesh's border edges that run along another object's, for the caller to free even if this
 * fails. */
bool shared_borders_find(const lod_mesh *const *meshes, uint32_t mesh_count, const layout *l, point_set *shared,
                         problem *p);

#endif
