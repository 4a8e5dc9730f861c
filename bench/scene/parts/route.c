#include "scene/parts/route.h"

#include <stdlib.h>

#include <cglm/cglm.h>

#include "base/hash.h"
#include "scene/parts/fields.h"

static bool read_key(const reader *r, route_key *key) {
    key->up[1] = 1;
    if (!reader_check_keys(r, KEYS("eye", "target"), KEYS("up")) || !read_floats(r, "up", ANY_LENGTH, 3, key->up) ||
        !read_floats(r, "eye", ANY_LENGTH, 3, key->eye) || !read_floats(r, "target", ANY_LENGTH, 3, key->target))
        return false;
    return !glm_vec3_eqv(key->eye, key->target) || READER_FAIL(r, "target", "\"target\" must differ from \"eye\"");
}

bool route_read(const reader *root, route *r) {
    *r = (route){.closed = true, .fov_degrees = 60, .near_distance = 0.1f};
    reader object, list, item;
    if (!read_child(root, "camera", JSON_OBJECT, &object) ||
        !reader_check_keys(&object, KEYS("route"), KEYS("fov", "near", "closed", "straight", "fit_model")) ||
        !read_switch(&object, "straight", &r->straight) || !read_switch(&object, "fit_model", &r->fits_model) ||
        !read_float(&object, "fov", (range){1, 170, false}, &r->fov_degrees) ||
        !read_float(&object, "near", POSITIVE_LENGTH, &r->near_distance) ||
        !read_switch(&object, "closed", &r->closed) || !read_child(&object, "route", JSON_ARRAY, &list))
        return false;
    r->count = (uint32_t)json_array_size(list.json);
    if (!r->count)
        return READER_FAIL(&object, "route", "\"route\" needs at least one key");
    r->keys = calloc(r->count, sizeof *r->keys);
    if (!r->keys)
        return FAIL_MEMORY(root->problem);
    for (uint32_t i = 0; i < r->count; i++)
        if (!read_element(&list, i, &item) || !read_key(&item, &r->keys[i]))
            return false;
    return true;
}

void route_destroy(route *r) {
    free(r->keys);
    *r = (route){0};
}

static json_t *point_to_json(const float point[3]) {
    return json_pack("[fff]", point[0], point[1], point[2]);
}

static bool is_upright(const route_key *key) {
    return key->up[0] == 0 && key->up[1] == 1 && key->up[2] == 0;
}

json_t *route_to_json(const route *r) {
    json_t *keys = json_array();
    for (const route_key *key = r->keys; key < r->keys + r->count; key++)
        json_array_append_new(keys, json_pack("{so so so*}", "eye", point_to_json(key->eye), "target",
                                              point_to_json(key->target), "up",
                                              is_upright(key) ? NULL : point_to_json(key->up)));
    return json_pack("{sf sf sb sb so}", "fov", r->fov_degrees, "near", r->near_distance, "closed", r->closed,
                     "straight", r->straight, "route", keys);
}

uint64_t route_hash(const route *r, uint64_t hash) {
    const float lens[] = {r->closed, r->straight, r->fov_degrees, r->near_distance};
    hash = hash_bytes(hash, lens, sizeof lens);
    for (uint32_t i = 0; i < r->count; i++)
        hash = hash_word(hash_bytes(hash, &r->keys[i], offsetof(route_key, cut)), r->keys[i].cut);
    return hash;
}

/* A closed route wraps round, and an open one repeats its ends. */
static route_key *key_at(const route *r, int64_t index) {
    if (r->closed)
        return &r->keys[(index + r->count) % r->count];
    index = index < 0 ? 0 : index;
    return &r->keys[index < r->count ? index : r->count - 1];
}

static double round_of(const route *r, int64_t index) {
    return floor((double)index / r->count);
}

static void direction_or(vec3 v, vec3 fallback) {
    float length = glm_vec3_norm(v);
    if (length > 1e-12f)
        glm_vec3_divs(v, length, v);
    else
        glm_vec3_copy(fallback, v);
}

/* `along` counts keys. */
static camera camera_along(const route *r, double along, float round_step) {
    int64_t span = (int64_t)along;
    float t = (float)(along - (double)span), u = 1 - t;
    float share = key_at(r, span)->cut ? 0 : t;
    const float lines[4] = {0, 1 - share, share, 0},
                splines[4] = {-t * u * u / 2, 1 + t * t * (3 * t - 5) / 2, 1 + u * u * (3 * u - 5) / 2, -u * t * t / 2};
    const float *weights = r->straight ? lines : splines;
    /* The weights do not add up to exactly 1, and far from the origin that would shake the eye. */
    float *start = key_at(r, span)->eye;
    camera c = {.fov_y = glm_rad(r->fov_degrees), .near_distance = r->near_distance};
    for (int i = 0; i < 4; i++) {
        route_key *key = key_at(r, span + i - 1);
        vec3 look, step;
        glm_vec3_sub(key->eye, start, step);
        step[2] += round_step * (float)(round_of(r, span + i - 1) - round_of(r, span));
        glm_vec3_sub(key->target, key->eye, look);
        glm_vec3_muladds(step, weights[i], c.eye);
        glm_vec3_muladds(look, weights[i], c.forward);
        glm_vec3_muladds(key->up, weights[i], c.up);
    }
    glm_vec3_add(c.eye, start, c.eye);
    c.eye[2] += round_step * (float)round_of(r, span);
    direction_or(c.forward, (vec3){0, 0, -1});
    direction_or(c.up, (vec3){0, 1, 0});
    glm_vec3_cross(c.forward, c.up, c.right);
    direction_or(c.right, (vec3){1, 0, 0});
    glm_vec3_cross(c.right, c.forward, c.up);
    return c;
}

camera route_camera(const route *r, uint32_t frame, uint32_t frames) {
    return camera_along(
        r, r->closed ? (double)frame * r->count / frames : (double)frame * (r->count - 1) / fmax(frames - 1, 1), 0);
}

camera route_camera_onward(const route *r, double rounds, float step) {
    return camera_along(r, rounds * r->count, step);
}

lod_view camera_view(const camera *c, uint32_t width, uint32_t height, float max_error_px) {
    lod_view view = {.eye = {c->eye[0], c->eye[1], c->eye[2]},
                     .plane_count = 5,
                     .fov_y = c->fov_y,
                     .height_px = (float)height,
                     .near_distance = c->near_distance,
                     .max_error_px = max_error_px};
    float tan_y = tanf(c->fov_y / 2), tan_x = tan_y * (float)width / (float)height;
    /* Each plane's normal as amounts of right, up and forward: the sides first, since they cull the most. */
    const float parts[5][3] = {{1, 0, tan_x}, {-1, 0, tan_x}, {0, 1, tan_y}, {0, -1, tan_y}, {0, 0, 1}};
    for (int i = 0; i < 5; i++) {
        float *plane = view.planes[i];
        for (int axis = 0; axis < 3; axis++)
            plane[axis] = parts[i][0] * c->right[axis] + parts[i][1] * c->up[axis] + parts[i][2] * c->forward[axis];
        glm_vec3_normalize(plane);
        plane[3] = -glm_vec3_dot(plane, view.eye);
    }
    view.planes[4][3] -= c->near_distance;
    return view;
}
