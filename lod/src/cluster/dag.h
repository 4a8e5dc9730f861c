/* A mesh as a DAG of clusters (Cignoni et al. 2005; Karis, Stubbe and Wihlidal 2021). A group is some clusters that
 * were simplified together, with its outline locked, into others. Drawing either side of it leaves no crack.
 *
 * A group's error and sphere cover those of every group below it. So for any eye, the groups that are too coarse are
 * closed upwards, and the cut is every cluster that is in such a group and was not made by one. */
#ifndef LOD_CLUSTER_DAG_H
#define LOD_CLUSTER_DAG_H

#include "core/memory.h"

typedef struct lod_dag_def {
    const lod_setup *setup;
    const lod_model *model;
    uint32_t group_size; /* In full meshlets. */
    float normal_weight;
    bool preserves_area;
    bool measured; /* Otherwise the errors are the simplifier's estimates. */
} lod_dag_def;

/* The DAG lives in the pool, except for its mesh, which the caller destroys even if this fails. Time spent measuring is
 * added to the report. */
lod_status lod_dag_build(const lod_dag_def *def, lod_pool *pool, lod_dag *dag, lod_report *report);

/* Replaces the DAG's estimated errors by measured ones. Its groups must be in rounds that end at these numbers,
 * with no group depending on another of its round. */
lod_status lod_dag_measure(const lod_dag_def *def, const uint32_t *round_ends, lod_dag *dag);

#endif
