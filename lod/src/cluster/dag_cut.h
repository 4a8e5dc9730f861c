/* One object's cut through a cluster DAG. The traversal starts at the root and enters only groups that are too coarse
 * and in view, so its time goes with what it finds. */
#ifndef LOD_CLUSTER_DAG_CUT_H
#define LOD_CLUSTER_DAG_CUT_H

#include "cluster/dag.h"

/* Scratch for one DAG, which is clear between traversals. */
typedef struct lod_cut_scratch {
    const lod_dag *dag;
    uint32_t *queue;   /* Groups to enter. */
    uint32_t *visited; /* Groups whose state is set. */
    uint8_t *states;
    uint64_t *chosen, *chosen_words; /* A bit for each cluster, and one for each word of those. */
} lod_cut_scratch;

typedef struct lod_cut_def {
    const lod_view *view;     /* With NULL, max_error applies everywhere. */
    float max_error;          /* Model units; below 0 asks for the full mesh. */
    const lod_object *object; /* It may be NULL with no view. */
    const lod_view *culler;   /* The frustum and the eye to cull by, or NULL. */
    bool one_sided;
    bool separate; /* Each run is one cluster. */
} lod_cut_def;

/* Clusters in a row that have one material. */
typedef struct lod_run {
    uint32_t first, count;
    float error; /* The greatest. */
} lod_run;

/* The scratch lives in the pool. */
lod_status lod_cut_scratch_create(lod_pool *pool, const lod_dag *dag, lod_cut_scratch *scratch);

/* Writes the clusters of the cut, in order. `runs` needs room for one for each cluster. Returns their number. */
uint32_t lod_dag_cut(const lod_cut_scratch *scratch, const lod_cut_def *def, lod_run *runs);

#endif
