/* Finds the open loops of edges that a level has, and the full mesh has not. */
#ifndef CHAINS_HOLES_H
#define CHAINS_HOLES_H

#include "base/problem.h"
#include "core/vec.h"

#define MAX_HOLES 4u

typedef struct hole {
    vec center, normal; /* The second points out of the surface round it. */
    double area;
} hole;

typedef struct hole_list {
    hole largest[MAX_HOLES]; /* Largest first. */
    uint32_t count;          /* Of all. */
} hole_list;

/* A loop is no hole if it runs within `tolerance` of the full mesh's borders, or if it is the rim of a loose piece. */
bool holes_find(const lod_mesh *full, const lod_mesh *level, double tolerance, hole_list *holes, problem *p);

#endif
