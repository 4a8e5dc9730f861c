/* The levels of `dlod` and `collapse`: steps of one progressive mesh, each refitted and measured. So the two differ
 * only in how they get from one level to the next. */
#ifndef LOD_QEM_PROGRESSIVE_CHAIN_H
#define LOD_QEM_PROGRESSIVE_CHAIN_H

#include "error/levels.h"

typedef struct lod_chain_def {
    const lod_setup *setup;
    uint32_t model;
    float normal_weight;
    double ratio; /* Of each level's triangles to those of the one before; 0 goes by the measured errors. */
    uint32_t most_levels;
    bool morphs, preserves_area;
    double finest_share; /* Of the triangles, for the first level after the full mesh; 0 leaves it to the ratio. */
} lod_chain_def;

/* Fills in empty `levels`. Under the error policy it measures them, and the way along each morph, and adds that time to
 * the report. */
lod_status lod_progressive_chain_build(const lod_chain_def *def, lod_levels *levels, lod_report *report);

/* The finest step with at most so many triangles, or else the last, with its error. The def's spacing is not used. */
lod_status lod_progressive_chain_extract(const lod_chain_def *def, uint32_t max_triangles, lod_extraction *extraction);

#endif
