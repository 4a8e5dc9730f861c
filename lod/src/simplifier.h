/* Greedy quadric edge collapse (Garland and Heckbert 1997), recorded as a progressive mesh.
 *
 * Borders, seams and hard edges are features. A point inside a feature line collapses only along it, and a point where
 * lines meet or end, or on a non-manifold edge, never moves. No collapse changes the topology or folds a triangle. */
#ifndef LOD_SIMPLIFIER_H
#define LOD_SIMPLIFIER_H

#include "progressive.h"

/* Collapses edges until none is left that may go. Destroy the record even if this fails. */
lod_status lod_simplify(const lod_model *model, const lod_allocator *allocator, float normal_weight,
                        lod_progressive *progressive);

#endif
