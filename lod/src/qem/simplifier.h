/* Greedy quadric edge collapse (Garland and Heckbert 1997), recorded as a progressive mesh.
 *
 * A point on a border, seam or hard edge collapses along it where it can. Leaving the line, or moving a point where
 * lines meet, costs extra. A collapse that changes the topology or folds a triangle waits until what it destroys is
 * smaller than the error elsewhere, and that is how holes close and small components vanish.
 *
 * Where the model keeps its border, no edge that touches it collapses. The points inside merge with each other instead,
 * down to one, so the border's vertices are never replaced and no triangle comes to span three of them.
 *
 * Where surfaces lie in layers, each keeps to its own side of the gap. */
#ifndef LOD_QEM_SIMPLIFIER_H
#define LOD_QEM_SIMPLIFIER_H

#include "qem/edge_collapse.h"

/* Collapses edges until the def's triangles, or a few, are left. Destroy the progressive mesh even if this fails. */
lod_status lod_qem_simplify(const lod_qem_def *def, const lod_allocator *allocator, lod_progressive *progressive);

#endif
