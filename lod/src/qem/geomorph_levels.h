/* Which steps of a progressive mesh `collapse` uploads as levels, and the error all the way along the morphs between
 * them. A place on that way is a stage: a level's number plus the share of its morph that is done. */
#ifndef LOD_QEM_GEOMORPH_LEVELS_H
#define LOD_QEM_GEOMORPH_LEVELS_H

#include "error/levels.h"
#include "mesh/progressive_mesh.h"

typedef struct lod_geomorph_def {
    const lod_setup *setup;
    const lod_model *model;
    const lod_progressive *progressive;
    double ratio; /* Levels are at least this far apart in triangles. */
    bool morphs, preserves_area;
} lod_geomorph_def;

/* Fills in empty `levels`. Under the error policy, each is the last step before the error rises, and the time spent
 * measuring is added to the report. */
lod_status lod_geomorph_build(const lod_geomorph_def *def, lod_levels *levels, lod_report *report);

#endif
