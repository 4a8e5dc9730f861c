/* What a collapse costs, and where its vertex belongs: plane quadrics at each point (Garland and Heckbert 1997) and
 * attribute quadrics at each wedge (Hoppe 1999). A wedge is a vertex: a point with the attributes on one side of a
 * seam. Positions go in and come out in model units. */
#ifndef LOD_QEM_COLLAPSE_COST_H
#define LOD_QEM_COLLAPSE_COST_H

#include "mesh/topology.h"
#include "qem/posed_quadrics.h"

#define LOD_CHANNELS 14 /* Normal, colour, tangent, and two sets of UVs. */

typedef struct lod_quadrics {
    vec center;
    double radius, inverse_radius; /* Quadrics live in the unit sphere, for precision. */
    struct lod_point_quadric *points;
    struct lod_wedge_quadric *wedges;
    vec *facing_sums;
    float (*facings)[3];    /* For each wedge: the unit mean normal of the original faces that it stands for. */
    linear *fields;         /* channel_count for each wedge: the attribute's planes, summed by area. */
    quadric *uv_squares;    /* For each wedge, where UVs vary. */
    uint32_t channel_count; /* Only channels that vary across the mesh are kept. */
    uint32_t channels[LOD_CHANNELS];
    double low[LOD_CHANNELS], high[LOD_CHANNELS]; /* Each channel's range over the mesh. */
    double weights[LOD_CHANNELS];
    lod_posed_quadrics posed;
} lod_quadrics;

/* An edge's two points, and the wedges that meet across it: one pair, or two along a seam. */
typedef struct lod_merge {
    uint32_t points[2];
    uint32_t wedges[2][2]; /* [side][end] */
    uint32_t side_count;
} lod_merge;

/* Sums the quadrics of the mesh's triangles. They live in the pool. */
lod_status lod_quadrics_create(lod_pool *pool, const lod_mesh *mesh, const lod_model *model,
                               const lod_topology *topology, float normal_weight, lod_quadrics *quadrics);

/* Where the attributes of a mesh that is being simplified are. */
typedef struct lod_wedge_map {
    const uint32_t *wedges;   /* For each corner. */
    const uint32_t *vertices; /* For each wedge, among `all`. */
    const lod_vertex *all;
    uint32_t corner_count, wedge_count;
} lod_wedge_map;

/* Sums the attribute quadrics again from the triangles that are left, and replaces this share of the plane quadrics
 * likewise. Constraints lose that share too. */
void lod_quadrics_renew(lod_quadrics *quadrics, const lod_topology *topology, const lod_wedge_map *map, double share);

/* Constrains the edge from this corner to the next to its line: for borders, seams and hard edges. At a weight of 1 its
 * plane counts as a square on that edge. */
void lod_quadrics_constrain_edge(lod_quadrics *quadrics, const lod_topology *topology, uint32_t corner, double weight);

/* The cost of merging the ends at *position. With `optimize`, first moves *position to where that is least. */
double lod_collapse_cost(const lod_quadrics *quadrics, const lod_merge *merge, bool optimize, vec *position);

/* For a model with a skin: the end, 0 or 1, whose binding makes the merge at this position cheaper. */
uint32_t lod_cheaper_binding(const lod_quadrics *quadrics, const lod_merge *merge, vec position);

/* The root mean square distance, in model units, that a cost at these points stands for. */
double lod_quadrics_distance(const lod_quadrics *quadrics, const uint32_t points[2], double cost);

/* The cost at which that distance is this share of the width of the surface that the points stand for. */
double lod_quadrics_cost_of_share(const lod_quadrics *quadrics, const uint32_t points[2], double share);

void lod_quadrics_merge_points(lod_quadrics *quadrics, uint32_t kept, uint32_t removed);
void lod_quadrics_merge_wedges(lod_quadrics *quadrics, uint32_t kept, uint32_t removed);

/* Sets the attributes that fit the wedge best at the vertex's position. */
void lod_quadrics_fit(const lod_quadrics *quadrics, uint32_t wedge, lod_vertex *vertex);

/* Starts loading what a cost at this point and wedge will read. */
void lod_quadrics_prefetch(const lod_quadrics *quadrics, uint32_t point, uint32_t wedge);

#endif
