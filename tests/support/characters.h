/* Skinned and animated glTF for tests. */
#ifndef TESTS_CHARACTERS_H
#define TESTS_CHARACTERS_H

#include "support/gltf_writer.h"

/* A closed tube of radius 0.15 from y = -1 to 1, with 2 * rings * sides triangles. Its joints are evenly spaced. */
typedef struct limb {
    uint32_t rings, sides, joints;
    float blend;    /* The height over which one joint takes over from the next. */
    float bumps;    /* A share of the radius. */
    bool swells;    /* It has two morph targets. */
    bool scrambled; /* Its joints are in reverse order. */
    bool conforms;  /* Its joints are shorts, as glTF demands, and not floats that a test can edit. */
} limb;

/* These return the mesh's place, and the skin's. The skeleton must be the file's first nodes. */
int gltf_add_limb(gltf_writer *w, limb shape);
int gltf_add_skeleton(gltf_writer *w, uint32_t joints);

/* Of a mesh's first primitive. */
json_t *gltf_primitive_of(const gltf_writer *w, int mesh);

typedef struct test_channel {
    int node;
    const char *path, *interpolation;
    const float *times, *values;
    size_t keys, value_count; /* The second counts floats. */
} test_channel;

/* The channels that follow belong to it. */
void gltf_add_clip(gltf_writer *w, const char *name);
void gltf_add_channel(gltf_writer *w, test_channel channel);

/* A clip of one second in which a node goes straight from one place to another. */
void gltf_add_slide(gltf_writer *w, const char *name, int node, const float ends[6]);

/* Three clips, one for each interpolation, that bend, twist and stretch every joint and swell the limb's node. */
void gltf_add_random_clips(gltf_writer *w, limb shape, int node, uint64_t seed);

/* A skeleton, the limb and such clips. */
void write_random_limb(const char *path, limb shape, uint64_t seed);

/* The skeleton's second joint turns by a right angle about z within a millisecond, and stays for a second. */
void gltf_add_bend(gltf_writer *w);

#endif
