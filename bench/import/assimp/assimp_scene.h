/* A scene that assimp has read in a child process and sent back as plain data. */
#ifndef IMPORT_ASSIMP_ASSIMP_SCENE_H
#define IMPORT_ASSIMP_ASSIMP_SCENE_H

#include "import/core/raw_mesh.h"

#define ASSIMP_NAME_SIZE 1024

typedef struct assimp_def {
    const file_data *data;
    const char *ending; /* Such as "fbx". */
    double weight;      /* Bytes of data when unpacked, roughly, which set the limits on time and memory. */
} assimp_def;

/* The child sends the counts and then each kind of record in their order. A blob is its size and its bytes, and a mesh
 * is a assimp_mesh, its vertices and its indices. */
typedef struct assimp_counts {
    uint32_t blobs, materials, meshes, placements;
} assimp_counts;

typedef struct assimp_image {
    char name[ASSIMP_NAME_SIZE]; /* Empty for none. */
    uint32_t blob;               /* ASSET_NONE for a file. */
} assimp_image;

typedef struct assimp_material {
    char name[ASSIMP_NAME_SIZE];
    assimp_image image, mask;
    float color[4];
    uint32_t wrap[2], two_sided;
} assimp_material;

typedef struct assimp_mesh {
    uint32_t vertex_count, index_count, material;
} assimp_mesh;

typedef struct assimp_placement {
    affine world;
    char name[252]; /* The nearest with a level in it. */
    uint32_t mesh;
} assimp_placement;

/* Every index in it is in range, and every name is ended. */
typedef struct assimp_scene {
    file_data answer; /* Holds the blobs. */
    LIST(file_data) blobs;
    LIST(assimp_material) materials;
    LIST(raw_primitive) meshes;
    LIST(assimp_placement) placements;
} assimp_scene;

/* Destroy the scene even if this fails. The message does not name the file. */
bool assimp_load(const assimp_def *def, assimp_scene *scene, problem *p);
void assimp_destroy(assimp_scene *scene);

/* The child's side: a subprocess job whose context is the assimp_def. */
bool assimp_send(const void *context, FILE *answer, problem *p);

#endif
