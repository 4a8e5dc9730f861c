/* The child process that runs assimp. It gives assimp bytes, never a path. */
#include "import/assimp/assimp_child.h"

#include <string.h>

#include <assimp/cimport.h>
#include <assimp/postprocess.h>

typedef struct sender {
    const struct aiScene *scene;
    FILE *answer;
    uint32_t (*uv_sets)[2]; /* For each material. */
    LIST(assimp_node) nodes;
    LIST(assimp_placement) placements;
    camera_list cameras;
    assimp_frames frames;
    assimp_clip_list clips;
    bool sends_skins;
} sender;

static void send_blob(const sender *s, const struct aiTexture *texture) {
    uint32_t size = texture->mHeight ? 0 : texture->mWidth; /* FBX embeds image files, never bare texels. */
    fwrite(&size, sizeof size, 1, s->answer);
    fwrite(texture->pcData, 1, size, s->answer);
}

static void send_vertices(const sender *s, const struct aiMesh *mesh) {
    const struct aiVector3D *uvs[2];
    for (int k = 0; k < 2; k++) {
        uint32_t set = s->uv_sets[mesh->mMaterialIndex][k];
        uvs[k] = mesh->mTextureCoords[set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set] ? set : 0];
    }
    for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i], n = mesh->mNormals ? mesh->mNormals[i] : (struct aiVector3D){0};
        struct aiColor4D c = mesh->mColors[0] ? mesh->mColors[0][i] : (struct aiColor4D){1, 1, 1, 1};
        raw_vertex vertex = {.position = {at.x, at.y, at.z}, .normal = {n.x, n.y, n.z}, .color = {c.r, c.g, c.b, c.a}};
        for (int k = 0; k < 2 && uvs[k]; k++)
            memcpy(k ? vertex.uv1 : vertex.uv, (const float[]){uvs[k][i].x, 1 - uvs[k][i].y}, sizeof vertex.uv);
        if (mesh->mTangents && mesh->mBitangents) {
            struct aiVector3D t = mesh->mTangents[i], b = mesh->mBitangents[i];
            raw_vertex_set_tangent(
                &vertex, (const double[]){t.x, t.y, t.z},
                vec_dot(vec_cross((vec){n.x, n.y, n.z}, (vec){t.x, t.y, t.z}), (vec){b.x, b.y, b.z}));
        }
        fwrite(&vertex, sizeof vertex, 1, s->answer);
    }
}

static bool send_mesh(const sender *s, const struct aiMesh *mesh, problem *p) {
    assimp_mesh sent = {.vertex_count = mesh->mNumVertices,
                        .material = mesh->mMaterialIndex,
                        .joint_count = s->sends_skins ? mesh->mNumBones : 0};
    for (uint32_t i = 0; i < mesh->mNumFaces; i++)
        sent.index_count += mesh->mFaces[i].mNumIndices == 3 ? 3 : 0;
    fwrite(&sent, sizeof sent, 1, s->answer);
    send_vertices(s, mesh);
    for (uint32_t i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3)
            fwrite(mesh->mFaces[i].mIndices, sizeof(uint32_t), 3, s->answer);
    return !sent.joint_count || assimp_send_skin(mesh, &s->frames, s->answer, p);
}

/* Returns its place; or 0 without memory. Of nodes with one name, clips and joints mean the first. */
static uint32_t add_frame(assimp_frames *frames, const char *name, affine local, uint32_t parent) {
    assimp_frame frame = {.local = local, .parent = parent};
    snprintf(frame.name, sizeof frame.name, "%.*s", (int)sizeof frame.name - 1, name);
    return LIST_ADD(frames->list, frame) &&
                   (json_object_get(frames->places, name) ||
                    json_object_set_new_nocheck(frames->places, name, json_integer((json_int_t)frames->list.count)) ==
                        0)
               ? (uint32_t)frames->list.count
               : 0;
}

/* The nodes that assimp adds for an FBX node's pivots are no part of the tree. */
static bool gather(sender *s, const struct aiNode *node, const affine *above, uint32_t parent, uint32_t parent_place) {
    const affine local = assimp_transform(&node->mTransformation), world = affine_product(above, &local);
    const uint32_t place = add_frame(&s->frames, node->mName.data, local, parent_place);
    if (!place)
        return false;
    if (node->mNumMeshes || (node->mParent && !strstr(node->mName.data, "$AssimpFbx$"))) {
        assimp_node sent = {.world = world, .parent = parent, .has_mesh = node->mNumMeshes > 0, .place = place};
        snprintf(sent.name, sizeof sent.name, "%.*s", (int)sizeof sent.name - 1, node->mName.data);
        if (sent.has_mesh)
            snprintf(sent.mesh_name, sizeof sent.mesh_name, "%.*s", (int)sizeof sent.mesh_name - 1,
                     s->scene->mMeshes[node->mMeshes[0]]->mName.data);
        parent = (uint32_t)s->nodes.count;
        if (!LIST_ADD(s->nodes, sent))
            return false;
    }
    for (uint32_t i = 0; i < node->mNumMeshes; i++)
        if (!LIST_ADD(s->placements, ((assimp_placement){parent, node->mMeshes[i]})))
            return false;
    for (uint32_t i = 0; i < node->mNumChildren; i++)
        if (!gather(s, node->mChildren[i], &world, parent, place))
            return false;
    return true;
}

const void *assimp_metadata(const struct aiScene *scene, const char *key, aiMetadataType type) {
    const struct aiMetadata *meta = scene->mMetaData;
    for (uint32_t i = 0; meta && i < meta->mNumProperties; i++)
        if (strcmp(meta->mKeys[i].data, key) == 0 && meta->mValues[i].mType == type)
            return meta->mValues[i].mData;
    return NULL;
}

/* assimp turns 3DS upright at the root. Version 5.2 only reports an FBX file's up axis, and leaves the root alone. */
static affine upright(const struct aiScene *scene) {
    const int32_t *axis = assimp_metadata(scene, "UpAxis", AI_INT32);
    return scene->mRootNode->mTransformation.b3 == 0 && axis && *axis == 2
               ? (affine){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}}
               : AFFINE_IDENTITY;
}

/* glTF is in metres, and an FBX file says how many centimetres its unit has. */
static affine to_metres(const struct aiScene *scene) {
    const float *narrow = assimp_metadata(scene, "UnitScaleFactor", AI_FLOAT);
    const double *wide = assimp_metadata(scene, "UnitScaleFactor", AI_DOUBLE), centimetres = wide     ? *wide
                                                                                             : narrow ? *narrow
                                                                                                      : 0;
    return affine_scaling(isnormal(centimetres) && centimetres > 0 ? centimetres / 100 : 1);
}

static void send_items(const sender *s, const void *items, size_t size, size_t count) {
    if (count)
        fwrite(items, size, count, s->answer);
}

static bool send_all(const sender *s, problem *p) {
    const struct aiScene *scene = s->scene;
    assimp_counts counts = {scene->mNumTextures,      scene->mNumMaterials,          scene->mNumMeshes,
                            (uint32_t)s->nodes.count, (uint32_t)s->placements.count, (uint32_t)s->cameras.count,
                            (uint32_t)s->clips.count, (uint32_t)s->frames.list.count};
    send_items(s, &counts, sizeof counts, 1);
    assimp_send_clips(&s->clips, &s->frames, s->answer);
    send_items(s, s->frames.list.items, sizeof(assimp_frame), counts.frames);
    for (uint32_t i = 0; i < counts.blobs; i++)
        send_blob(s, scene->mTextures[i]);
    for (uint32_t i = 0; i < counts.materials; i++) {
        assimp_material sent;
        assimp_describe_material(scene, scene->mMaterials[i], &sent, s->uv_sets[i]);
        send_items(s, &sent, sizeof sent, 1);
    }
    for (uint32_t i = 0; i < counts.meshes; i++)
        if (!send_mesh(s, scene->mMeshes[i], p))
            return false;
    send_items(s, s->nodes.items, sizeof(assimp_node), counts.nodes);
    send_items(s, s->placements.items, sizeof(assimp_placement), counts.placements);
    send_items(s, s->cameras.items, sizeof(file_camera), counts.cameras);
    return true;
}

/* For a bad index, assimp drops an FBX mesh or bends a 3DS face, and only its log says so. */
static void watch_log(const char *line, char *bad_index) {
    if (strstr(line, "Vertex index overflow") || (strstr(line, "FBX-DOM") && strstr(line, "index out of range")))
        *bad_index = true;
}

/* Names something of the scene's that is not sent, and so could not be written out again; or NULL. */
static const char *find_unsent(const struct aiScene *scene) {
    for (struct aiMesh **mesh = scene->mMeshes; mesh && mesh < scene->mMeshes + scene->mNumMeshes; mesh++) {
        const char *part = (*mesh)->mNumBones           ? "skins"
                           : (*mesh)->mNumAnimMeshes    ? "blend shapes"
                           : (*mesh)->mTextureCoords[2] ? "third UV set"
                           : (*mesh)->mColors[1]        ? "second set of vertex colours"
                                                        : NULL;
        if (part)
            return part;
    }
    for (uint32_t i = 0; i < scene->mNumAnimations; i++)
        if (scene->mAnimations[i]->mNumChannels && scene->mAnimations[i]->mDuration > 0)
            return "animations";
    return scene->mNumCameras ? "cameras" : scene->mNumLights ? "lights" : NULL;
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
    if (def->wanted->for_export && find_unsent(scene))
        return FAIL(p, STATUS_BAD_INPUT, "its %s can be kept only from glTF; export it as .glb", find_unsent(scene));
    sender s = {
        .scene = scene, .answer = answer, .uv_sets = calloc(scene->mNumMaterials + (size_t)1, sizeof *s.uv_sets)};
    s.frames.places = json_object();
    affine root = upright(scene);
    affine_then(&root, def->wanted->for_export ? to_metres(scene) : AFFINE_IDENTITY);
    bool ok = ((s.uv_sets && add_frame(&s.frames, "", root, 0) && gather(&s, scene->mRootNode, &root, ASSET_NONE, 1) &&
                (!def->wanted->as_level || assimp_find_cameras(scene, &s.frames, &s.cameras))) ||
               FAIL(p, STATUS_BAD_INPUT, "it has too many nodes")) &&
              assimp_list_clips(scene, &s.frames, def->wanted, &s.clips, p);
    s.sends_skins = def->keeps_skins || def->wanted->leader || (s.clips.count && !def->wanted->still);
    ok = ok && send_all(&s, p);
    free(s.uv_sets);
    free(s.nodes.items);
    free(s.placements.items);
    free(s.cameras.items);
    free(s.frames.list.items);
    json_decref(s.frames.places);
    free(s.clips.items);
    return ok;
}
