/* The checking and comparing of a skin's bindings. */
#ifndef LOD_SKIN_BINDINGS_H
#define LOD_SKIN_BINDINGS_H

#include "core/memory.h"

#define LOD_EACH_INFLUENCE(i, binding)                                                                                 \
    for (uint32_t i = 0; (i) < LOD_MAX_INFLUENCES && (binding)->weights[i] > 0; (i)++)

/* LOD_INVALID unless it keeps the rules of lod.h. */
lod_status lod_skin_check(const lod_skin *skin, lod_error *error);

/* Sets firsts[b] to the first binding that moves a vertex just as binding b does. It reads no pose. */
lod_status lod_bindings_find_equal(const lod_allocator *allocator, const lod_skin *skin, uint32_t *firsts);

#endif
