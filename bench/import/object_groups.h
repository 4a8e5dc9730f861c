/* Which of a file's instances make one object: a node with its meshes, or all the nodes of one chain. */
#ifndef IMPORT_OBJECT_GROUPS_H
#define IMPORT_OBJECT_GROUPS_H

#include "import/core/raw_mesh.h"

/* Reorders the raw mesh's instances so that each object's are together, its finest level first. *ends receives where
 * each object's end, and then a 0, for the caller to free. */
bool objects_group(raw_mesh *d, uint32_t **ends);

/* Counts the objects of a file that looks like a level, and otherwise gives 0. A level has many, spread over a wide
 * area, and only its ground spans much of that. */
bool objects_count_if_level(raw_mesh *d, asset_up up, size_t *count);

/* Whether to take it mesh by mesh: as `tune` did, or else by that count. */
static inline bool objects_are_level(const raw_mesh *d, size_t count) {
    return d->tuning.is_level || (count && !d->tuning.is_model);
}

/* Marks the instances that are in no chain's finest level, for the caller to free. A game's level has a chain for each
 * object, and its instances are reordered. */
bool objects_find_coarser(raw_mesh *d, bool is_level, bool **coarser);

/* Whether something of these bounds is as flat as a floor or a landscape. */
static inline bool box_is_ground(box b) {
    return b.max.y - b.min.y < 0.15 * lesser(b.max.x - b.min.x, b.max.z - b.min.z);
}

#endif
