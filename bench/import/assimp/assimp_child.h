/* The parts of the child process, which is the only code that calls assimp. */
#ifndef IMPORT_ASSIMP_ASSIMP_CHILD_H
#define IMPORT_ASSIMP_ASSIMP_CHILD_H

#include <assimp/scene.h>

#include "import/assimp/assimp_scene.h"

/* `uv_sets` receives which of its meshes' sets the material's 0 and 1 stand for. */
void assimp_describe_material(const struct aiScene *scene, const struct aiMaterial *material, assimp_material *sent,
                              uint32_t uv_sets[2]);

/* The scene's nodes, parents first, as an animation set numbers them. */
typedef struct assimp_frames {
    LIST(assimp_frame) list;
    json_t *places; /* By name. */
} assimp_frames;

/* 0 if there is no such node. */
static inline uint32_t assimp_place_of(const assimp_frames *frames, const struct aiString *name) {
    return (uint32_t)json_integer_value(json_object_get(frames->places, name->data));
}

/* False without memory. */
bool assimp_find_cameras(const struct aiScene *scene, const assimp_frames *frames, camera_list *cameras);

/* The clips that move a node, in the order in which they are to play. Destroy the list even if this fails. */
typedef LIST(struct assimp_ranked_clip) assimp_clip_list;
bool assimp_list_clips(const struct aiScene *scene, const assimp_frames *frames, const raw_mesh *wanted,
                       assimp_clip_list *clips, problem *p);
void assimp_send_clips(const assimp_clip_list *clips, const assimp_frames *frames, FILE *answer);

/* A mesh's bindings and joints. */
bool assimp_send_skin(const struct aiMesh *mesh, const assimp_frames *frames, FILE *answer, problem *p);

static inline affine assimp_transform(const struct aiMatrix4x4 *t) {
    return (affine){{{t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}}};
}

/* The scene's metadata of this name and type, or NULL. */
const void *assimp_metadata(const struct aiScene *scene, const char *key, aiMetadataType type);

#endif
