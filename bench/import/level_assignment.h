/* Which of a raw mesh's instances are in which level of detail. */
#ifndef IMPORT_LEVEL_ASSIGNMENT_H
#define IMPORT_LEVEL_ASSIGNMENT_H

#include "import/core/raw_mesh.h"

typedef struct chain {
    uint32_t level_count; /* 1 if the names make no chain. */
    uint32_t *levels;     /* For each instance, a bit for each level that it is in. The caller frees it. */
} chain;

/* The levels are the numbers in use, in order. Name_LODn is drawn from level n until the next of that Name. */
bool chain_find(raw_mesh *d, const instance_list *instances, chain *c);

/* Where the file has all of a level's parts take over, in the space of the instances, which the world
 * enlarges by `world_scale`. */
stated_switch chain_stated_switch(const raw_mesh *d, const instance_list *instances, const chain *c, uint32_t level,
                                  double world_scale);

#endif
