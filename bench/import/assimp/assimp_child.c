/* The only code that calls assimp. It runs in a child process, and gives assimp bytes, never a path. */
#include <string.h>

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "import/assimp/assimp_scene.h"
#include "import/core/level_names.h"

typedef struct sender {
    const struct aiScene *scene;
    FILE *answer;
    LIST(assimp_placement) placements;
} sender;

static const char *base_name(const char *path) {
    const char *name = path_name(path), *backslash = strrchr(name, '\\');
    return backslash ? backslash + 1 : name;
}

static void send_blob(const sender *s, const struct aiTexture *texture) {
    uint32_t size = texture->mHeight ? 0 : texture->mWidth; /* FBX embeds image files, never bare texels. */
    fwrite(&size, sizeof size, 1, s->answer);
    fwrite(texture->pcData, 1, size, s->answer);
}

static assimp_image find_image(const sender *s, const struct aiMaterial *material, enum aiTextureType type,
                               enum aiTextureMapMode modes[3]) {
    assimp_image image = {.blob = ASSET_NONE};
    struct aiString path = {0};
    if (aiGetMaterialTexture(material, type, 0, &path, NULL, NULL, NULL, NULL, modes, NULL) != aiReturn_SUCCESS)
        return image;
    snprintf(image.name, sizeof image.name, "%s", path.data);
    for (uint32_t i = 0; i < s->scene->mNumTextures; i++) {
        const char *name = s->scene->mTextures[i]->mFilename.data;
        bool exact = path.data[0] == '*' ? strtoul(path.data + 1, NULL, 10) == i : strcmp(name, path.data) == 0;
        if (exact || (image.blob == ASSET_NONE && name[0] && strcmp(base_name(name), base_name(path.data)) == 0))
            image.blob = i;
    }
    return image;
}

static void send_material(const sender *s, const struct aiMaterial *material) {
    assimp_material sent = {0};
    struct aiString name = {0};
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    snprintf(sent.name, sizeof sent.name, "%s", name.data);
    /* assimp makes up a grey material for files that have none. */
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0 && strcmp(name.data, "%%%DEFAULT") != 0)
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(sent.color, (const float[]){color.r, color.g, color.b, 1}, sizeof sent.color);
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    sent.mask = find_image(s, material, aiTextureType_OPACITY, modes);
    sent.image = find_image(s, material, aiTextureType_DIFFUSE, modes);
    if (!sent.image.name[0])
        sent.image = find_image(s, material, aiTextureType_BASE_COLOR, modes);
    for (int i = 0; i < 2; i++)
        sent.wrap[i] = modes[i] == aiTextureMapMode_Wrap     ? ASSET_REPEAT
                       : modes[i] == aiTextureMapMode_Mirror ? ASSET_MIRROR
                                                             : ASSET_CLAMP;
    int two_sided = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    sent.two_sided = two_sided != 0;
    fwrite(&sent, sizeof sent, 1, s->answer);
}

static void send_vertices(const sender *s, const struct aiMesh *mesh) {
    const struct aiMaterial *material = s->scene->mMaterials[mesh->mMaterialIndex];
    int set = 0;
    aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC_DIFFUSE(0), &set, NULL);
    const struct aiVector3D *uvs =
        mesh->mTextureCoords[set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set] ? set : 0];
    float tiling[5] = {0, 0, 1, 1, 0}; /* An aiUVTransform: offset, scale and rotation. */
    aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0), tiling, &(unsigned){COUNT_OF(tiling)});
    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i], n = mesh->mNormals ? mesh->mNormals[i] : (struct aiVector3D){0};
        struct aiColor4D c = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        raw_vertex vertex = {.position = {at.x, at.y, at.z}, .normal = {n.x, n.y, n.z}, .color = {c.r, c.g, c.b, c.a}};
        if (uvs) {
            vertex.uv[0] = uvs[i].x * tiling[2] + tiling[0];
            vertex.uv[1] = 1 - (uvs[i].y * tiling[3] + tiling[1]);
        }
        fwrite(&vertex, sizeof vertex, 1, s->answer);
    }
}

static void send_mesh(const sender *s, const struct aiMesh *mesh) {
    assimp_mesh sent = {.vertex_count = mesh->mNumVertices, .material = mesh->mMaterialIndex};
    for (uint32_t i = 0; i < mesh->mNumFaces; i++)
        sent.index_count += mesh->mFaces[i].mNumIndices == 3 ? 3 : 0;
    fwrite(&sent, sizeof sent, 1, s->answer);
    send_vertices(s, mesh);
    for (uint32_t i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            fwrite(mesh->mFaces[i].mIndices, sizeof(uint32_t), 3, s->answer);
}

static bool gather(sender *s, const struct aiNode *node, const affine *parent, const char *name) {
    const struct aiMatrix4x4 *t = &node->mTransformation;
    affine local = {{{t->a1, t->a2, t->a3, t->a4}, {t->b1, t->b2, t->b3, t->b4}, {t->c1, t->c2, t->c3, t->c4}}};
    assimp_placement placement = {.world = affine_product(parent, &local)};
    level_name found;
    if (level_name_find(node->mName.data, strlen(node->mName.data), &found))
        name = node->mName.data;
    for (uint32_t i = 0; i < node->mNumMeshes; i++) {
        placement.mesh = node->mMeshes[i];
        snprintf(placement.name, sizeof placement.name, "%.*s", (int)sizeof placement.name - 1,
                 name ? name : s->scene->mMeshes[placement.mesh]->mName.data);
        if (!LIST_ADD(s->placements, placement))
            return false;
    }
    for (uint32_t i = 0; i < node->mNumChildren; i++)
        if (!gather(s, node->mChildren[i], &placement.world, name))
            return false;
    return true;
}

/* assimp turns 3DS upright at the root. Version 5.2 only reports an FBX file's up axis, and leaves the root alone. */
static affine upright(const struct aiScene *scene) {
    const struct aiMetadata *meta = scene->mMetaData;
    for (uint32_t i = 0; meta && scene->mRootNode->mTransformation.b3 == 0 && i < meta->mNumProperties; i++)
        if (strcmp(meta->mKeys[i].data, "UpAxis") == 0 && meta->mValues[i].mType == AI_INT32 &&
            *(const int32_t *)meta->mValues[i].mData == 2)
            return (affine){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    return AFFINE_IDENTITY;
}

/* For a bad index, assimp drops an FBX mesh or bends a 3DS face, and only its log says so. */
static void watch_log(const char *line, char *bad_index) {
    if (strstr(line, "Vertex index overflow") || (strstr(line, "FBX-DOM") && strstr(line, "index out of range")))
        *bad_index = true;
}

bool assimp_send(const void *context, FILE *answer, problem *p) {
    const assimp_def *def = context;
    char bad_index = false;
    aiAttachLogStream(&(struct aiLogStream){watch_log, &bad_index});
    const struct aiScene *scene =
        aiImportFileFromMemory(def->data->bytes, (unsigned)def->data->size, aiProcess_Triangulate, def->ending);
    aiDetachAllLogStreams();
    if (bad_index)
        return FAIL(p, STATUS_BAD_INPUT, "a mesh has an index out of range");
    if (!scene || !scene->mRootNode)
        return FAIL(p, STATUS_BAD_INPUT, "assimp cannot load it: %s", aiGetErrorString());
    sender s = {.scene = scene, .answer = answer};
    affine root = upright(scene);
    bool ok = gather(&s, scene->mRootNode, &root, NULL) || FAIL(p, STATUS_BAD_INPUT, "it has too many nodes");
    if (ok) {
        assimp_counts counts = {scene->mNumTextures, scene->mNumMaterials, scene->mNumMeshes,
                                (uint32_t)s.placements.count};
        fwrite(&counts, sizeof counts, 1, answer);
        for (uint32_t i = 0; i < counts.blobs; i++)
            send_blob(&s, scene->mTextures[i]);
        for (uint32_t i = 0; i < counts.materials; i++)
            send_material(&s, scene->mMaterials[i]);
        for (uint32_t i = 0; i < counts.meshes; i++)
            send_mesh(&s, scene->mMeshes[i]);
        for (uint32_t i = 0; i < counts.placements; i++)
            fwrite(&s.placements.items[i], sizeof(assimp_placement), 1, answer);
    }
    free(s.placements.items);
    return ok;
}
