/* A scene that assimp has read in a child process and sent back as plain data. */
#ifndef IMPORT_ASSIMP_ASSIMP_SCENE_H
#define IMPORT_ASSIMP_ASSIMP_SCENE_H

#include "import/core/raw_mesh.h"

#define ASSIMP_NAME_SIZE 1024

typedef struct assimp_def {
    const file_data *data;
    const char *ending;     /* Such as "fbx". */
    double weight;          /* Bytes of data when unpacked, roughly, which set the limits on time and memory. */
    const raw_mesh *wanted; /* Says whether cameras and clips are. */
    bool keeps_skins;       /* Even where no clip moves them. */
} assimp_def;

/* The child sends the counts and then each kind of record in their order. A blob is its size and its bytes, and a mesh
 * is an assimp_mesh, its vertices, its indices, and if it has joints its bindings and those joints. */
typedef struct assimp_counts {
    uint32_t blobs, materials, meshes, nodes, placements, cameras;
    uint32_t clips, frames; /* These are sent first. */
} assimp_counts;

typedef struct assimp_image {
    char name[ASSIMP_NAME_SIZE]; /* Empty for none. */
    uint32_t blob;               /* ASSET_NONE for a file. */
    uint32_t wrap[2];
    uint32_t uv_set;           /* Of the two that its meshes' vertices have. */
    float scale[2], offset[2]; /* Of UVs whose v is 0 at the bottom. */
} assimp_image;

typedef struct assimp_material {
    char name[ASSIMP_NAME_SIZE];
    assimp_image images[RAW_IMAGES];
    float color[4], emissive[3]; /* sRGB. */
    float metallic, roughness;
    uint32_t two_sided;
} assimp_material;

typedef struct assimp_mesh {
    uint32_t vertex_count, index_count, material, joint_count;
} assimp_mesh;

/* Any of assimp's nodes, those that it adds for pivots too. Frame n is node n + 1 of the animation set, and has that
 * number as its source. */
typedef struct assimp_frame {
    affine local;
    char name[256];
    uint32_t parent; /* In that set. */
} assimp_frame;

/* Its channels follow, each with its numbers. */
typedef struct assimp_clip {
    char name[128];
    uint32_t channel_count;
} assimp_clip;

typedef struct assimp_node {
    affine world;
    char name[256], mesh_name[256];
    uint32_t parent; /* An earlier node, or ASSET_NONE. */
    uint32_t has_mesh;
    uint32_t place; /* In the animation set. */
} assimp_node;

typedef struct assimp_placement {
    uint32_t node, mesh;
} assimp_placement;

/* Every index in it is in range, and every name is ended. */
typedef struct assimp_scene {
    file_data answer; /* Holds the blobs. */
    LIST(file_data) blobs;
    LIST(assimp_material) materials;
    LIST(raw_primitive) meshes;
    LIST(assimp_node) nodes;
    LIST(assimp_placement) placements;
    camera_list cameras;
    LIST(raw_skin) skins; /* For each mesh. */
    LIST(rig_joint) joints;
    animation_set *set;
} assimp_scene;

/* Destroy the scene even if this fails. The message does not name the file. */
bool assimp_load(const assimp_def *def, assimp_scene *scene, problem *p);
void assimp_destroy(assimp_scene *scene);

/* The child's side: a subprocess job whose context is the assimp_def. */
bool assimp_send(const void *context, FILE *answer, problem *p);

#endif
