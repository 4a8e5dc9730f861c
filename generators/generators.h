/* Shapes at any resolution. But for trees, terrain and figures, each is closed, faces outwards, and fills the box from
 * -1 to 1 before it is roughened. */
#ifndef GENERATORS_H
#define GENERATORS_H

#include <lod/lod.h>

#define SHAPE_MAX_TRIANGLES 50000000u
#define SHAPE_MAX_RESOLUTION 65536u
#define SHAPE_MAX_ROUGHNESS 0.9
#define SHAPE_MIN_FREQUENCY 0.01
#define SHAPE_MAX_FREQUENCY 100
#define SHAPE_MAX_OCTAVES 8
#define SHAPE_MAX_CRATERS 1000000u

typedef enum tree_species {
    TREE_BROADLEAF,
    TREE_CONIFER,
    TREE_BUSH,
    TREE_SPECIES_COUNT
} tree_species;

typedef struct shape shape;

typedef struct shape_kind {
    const char *name, *help;
    uint32_t min_resolution;
    uint64_t (*count_triangles)(const shape *s, uint32_t resolution);
    lod_status (*build)(const shape *s, uint32_t resolution, const lod_allocator *allocator,
                        lod_mesh *mesh); /* Smooth. */
    /* Moves the vertices along their rays. With NULL, Perlin noise does. */
    lod_status (*roughen)(const shape *s, const lod_allocator *allocator, lod_mesh *mesh);
    float roughness;           /* This and the rest are its defaults. */
    uint32_t octaves, craters; /* A kind with no craters takes none. */
} shape_kind;

struct shape {
    const shape_kind *kind;
    float roughness;  /* The most that noise moves a point, as a share of its distance from the origin. */
    float frequency;  /* The largest bumps in each unit of length. */
    uint32_t octaves; /* Each has bumps half the size of the one before. */
    uint32_t seed;
    uint32_t craters;
    tree_species species;
};

/* NULL past the last one. */
const shape_kind *shape_kind_at(uint32_t index);

shape shape_default(const shape_kind *kind);

/* The highest resolution within SHAPE_MAX_TRIANGLES and SHAPE_MAX_RESOLUTION. */
uint32_t shape_max_resolution(const shape *s);

/* LOD_INVALID for a resolution out of range. */
lod_status shape_generate(const shape *s, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh);

/* The shape must outlive every model made from the generator. Its resolutions start at 1 or more. */
lod_generator shape_generator(const shape *s, uint32_t min_resolution, uint32_t max_resolution);

#endif
