#include "scene/scene_level.h"

#include <string.h>

#include "base/numbers.h"
#include "import/object_groups.h"
#include "scene/parts/fields.h"

#define LEVEL_FRAMES 300u /* Without an animated camera. */
#define LARGEST_LEVEL 1e5 /* The diagonal of one that is not scaled down. */

bool scene_level_read(const reader *root, scene_level *level) {
    json_t *given = json_object_get(root->json, "level");
    if (!json_is_object(given))
        return !given || read_path(root, "level", given, "a level's file", &level->path);
    const reader r = {root->doc, given, root->problem};
    return reader_check_keys(&r, KEYS("file"), KEYS("origin")) &&
           read_path(&r, "file", json_object_get(given, "file"), "a level's file", &level->path) &&
           (!json_object_get(given, "origin") || read_far_point(&r, "origin", "", level->origin));
}

/* Without its ground, unless it has nothing else. */
static box level_bounds(const game_level *content) {
    box all = BOX_EMPTY, standing = BOX_EMPTY;
    for (const game_object *object = content->objects.items; object < content->objects.items + content->objects.count;
         object++) {
        box own = affine_box(&object->world, content->meshes.items[object->mesh].bounds);
        all = box_union(all, own);
        standing = box_is_ground(own) ? standing : box_union(standing, own);
    }
    return standing.min.x <= standing.max.x ? standing : all;
}

/* Unless the scene has placed something beside it, a level is made to fit floats and the scene's limits. */
static void fit_coordinates(const json_t *root, scene_level *level) {
    for (const char *const *key =
             KEYS("level.origin", "camera", "placements", "landmarks", "water", "ground.size", "environment.lights");
         *key; key++)
        if (json_at(root, *key))
            return;
    double excess = box_diagonal(level_bounds(level->content)) / LARGEST_LEVEL;
    if (excess > 1 && isfinite(excess))
        game_level_scale(level->content, pow(10, -ceil(log10(excess))));
    box all = level_bounds(level->content);
    vec middle = vec_middle(all.min, all.max);
    if (vec_length(middle) > greater(FAR_AWAY * box_diagonal(all), 1000))
        memcpy(level->origin, (const double[]){round(middle.x), round(middle.y), round(middle.z)},
               sizeof level->origin);
}

/* They go before the ground's tiles, which are all zeros. */
static bool add_meshes(scene *s, problem *p) {
    const game_level *content = s->level.content;
    size_t count = content->meshes.count, kept = s->first_tile;
    scene_mesh *meshes = calloc(s->mesh_count + count, sizeof *meshes);
    if (!meshes)
        return FAIL_MEMORY(p);
    memcpy(meshes, s->meshes, kept * sizeof *meshes);
    for (size_t i = 0; i < count; i++)
        meshes[kept + i].name = content->meshes.items[i].name;
    free(s->meshes);
    s->meshes = meshes;
    s->first_tile += (uint32_t)count;
    s->mesh_count += (uint32_t)count;
    return true;
}

static bool is_sound(const file_camera *lens, const track_key *key) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += fabs(key->eye[axis]) + fabs(key->forward[axis]) + fabs(key->up[axis]);
    return sum < 1e15 && lens->fov_y * 180 / PI >= 1 && lens->fov_y * 180 / PI <= 170;
}

static bool refuse_camera(const scene *s, const file_camera *lens, problem *p) {
    return FAIL(p, STATUS_BAD_INPUT,
                "%s: the camera \"%s\" needs a finite place, and a field of view of 1 to 170 degrees", s->level.path,
                lens->name[0] ? lens->name : lens->lens_name);
}

static bool follow_track(scene *s, problem *p) {
    const game_level *content = s->level.content;
    const file_camera *lens = &content->cameras.items[content->track.camera];
    const track_key *keys = content->track.keys.items;
    uint32_t count = (uint32_t)content->track.keys.count;
    route_destroy(&s->route);
    s->route = (route){.keys = calloc(count, sizeof(route_key)),
                       .count = count,
                       .straight = true,
                       .fov_degrees = (float)(lens->fov_y * 180 / PI),
                       .near_distance = (float)clamp(lens->near_distance, POSITIVE_LENGTH.min, POSITIVE_LENGTH.max)};
    if (!s->route.keys)
        return FAIL_MEMORY(p);
    double reach = 1; /* Of each target, so that floats keep the direction to it. */
    for (uint32_t i = 0; i < 3 * count; i++)
        reach = greater(reach, fabs(keys[i / 3].eye[i % 3] - s->level.origin[i % 3]));
    for (uint32_t i = 0; i < count; i++) {
        if (!is_sound(lens, &keys[i]))
            return refuse_camera(s, lens, p);
        route_key *key = &s->route.keys[i];
        key->cut = keys[i].cut != 0;
        for (int axis = 0; axis < 3; axis++) {
            key->eye[axis] = (float)(keys[i].eye[axis] - s->level.origin[axis]);
            key->target[axis] = (float)(key->eye[axis] + reach * keys[i].forward[axis]);
            key->up[axis] = (float)keys[i].up[axis];
        }
    }
    s->level.on_track = true;
    s->frames = json_at(s->doc.root, "frames") ? s->frames : count;
    return true;
}

static bool take_still_cameras(scene *s, const char *name, problem *p) {
    const camera_list *all = &s->level.content->cameras;
    name_search search = {.given = name};
    for (const file_camera *lens = all->items; lens < all->items + all->count && !(name && s->level.cameras.count);
         lens++) {
        if (name)
            name_offer(&search, lens->name[0] ? lens->name : lens->lens_name);
        if (!camera_is_named(lens, name))
            continue;
        if (!is_sound(lens, &lens->rest))
            return refuse_camera(s, lens, p);
        file_camera own = *lens;
        for (int axis = 0; axis < 3; axis++)
            own.rest.eye[axis] -= s->level.origin[axis];
        if (!LIST_ADD(s->level.cameras, own))
            return FAIL_MEMORY(p);
    }
    route_destroy(&s->route);
    s->frames = json_at(s->doc.root, "frames") ? s->frames : LEVEL_FRAMES;
    if (name && !all->count)
        return FAIL(p, STATUS_BAD_INPUT, "--camera %s: %s has no perspective camera", name, s->level.path);
    return !name || s->level.cameras.count || name_refuse(&search, "camera", p);
}

bool scene_level_load(scene *s, const char *owner, const level_choice *choice, problem *p) {
    const char *camera_name = choice->camera;
    scene_level *level = &s->level;
    level->content = calloc(1, sizeof *level->content);
    if (!level->content)
        return FAIL_MEMORY(p);
    if (!game_level_load(&(game_level_def){level->path, owner, camera_name, s->context, choice->animation, NULL, false},
                         level->content, p) ||
        !add_meshes(s, p))
        return false;
    s->environment.without_plane = 1;
    fit_coordinates(s->doc.root, level);
    if (s->route.count && !camera_name)
        return true;
    return level->content->track.keys.count ? follow_track(s, p) : take_still_cameras(s, camera_name, p);
}

void scene_level_destroy(scene_level *level) {
    if (level->content)
        game_level_destroy(level->content);
    free(level->content);
    free(level->path);
    free(level->cameras.items);
    *level = (scene_level){0};
}
