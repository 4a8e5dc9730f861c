/* A mesh as a graph of clusters (Cignoni et al. 2005; Karis, Stubbe and Wihlidal 2021). A group is some clusters that
 * were simplified together, with its outline locked, into others. Drawing either side of it leaves no crack.
 *
 * A group's error and sphere cover those of every group below it. So for any eye, the groups that are too coarse are
 * closed upwards, and the cut is every cluster that is in such a group and was not made by one. */
#ifndef LOD_CLUSTER_DAG_H
#define LOD_CLUSTER_DAG_H

#include "core/memory.h"

typedef struct lod_ball {
    float center[3], radius;
} lod_ball;

typedef struct lod_cluster {
    lod_ball bounds;
    float axis[3], spread; /* Its normals are within the angle of this sine from the axis; over 1 if there is none. */
    uint32_t first_index, index_count, material;
    uint32_t source; /* The group that made it, or LOD_NONE in the full mesh. */
} lod_cluster;

typedef struct lod_group {
    lod_ball bounds;
    float error;    /* Of the clusters that it made. Model units. */
    uint32_t saved; /* Triangles. */
    uint32_t first_member, member_count;
} lod_group;

typedef struct lod_dag {
    lod_cluster *clusters; /* In the order of their indices, which is by material. */
    lod_group *groups;     /* Each comes after those below it. The last is the root, which made nothing. */
    uint32_t *members;
    uint32_t cluster_count, group_count;
    uint32_t triangles; /* Of the full mesh. */
} lod_dag;

typedef struct lod_dag_def {
    const lod_setup *setup;
    const lod_model *model;
    uint32_t group_size; /* In full meshlets. */
    float normal_weight;
    bool measured; /* Otherwise the errors are meshoptimizer's estimates. */
} lod_dag_def;

/* The graph lives in the pool, and the caller destroys its geometry. Time spent measuring is added to the report. */
lod_status lod_dag_build(const lod_dag_def *def, lod_pool *pool, lod_dag *dag, lod_mesh *geometry, lod_report *report);

/* The same graph's errors, found by the yardstick. Its groups must be in rounds that end at these numbers, with no
 * group depending on another of its round. */
lod_status lod_dag_measure(const lod_dag_def *def, const lod_mesh *geometry, const uint32_t *round_ends, lod_dag *dag);

#endif
