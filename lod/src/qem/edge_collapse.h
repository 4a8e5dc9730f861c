/* A mesh in the middle of being simplified: its edges, and the collapse of one. collapse_validity.h says what may
 * collapse, and simplifier.c chooses what does. */
#ifndef LOD_QEM_EDGE_COLLAPSE_H
#define LOD_QEM_EDGE_COLLAPSE_H

#include "mesh/border.h"
#include "mesh/layers.h"
#include "qem/collapse_cost.h"
#include "qem/progressive_mesh.h"

typedef struct lod_qem_def {
    const lod_model *model;
    float normal_weight;
    /* The rest is for a piece of the model, and is otherwise all zero. */
    const lod_mesh *piece;
    uint32_t triangles;        /* To stop at. */
    const uint8_t *locked;     /* 1 for each vertex that must stay as it is; or NULL. */
    lod_clearance *clearances; /* For each vertex, or NULL. Each point that is kept receives what it has left. */
} lod_qem_def;

/* Borders, seams, hard edges and non-manifold edges are features, and a point is free of them, inside a line of them,
 * or where such lines meet or end. */
typedef enum lod_point_kind {
    LOD_POINT_FREE,
    LOD_POINT_ON_LINE,
    LOD_POINT_JUNCTION
} lod_point_kind;

typedef struct lod_point_state {
    uint32_t changed;    /* The last step that touched it. */
    uint32_t mark;       /* Equal to the mesh's while the point is in the set being gathered. */
    uint32_t ring_index; /* Its place in the one-ring, while it is marked. */
    uint8_t kind;
    bool on_border, on_seam;
    bool pinned;  /* On a border that the model keeps: no edge of it collapses. */
    bool locked;  /* It does not change, but others may collapse into it. */
    bool faceted; /* Gentle hard edges meet here, as all over a flat-shaded mesh, and it counts as free. */
} lod_point_state;

typedef struct lod_edge {
    lod_merge merge;
    uint32_t face_count;
    uint32_t apexes[2]; /* The third points of the first two faces. */
    uint32_t turns;     /* In those faces, the corners from one end round to the other. */
    bool regular;       /* One face, or two that agree on which side is out. */
    bool feature;
} lod_edge;

typedef struct lod_collapse_mesh {
    lod_progressive *progressive;
    lod_topology topology;
    lod_quadrics quadrics;
    const lod_border *border; /* NULL unless the model keeps it. */
    lod_point_state *points;
    lod_clearance *clearances; /* For each point, or NULL. */
    uint32_t *wedges;          /* For each corner; numbered as the full mesh's vertices. */
    uint32_t *vertices;        /* For each wedge: its present vertex in the progressive mesh. */
    double estimate;           /* Of the error so far. */
    bool keeps_shading;        /* Hard edges are held to their lines. */
    uint32_t mark;
    LOD_LIST(lod_edge) ring;
} lod_collapse_mesh;

/* It lives in the pool, and adds its collapses to an empty progressive mesh. Release ring.items even if this fails. */
lod_status lod_collapse_mesh_create(lod_pool *pool, const lod_qem_def *def, lod_progressive *progressive,
                                    lod_collapse_mesh *s);

/* Bases the costs on the mesh as it is now (after Lindstrom and Turk 1998). The gradients of attributes on the full
 * mesh are mostly detail that is long gone, and summed they would hold every vertex in place. */
lod_status lod_collapse_mesh_renew(lod_collapse_mesh *s);

lod_edge lod_find_edge(const lod_collapse_mesh *s, uint32_t first, uint32_t second);

/* Lists the edges from a point in `ring`, in one pass round it. */
lod_status lod_find_one_ring(lod_collapse_mesh *s, uint32_t point);

/* Keeps the first end, which must be the locked one if either is. `crossing` says that this takes a point off its line,
 * or moves a junction. */
lod_status lod_edge_collapse(lod_collapse_mesh *s, const lod_edge *e, const float position[3], bool crossing);

#endif
