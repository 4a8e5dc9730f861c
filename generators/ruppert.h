/* Removes skinny triangles by adding vertices. */
#ifndef GENERATORS_RUPPERT_H
#define GENERATORS_RUPPERT_H

#include "delaunay.h"

/* No edge shorter than this is split or refined around, since rounding would decide the angles. */
#define RUPPERT_MIN_EDGE 32

/* Set the first four fields, and leave the rest zero. */
typedef struct ruppert {
    double min_angle;   /* Degrees, up to 30. */
    lattice_point step; /* New vertices go to multiples of this where they can; 1 or more. */
    bool keeps_border;  /* The rectangle's sides are never split, even if that leaves a skinny triangle beside one. */
    uint32_t max_triangles; /* It gives up beyond this many; 0 for no limit. */
    double sine2;           /* Of the least angle. */
    double off_center;      /* In lengths of the shortest edge. */
    double snap;            /* The most that snapping moves a point. */
    triangle_queue queue;
    index_list cavity;
} ruppert;

/* Refines the triangles that have changed since the last call. Skinny ones remain only at corners where segments meet
 * at less than 60 degrees, and for the reasons above. */
void ruppert_refine(ruppert *r, cdt *c);
void ruppert_destroy(ruppert *r, const cdt *c);

#endif
