/* Rasterises triangles on the CPU, only to count what they cover. It follows OpenGL's rules, on a grid of 1/256 pixel.
 */
#ifndef WORK_RASTER_H
#define WORK_RASTER_H

#include "base/problem.h"

/* Depth is z / w, and greater is nearer. The near plane is z = w. */
typedef struct clip_vertex {
    float x, y, z, w;
} clip_vertex;

/* The bottom row is first. The last two are NULL unless a picture is wanted. */
typedef struct raster {
    uint32_t width, height;
    float *depths;         /* NULL for a pass in which every fragment counts as visible. */
    float *areas;          /* Of the triangle that each pixel shows. */
    uint32_t *quad_counts; /* For each 2 x 2 pixels: the visible quads that were shaded there. */
} raster;

typedef enum depth_writes {
    WRITES_ALL,
    WRITES_HALF, /* A cut-out, whose texels are not known here. */
    WRITES_NONE
} depth_writes;

typedef struct raster_state {
    int winding; /* 1 keeps counter-clockwise triangles, -1 clockwise ones, and 0 both. */
    depth_writes writes;
} raster_state;

enum {
    SIZE_CLASSES = 5 /* Under 1, 4, 16 and 64 pixels, and the rest. */
};

/* A quad is 2 x 2 pixels, and a block 4 x 4. Visible ones have a fragment that passes the depth test when it is drawn.
 */
typedef struct raster_counts {
    uint64_t clipped;             /* Triangles that are not wholly in the picture. */
    uint64_t sizes[SIZE_CLASSES]; /* Those that are not culled, by area. */
    uint64_t spanning;            /* Those whose box has the middle of a pixel. A rasteriser drops the rest at once. */
    uint64_t covering;            /* Those that have a fragment. */
    uint64_t blocks, quads, fragments, visible_blocks, visible_quads;
} raster_counts;

uint32_t raster_size_class(double area);

void raster_draw(const raster *r, raster_state state, const clip_vertex corners[3], raster_counts *counts);

#endif
