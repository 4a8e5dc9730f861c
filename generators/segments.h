/* Makes a triangulation keep given segments. */
#ifndef GENERATORS_SEGMENTS_H
#define GENERATORS_SEGMENTS_H

#include "delaunay.h"

/* With both ends in one place, it is a point. */
typedef struct segment {
    lattice_point ends[2];
} segment;

typedef struct segment_set {
    segment *at; /* They may overlap, repeat and touch. */
    uint32_t count;
    double reach; /* A vertex this near a segment is taken to be on it, as it may have been before it was rounded. */
} segment_set;

/* For a new triangulation. Each edge's label is 1 more than the number of a segment that it is part of. A segment that
 * crosses an earlier one has a gap there; then the result is false, and `crossing` has the first such pair. */
bool cdt_add_segments(cdt *c, segment_set set, uint32_t crossing[2]);

#endif
