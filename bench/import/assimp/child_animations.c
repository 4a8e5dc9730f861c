/* assimp's clips and skins. */
#include "import/assimp/assimp_child.h"

#define TICK_RATE 25.0 /* For a clip that gives none. */

typedef struct assimp_ranked_clip {
    const struct aiAnimation *clip;
    uint32_t index, channel_count;
    double rank;
} ranked_clip;

static uint32_t count_keys(const struct aiNodeAnim *motion, animation_path path) {
    return path == TRANSLATION ? motion->mNumPositionKeys
           : path == ROTATION  ? motion->mNumRotationKeys
                               : motion->mNumScalingKeys;
}

/* How near a channel comes to the place and the turn that the node was saved with. */
static double distance_from_rest(const struct aiNodeAnim *motion, const affine *local) {
    double at[3], turn[4], scale[3], moved = 1, turned = 1;
    affine_to_parts(local, at, turn, scale);
    const vec rest = {at[0], at[1], at[2]};
    const double length = sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3]);
    for (uint32_t i = 0; i < motion->mNumPositionKeys; i++) {
        const struct aiVector3D key = motion->mPositionKeys[i].mValue;
        const vec own = {key.x, key.y, key.z};
        moved = lesser(vec_length(vec_sub(own, rest)) / (vec_length(own) + vec_length(rest) + 1e-30), moved);
    }
    for (uint32_t i = 0; i < motion->mNumRotationKeys; i++) {
        const struct aiQuaternion key = motion->mRotationKeys[i].mValue;
        turned =
            lesser(1 - fabs(key.x * turn[0] + key.y * turn[1] + key.z * turn[2] + key.w * turn[3]) / length, turned);
    }
    return moved + turned;
}

static int compare_clips(const void *a, const void *b) {
    const ranked_clip *x = a, *y = b;
    return x->rank != y->rank ? (x->rank > y->rank) - (x->rank < y->rank)
                              : (x->index > y->index) - (x->index < y->index);
}

/* Blender writes every action for every animated object. In a level, an object's own must come first, and that is the
 * one that passes through its saved pose. */
bool assimp_list_clips(const struct aiScene *scene, const assimp_frames *frames, const raw_mesh *wanted,
                       assimp_clip_list *clips, problem *p) {
    for (uint32_t i = 0; raw_mesh_needs_clips(wanted, scene->mNumAnimations) && i < scene->mNumAnimations; i++) {
        ranked_clip own = {.clip = scene->mAnimations[i], .index = i};
        for (uint32_t k = 0; k < own.clip->mNumChannels; k++) {
            const struct aiNodeAnim *motion = own.clip->mChannels[k];
            const uint32_t place = assimp_place_of(frames, &motion->mNodeName);
            for (animation_path path = 0; place && path < TRS_PARTS; path++)
                own.channel_count += count_keys(motion, path) > 0;
            own.rank += place && wanted->as_level
                            ? distance_from_rest(motion, &frames->list.items[place - 1].local) / own.clip->mNumChannels
                            : 0;
        }
        own.rank = round(1e4 * own.rank);
        if (own.channel_count && !LIST_ADD(*clips, own))
            return FAIL_MEMORY(p);
    }
    if (clips->count)
        qsort(clips->items, clips->count, sizeof *clips->items, compare_clips);
    return true;
}

static void send_channel(const struct aiNodeAnim *motion, animation_channel *channel, double rate, FILE *answer) {
    const struct aiVectorKey *vectors = channel->path == SCALE ? motion->mScalingKeys : motion->mPositionKeys;
    const bool turns = channel->path == ROTATION;
    channel->keys = (keyframes){.count = count_keys(motion, channel->path), .width = turns ? 4 : 3};
    fwrite(channel, sizeof *channel, 1, answer);
    for (uint32_t i = 0; i < channel->keys.count; i++)
        fwrite(&(float){(float)clamp((turns ? motion->mRotationKeys[i].mTime : vectors[i].mTime) / rate, -1e30, 1e30)},
               sizeof(float), 1, answer);
    for (uint32_t i = 0; turns && i < channel->keys.count; i++) {
        const struct aiQuaternion q = motion->mRotationKeys[i].mValue;
        fwrite((const float[]){q.x, q.y, q.z, q.w}, sizeof(float), 4, answer);
    }
    for (uint32_t i = 0; !turns && i < channel->keys.count; i++)
        fwrite((const float[]){vectors[i].mValue.x, vectors[i].mValue.y, vectors[i].mValue.z}, sizeof(float), 3,
               answer);
}

void assimp_send_clips(const assimp_clip_list *clips, const assimp_frames *frames, FILE *answer) {
    for (size_t i = 0; i < clips->count; i++) {
        const struct aiAnimation *clip = clips->items[i].clip;
        assimp_clip sent = {.channel_count = clips->items[i].channel_count};
        snprintf(sent.name, sizeof sent.name, "%.*s", (int)sizeof sent.name - 1, clip->mName.data);
        fwrite(&sent, sizeof sent, 1, answer);
        for (uint32_t k = 0; k < TRS_PARTS * clip->mNumChannels; k++) {
            const struct aiNodeAnim *motion = clip->mChannels[k / TRS_PARTS];
            animation_channel channel = {.source = assimp_place_of(frames, &motion->mNodeName), .path = k % TRS_PARTS};
            if (channel.source && count_keys(motion, channel.path))
                send_channel(motion, &channel, clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : TICK_RATE, answer);
        }
    }
}

static bool gather_weights(const struct aiMesh *mesh, lod_binding *bindings, problem *p) {
    for (uint32_t joint = 0; joint < mesh->mNumBones; joint++) {
        const struct aiBone *bone = mesh->mBones[joint];
        for (uint32_t i = 0; i < bone->mNumWeights; i++) {
            const struct aiVertexWeight own = bone->mWeights[i];
            if (own.mVertexId >= mesh->mNumVertices || !isfinite(own.mWeight))
                return FAIL(p, STATUS_BAD_INPUT,
                            "the joint \"%.100s\" has a vertex out of range, or a weight that is not a number",
                            bone->mName.data);
            if (own.mWeight > 0 && !binding_add_influence(&bindings[own.mVertexId], joint, own.mWeight))
                return FAIL(p, STATUS_BAD_INPUT, "a vertex of the mesh \"%.100s\" has more than %u joint influences",
                            mesh->mName.data, LOD_MAX_INFLUENCES);
        }
    }
    return true;
}

bool assimp_send_skin(const struct aiMesh *mesh, const assimp_frames *frames, FILE *answer, problem *p) {
    if (mesh->mNumBones > RIG_MAX_JOINTS)
        return FAIL(p, STATUS_BAD_INPUT, "the mesh \"%.100s\" has more than %s joints", mesh->mName.data,
                    text_count(RIG_MAX_JOINTS).text);
    lod_binding *bindings = calloc(mesh->mNumVertices + (size_t)1, sizeof *bindings);
    bool ok = (bindings || FAIL_MEMORY(p)) && gather_weights(mesh, bindings, p);
    if (ok)
        fwrite(bindings, sizeof *bindings, mesh->mNumVertices, answer);
    free(bindings);
    for (uint32_t i = 0; ok && i < mesh->mNumBones; i++)
        fwrite(&(rig_joint){assimp_place_of(frames, &mesh->mBones[i]->mName),
                            assimp_transform(&mesh->mBones[i]->mOffsetMatrix)},
               sizeof(rig_joint), 1, answer);
    return ok;
}
