/* A constrained Delaunay triangulation of a rectangle, whose sides are segments too.
 *
 * Edges have a direction. Edge 4t + k leaves corner k of triangle t, which is on its left. When memory runs out,
 * `work.failed` is set, and from then on the triangulation is only good for destroying. */
#ifndef GENERATORS_DELAUNAY_H
#define GENERATORS_DELAUNAY_H

#include "predicates.h"
#include "worklist.h"

#define CDT_NONE UINT32_MAX
#define CDT_BORDER UINT32_MAX /* The label of the rectangle's sides. */

/* Those who need to know which triangles have changed. */
typedef enum cdt_watcher {
    CDT_ANGLES,
    CDT_HEIGHTS,
    CDT_WATCHERS
} cdt_watcher;

typedef struct cdt_vertex {
    lattice_point point;
    uint32_t edge;    /* One that leaves it. */
    uint32_t ends[2]; /* Of the segment that it was put in to split, or CDT_NONE. */
} cdt_vertex;

typedef struct cdt_triangle {
    uint32_t corners[3]; /* Counter-clockwise. */
    uint32_t twins[3];   /* Each edge the other way round; CDT_NONE on the border. */
    uint32_t labels[3];  /* 0 unless the edge is part of a segment. */
    uint32_t version;    /* Rises with every change. */
    bool listed[CDT_WATCHERS];
} cdt_triangle;

typedef struct cdt {
    workspace work;
    LOD_LIST(cdt_vertex) vertices;
    LOD_LIST(cdt_triangle) triangles;
    index_list changed[CDT_WATCHERS];
    index_list suspects; /* Edges that may not be Delaunay. */
    uint32_t random;
} cdt;

/* From (0, 0) to `far`, which is within LATTICE_SIDE. Destroy it even if this fails. */
bool cdt_create(const lod_allocator *allocator, lattice_point far, cdt *c);
void cdt_destroy(cdt *c);

static inline uint32_t cdt_next(uint32_t edge) {
    return edge % 4 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t cdt_previous(uint32_t edge) {
    return edge % 4 == 0 ? edge + 2 : edge - 1;
}

static inline uint32_t cdt_twin(const cdt *c, uint32_t edge) {
    return c->triangles.items[edge / 4].twins[edge % 4];
}

static inline uint32_t cdt_label(const cdt *c, uint32_t edge) {
    return c->triangles.items[edge / 4].labels[edge % 4];
}

/* The vertex that an edge leaves, */
static inline uint32_t cdt_origin(const cdt *c, uint32_t edge) {
    return c->triangles.items[edge / 4].corners[edge % 4];
}

/* and where that is. */
static inline lattice_point cdt_start(const cdt *c, uint32_t edge) {
    return c->vertices.items[cdt_origin(c, edge)].point;
}

/* These go through the edges that leave a vertex, one for each triangle around it, and end with CDT_NONE. */
uint32_t cdt_first_spoke(const cdt *c, uint32_t vertex);
uint32_t cdt_next_spoke(const cdt *c, uint32_t edge, uint32_t first);

/* Returns the vertex at a point of the rectangle, new or not, or CDT_NONE without memory. The search for it starts
 * at the triangle `near`. */
uint32_t cdt_insert(cdt *c, lattice_point p, uint32_t near);

/* Splits an edge at a point that rounding may have put beside it. False if a triangle would turn over. */
bool cdt_split(cdt *c, uint32_t edge, lattice_point p);

/* Swaps the diagonal of the convex quadrilateral around an edge, whose sides become suspects. */
void cdt_flip(cdt *c, uint32_t edge);

/* Flips suspects until every edge is Delaunay or part of a segment. */
void cdt_settle(cdt *c);

/* A triangle that has changed since this watcher last took it, or CDT_NONE. */
uint32_t cdt_take_changed(cdt *c, cdt_watcher watcher);

#endif
