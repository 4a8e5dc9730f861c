/* Keeps layers in order while edges collapse. Each may use up its share of the gap. After that, a merged point stays on
 * its own side of every face that it replaces, as in a progressive hull (Sander et al. 2000). So layers need not be
 * simplified together, and any level of one may be drawn with any level of the other. */
#ifndef LOD_QEM_CLEARANCE_H
#define LOD_QEM_CLEARANCE_H

#include "qem/edge_collapse.h"

/* Whether a layer still matters at this root mean square error; and one at either end of an edge. */
bool lod_layer_matters(const lod_clearance *clearance, double error);
bool lod_edge_is_layered(const lod_collapse_mesh *s, const lod_edge *e, double error);

/* Moves a merged point along the normal, as little as will keep it clear. False if nothing will. */
bool lod_keep_clear(const lod_collapse_mesh *s, const lod_edge *e, vec *position);

/* Call it before the edge collapses there. */
void lod_use_clearance(lod_collapse_mesh *s, const lod_edge *e, vec position);

#endif
