/* The parts of the child process, which is the only code that calls assimp. */
#ifndef IMPORT_ASSIMP_ASSIMP_CHILD_H
#define IMPORT_ASSIMP_ASSIMP_CHILD_H

#include <assimp/scene.h>

#include "import/assimp/assimp_scene.h"

/* `uv_sets` receives which of its meshes' sets the material's 0 and 1 stand for. */
void assimp_describe_material(const struct aiScene *scene, const struct aiMaterial *material, assimp_material *sent,
                              uint32_t uv_sets[2]);

/* `root` is the transform above the root node. */
bool assimp_find_cameras(const struct aiScene *scene, const affine *root, const level_request *request,
                         camera_list *cameras, camera_track *track, problem *p);

static inline affine assimp_local_transform(const struct aiNode *node) {
    const struct aiMatrix4x4 *t = &node->mTransformation;
    return (affine){{{t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}}};
}

/* The scene's metadata of this name and type, or NULL. */
const void *assimp_metadata(const struct aiScene *scene, const char *key, aiMetadataType type);

#endif
