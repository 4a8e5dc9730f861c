/* assimp's cameras. */
#include <assimp/version.h>

#include "import/assimp/assimp_child.h"

#define FILM_ASPECT (16.0 / 9) /* For a camera that gives none. */

/* From a camera that looks along -z to its node's space. */
static affine lens_transform(const struct aiCamera *camera) {
    vec back = vec_normalize((vec){-camera->mLookAt.x, -camera->mLookAt.y, -camera->mLookAt.z}, (vec){0, 0, 1});
    vec right = vec_normalize(vec_cross((vec){camera->mUp.x, camera->mUp.y, camera->mUp.z}, back), (vec){1, 0, 0});
    vec up = vec_cross(back, right);
    return (affine){{{right.x, up.x, back.x, camera->mPosition.x},
                     {right.y, up.y, back.y, camera->mPosition.y},
                     {right.z, up.z, back.z, camera->mPosition.z}}};
}

bool assimp_find_cameras(const struct aiScene *scene, const assimp_frames *frames, camera_list *cameras) {
    for (uint32_t i = 0; i < scene->mNumCameras; i++) {
        const struct aiCamera *camera = scene->mCameras[i];
        /* assimp promises the angle from the middle of the picture to its side, but before 5.3 gives FBX's whole one.
         */
        double half = camera->mHorizontalFOV / (aiGetVersionMajor() == 5 && aiGetVersionMinor() < 3 ? 2 : 1);
        file_camera made = {.fov_y = 2 * atan(tan(half) / (camera->mAspect > 0 ? camera->mAspect : FILM_ASPECT)),
                            .near_distance = camera->mClipPlaneNear};
        snprintf(made.name, sizeof made.name, "%.*s", (int)sizeof made.name - 1, camera->mName.data);
        made.node = assimp_place_of(frames, &camera->mName);
        affine rest = made.lens = lens_transform(camera);
        for (uint32_t node = made.node; node; node = frames->list.items[node - 1].parent)
            affine_then(&rest, frames->list.items[node - 1].local);
        made.rest = track_key_at(&rest);
        if (!LIST_ADD(*cameras, made))
            return false;
    }
    return true;
}
