/* The meshes, materials and renderers that a profile's workloads are drawn with. None is in any scene. */
#ifndef PROFILE_TEST_OBJECTS_H
#define PROFILE_TEST_OBJECTS_H

#include "render/renderer.h"

typedef enum test_material {
    TEST_MATTE,
    TEST_TEXTURED,
    TEST_CUT_OUT,
    TEST_TWO_SIDED,
    TEST_GLOSSY,
    TEST_THREE_MAPS,
    TEST_FIVE_MAPS,
    TEST_BLENDED,
    TEST_TERRAIN,
    TEST_SKINNED,
    TEST_MATERIALS
} test_material;

enum {
    LIGHT_PLAIN,
    LIGHT_SHADOWS,
    LIGHT_LAMPS,
    LIGHTINGS
};

enum {
    TEST_MESHES = 14
};

typedef struct test_mesh {
    uint32_t geometries[2]; /* Alike, so that draws can change state and nothing else. */
    uint32_t index_count;
} test_mesh;

/* It must stay in place. An object's model is 1 if it is skinned, and else 0. */
typedef struct test_objects {
    scene_materials materials; /* By test_material. */
    environment environments[LIGHTINGS];
    renderer renderers[LIGHTINGS];
    meter meter;
    geometry_buffers geometry;
    test_mesh meshes[TEST_MESHES]; /* Of radius 1. */
    lod_model *models[2];
    rig *rigs[2];
} test_objects;

/* Start with all zeros, and destroy them even if this fails. */
bool test_objects_create(const context *gl, test_objects *o, problem *p);
void test_objects_destroy(test_objects *o);

#endif
