/* The greatest distance from one skinned surface to another in any key pose. A point mostly stays over the triangle
 * that it is over in the bind pose, which bounds its distance in all the poses at once. Only where that bound is the
 * worst so far does a pose need a search. */
#ifndef LOD_ERROR_POSED_DISTANCE_H
#define LOD_ERROR_POSED_DISTANCE_H

#include "error/posed_surface.h"

typedef struct lod_posed_search {
    const lod_posed_surface *from, *to;
    double worst;  /* So far. It must start at no less than their distance in the bind pose. */
    uint32_t hint; /* The triangle of `to` that the last sample was over. */
} lod_posed_search;

/* Each raises the worst distance: by one vertex, and by samples all over `from`. */
void lod_posed_search_vertex(lod_posed_search *s, uint32_t vertex);
void lod_posed_search_all(lod_posed_search *s);

#endif
