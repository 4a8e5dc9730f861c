/* What a collapse would do to the mesh around it. */
#ifndef LOD_QEM_COLLAPSE_VALIDITY_H
#define LOD_QEM_COLLAPSE_VALIDITY_H

#include "qem/edge_collapse.h"

/* Whether each feature line would stay as it is if this end moved along the edge. */
bool lod_end_may_move(const lod_collapse_mesh *s, const lod_edge *e, int end);

/* Whether two feature edges would become one. */
bool lod_merges_lines(const lod_collapse_mesh *s, const lod_edge *e);

/* The link condition (Dey et al. 1999), with every border joined to one imagined point. */
bool lod_link_condition_holds(lod_collapse_mesh *s, const lod_edge *e);

/* Whether moving the ends to `position` would fold a triangle over, or make it a sliver. */
bool lod_folds_triangles(const lod_collapse_mesh *s, const lod_edge *e, vec position);

/* Whether it would leave a fin or a fold at a kept border. Not even a forced collapse may. */
bool lod_damages_border(const lod_collapse_mesh *s, const lod_edge *e, vec position);

#endif
