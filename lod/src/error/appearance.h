/* The error of appearance has one principle: whatever is seen at a point of the full mesh must still be seen nearby. A
 * sample's error is its distance to the nearest point that looks the same and lies on the same side of any layer. A
 * point that looks only nearly the same counts as further by the difference, times the size of the sample's feature. */
#ifndef LOD_ERROR_APPEARANCE_H
#define LOD_ERROR_APPEARANCE_H

#include "error/looks.h"
#include "mesh/surface.h"

typedef struct lod_appearance_search {
    const lod_looks *looks;
    const lod_surface *surface;
    bool plain;    /* Both have one material, colour and UV all over. */
    uint32_t hint; /* The surface's triangle that served the last sample. */
    double worst;  /* So far. */
} lod_appearance_search;

lod_appearance_search lod_appearance_search_start(const lod_looks *looks, const lod_surface *surface, double worst);

/* Raises the worst to one sample's error, layers aside. */
void lod_search_look(lod_appearance_search *s, uint32_t look);

/* Returns the greater of `worst` and the error of all the samples, layers included. */
double lod_appearance_error(const lod_looks *looks, const lod_surface *surface, double worst);

#endif
