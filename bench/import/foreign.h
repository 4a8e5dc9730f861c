/* A scene that assimp has read in a child process and sent back as plain data. */
#ifndef IMPORT_FOREIGN_H
#define IMPORT_FOREIGN_H

#include "import/draft.h"

#define FOREIGN_NAME_SIZE 1024

typedef struct foreign_def {
    const file_data *data;
    const char *ending; /* Such as "fbx". */
    double weight;      /* Bytes of data when unpacked, roughly, which set the limits on time and memory. */
} foreign_def;

/* The child sends the counts and then each kind of record in their order. A blob is its size and its bytes, and a mesh
 * is a foreign_mesh, its vertices and its indices. */
typedef struct foreign_counts {
    uint32_t blobs, materials, meshes, placements;
} foreign_counts;

typedef struct foreign_image {
    char name[FOREIGN_NAME_SIZE]; /* Empty for none. */
    uint32_t blob;                /* ASSET_NONE for a file. */
} foreign_image;

typedef struct foreign_material {
    char name[FOREIGN_NAME_SIZE];
    foreign_image image, mask;
    float color[4];
    uint32_t wrap[2], two_sided;
} foreign_material;

typedef struct foreign_mesh {
    uint32_t vertex_count, index_count, material;
} foreign_mesh;

typedef struct foreign_placement {
    affine world;
    char name[252]; /* The nearest with a level in it. */
    uint32_t mesh;
} foreign_placement;

/* Every index in it is in range, and every name is ended. */
typedef struct foreign_scene {
    file_data answer; /* Holds the blobs. */
    LIST(file_data) blobs;
    LIST(foreign_material) materials;
    LIST(draft_piece) meshes;
    LIST(foreign_placement) placements;
} foreign_scene;

/* Destroy the scene even if this fails. The message does not name the file. */
bool foreign_load(const foreign_def *def, foreign_scene *scene, problem *p);
void foreign_destroy(foreign_scene *scene);

/* The child's side: an isolated job whose context is the foreign_def. */
bool foreign_send(const void *context, FILE *answer, problem *p);

#endif
