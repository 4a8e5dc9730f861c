/* A DAG while it is built: dag.c runs the rounds, and dag_round.c makes one. */
#ifndef LOD_CLUSTER_DAG_BUILDER_H
#define LOD_CLUSTER_DAG_BUILDER_H

#include "cluster/meshlets.h"
#include "core/list.h"
#include "mesh/layers.h"
#include "mesh/point_table.h"

/* A chunk of the full mesh or a simplified group, with the number of each vertex's point. A point that has moved keeps
 * the number that the point table gave it. */
typedef struct lod_submesh {
    lod_meshlets meshlets;
    uint32_t *points;
    double error; /* The simplifier's estimate. */
    lod_status status;
} lod_submesh;

typedef struct lod_node {
    lod_cluster cluster;
    uint32_t submesh;
} lod_node;

typedef struct lod_dag_builder {
    const lod_dag_def *def;
    const lod_allocator *allocator;
    lod_point_table table;
    uint32_t *owners; /* For each point: scratch, whose values only ever rise, so that it needs no clearing. */
    uint32_t owner_base;
    lod_clearance *clearances; /* For each point, or NULL. */
    LOD_LIST(lod_submesh) submeshes;
    LOD_LIST(lod_node) nodes;
    LOD_LIST(lod_cluster_group) groups;
    LOD_LIST(uint32_t) members, live; /* Nodes. The live ones are in no group yet. */
} lod_dag_builder;

/* Splits the mesh into the meshlets of a submesh, and sets its status. The table finds each position's vertex, and
 * `points` gives that one's point, unless it is NULL and they are the same. It may run on any thread. */
void lod_submesh_fill(const lod_dag_builder *b, lod_mesh *mesh, const lod_point_table *table, const uint32_t *points,
                      lod_submesh *submesh);

/* Makes a submesh's clusters live. */
lod_status lod_dag_add_clusters(lod_dag_builder *b, uint32_t submesh, uint32_t source);

/* Makes a group of nodes, with an error and a sphere that cover theirs. */
lod_status lod_dag_add_group(lod_dag_builder *b, const uint32_t *nodes, uint32_t count, const lod_submesh *made);

/* Halves the union of some nodes, and leaves the submesh empty if that is stuck. Points whose owner is `shared` are
 * locked. It may run on any thread, beside others that share only those. */
void lod_dag_simplify_group(const lod_dag_builder *b, const uint32_t *nodes, uint32_t count, uint32_t shared,
                            lod_submesh *made);

/* Groups the live clusters and simplifies each group. Those of a group that will not simplify stay live. */
lod_status lod_dag_round(lod_dag_builder *b, uint32_t max_triangles);

#endif
