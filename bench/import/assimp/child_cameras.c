/* assimp's cameras, and the animation of the nodes that carry them. */
#include <string.h>

#include <assimp/cimport.h>
#include <assimp/version.h>

#include "import/assimp/assimp_child.h"

#define FILM_ASPECT (16.0 / 9) /* For a camera that gives none. */
#define TICK_RATE 25.0         /* For a clip that gives none. */

static const struct aiNode *find_node(const struct aiNode *node, const char *name) {
    const struct aiNode *found = strcmp(node->mName.data, name) == 0 ? node : NULL;
    for (uint32_t i = 0; !found && i < node->mNumChildren; i++)
        found = find_node(node->mChildren[i], name);
    return found;
}

/* How near a channel comes to the place and the turn that the node was saved with. */
static double distance_from_rest(const struct aiNodeAnim *motion, const struct aiNode *node) {
    struct aiVector3D scale, at;
    struct aiQuaternion turn;
    aiDecomposeMatrix(&node->mTransformation, &scale, &turn, &at);
    double moved = 1, turned = 1;
    for (uint32_t i = 0; i < motion->mNumPositionKeys; i++) {
        const struct aiVector3D key = motion->mPositionKeys[i].mValue;
        vec own = {key.x, key.y, key.z}, rest = {at.x, at.y, at.z};
        moved = lesser(moved, vec_length(vec_sub(own, rest)) / (vec_length(own) + vec_length(rest) + 1e-30));
    }
    for (uint32_t i = 0; i < motion->mNumRotationKeys; i++) {
        const struct aiQuaternion key = motion->mRotationKeys[i].mValue;
        turned = lesser(turned, 1 - fabsf(key.x * turn.x + key.y * turn.y + key.z * turn.z + key.w * turn.w));
    }
    return moved + turned;
}

/* Blender writes every action for every animated object, and the node's own is the one that passes through its saved
 * pose. `rate` receives its ticks a second. */
static const struct aiNodeAnim *find_motion(const struct aiScene *scene, const struct aiNode *node, double *rate) {
    const struct aiNodeAnim *best = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; i < scene->mNumAnimations; i++) {
        const struct aiAnimation *clip = scene->mAnimations[i];
        for (uint32_t k = 0; k < clip->mNumChannels; k++) {
            const struct aiNodeAnim *own = clip->mChannels[k];
            if (strcmp(own->mNodeName.data, node->mName.data) != 0 || distance_from_rest(own, node) > least - 1e-4)
                continue;
            least = distance_from_rest(best = own, node);
            *rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : TICK_RATE;
        }
    }
    return best;
}

static bool copy_motion(const struct aiNodeAnim *motion, double rate, moving_node *mover) {
    const uint32_t counts[TRS_PARTS] = {motion->mNumPositionKeys, motion->mNumRotationKeys, motion->mNumScalingKeys};
    mover->rest[ROTATION][3] = mover->rest[SCALE][0] = mover->rest[SCALE][1] = mover->rest[SCALE][2] = 1;
    for (int part = 0; part < TRS_PARTS; part++) {
        animation_channel *channel = &mover->channels[part];
        if (!animation_channel_create(counts[part], INTERPOLATE_LINEAR, channel))
            return false;
        for (uint32_t i = 0; i < counts[part]; i++) {
            if (part == ROTATION) {
                const struct aiQuatKey *key = &motion->mRotationKeys[i];
                channel->times[i] = key->mTime / rate;
                memcpy(channel->values[i], (const double[]){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w},
                       sizeof *channel->values);
            } else {
                const struct aiVectorKey *key = part == SCALE ? &motion->mScalingKeys[i] : &motion->mPositionKeys[i];
                channel->times[i] = key->mTime / rate;
                memcpy(channel->values[i], (const double[]){key->mValue.x, key->mValue.y, key->mValue.z, 0},
                       sizeof *channel->values);
            }
        }
    }
    return true;
}

/* From a camera that looks along -z to its node's space. */
static affine lens_transform(const struct aiCamera *camera) {
    vec back = vec_normalize((vec){-camera->mLookAt.x, -camera->mLookAt.y, -camera->mLookAt.z}, (vec){0, 0, 1});
    vec right = vec_normalize(vec_cross((vec){camera->mUp.x, camera->mUp.y, camera->mUp.z}, back), (vec){1, 0, 0});
    vec up = vec_cross(back, right);
    return (affine){{{right.x, up.x, back.x, camera->mPosition.x},
                     {right.y, up.y, back.y, camera->mPosition.y},
                     {right.z, up.z, back.z, camera->mPosition.z}}};
}

/* Gives its transform at rest, and with a track samples any motion. */
static bool follow(const struct aiScene *scene, const struct aiCamera *camera, const affine *root, affine *rest,
                   camera_track *track, problem *p) {
    camera_rig rig = {.below = lens_transform(camera)};
    *rest = rig.below;
    bool ok = true;
    for (const struct aiNode *node = find_node(scene->mRootNode, camera->mName.data); ok && node;
         node = node->mParent) {
        const affine local = assimp_local_transform(node);
        *rest = affine_product(&local, rest);
        double rate = 0;
        const struct aiNodeAnim *motion = track ? find_motion(scene, node, &rate) : NULL;
        moving_node *mover = motion ? camera_rig_add_moving(&rig, p) : NULL;
        if (motion)
            ok = mover && (copy_motion(motion, rate, mover) || FAIL_MEMORY(p));
        else
            camera_rig_add_still(&rig, &local);
    }
    *rest = affine_product(root, rest);
    camera_rig_add_still(&rig, root);
    ok = ok && (!track || camera_rig_sample(&rig, track, p));
    camera_rig_destroy(&rig);
    return ok;
}

bool assimp_find_cameras(const struct aiScene *scene, const affine *root, const level_request *request,
                         camera_list *cameras, camera_track *track, problem *p) {
    for (uint32_t i = 0; i < scene->mNumCameras; i++) {
        const struct aiCamera *camera = scene->mCameras[i];
        /* assimp promises the angle from the middle of the picture to its side, but before 5.3 gives FBX's whole one.
         */
        double half = camera->mHorizontalFOV / (aiGetVersionMajor() == 5 && aiGetVersionMinor() < 3 ? 2 : 1);
        file_camera made = {.fov_y = 2 * atan(tan(half) / (camera->mAspect > 0 ? camera->mAspect : FILM_ASPECT)),
                            .near_distance = camera->mClipPlaneNear};
        snprintf(made.name, sizeof made.name, "%.*s", (int)sizeof made.name - 1, camera->mName.data);
        bool wanted = !track->keys.count && camera_is_named(&made, request->camera);
        track->camera = wanted ? i : track->camera;
        affine rest;
        if (!follow(scene, camera, root, &rest, wanted ? track : NULL, p))
            return false;
        made.rest = track_key_at(&rest);
        if (!LIST_ADD(*cameras, made))
            return FAIL_MEMORY(p);
    }
    return true;
}
