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

#endif
