#include "scene/parts/environment.h"

#include <cglm/cglm.h>

#include "scene/parts/fields.h"

static bool read_space(const reader *parent, environment *e) {
    reader space, r;
    if (!read_child(parent, "space", JSON_OBJECT, &space) || !reader_check_keys(&space, NULL, KEYS("ocean")) ||
        !read_child(&space, "ocean", JSON_OBJECT, &r))
        return false;
    e->space = space.json ? 1 : 0;
    ocean *o = &e->ocean;
    *o = (ocean){.shallow_color = {0.25f, 0.72f, 0.72f}, .deep_color = {0.05f, 0.18f, 0.43f}, .clarity = 1};
    return !r.json ||
           (reader_check_keys(&r, KEYS("radius"),
                              KEYS("center", "shallow_color", "deep_color", "clarity", "air_height")) &&
            read_floats(&r, "center", ANY_LENGTH, 3, o->center) &&
            read_float(&r, "radius", POSITIVE_LENGTH, &o->radius) &&
            read_color(&r, "shallow_color", o->shallow_color) && read_color(&r, "deep_color", o->deep_color) &&
            read_float(&r, "clarity", POSITIVE_LENGTH, &o->clarity) &&
            read_float(&r, "air_height", (range){0, 1e6, false}, &o->air_height));
}

static bool read_lamp(const reader *r, lamp *l) {
    *l = (lamp){.color = {1, 1, 1}, .intensity = 1, .direction = {0, -1, 0}};
    bool spot = json_object_get(r->json, "direction") || json_object_get(r->json, "angle");
    float angle = 30;
    if (!reader_check_keys(r, KEYS("position", "range"), KEYS("color", "intensity", "direction", "angle")) ||
        !read_floats(r, "position", ANY_LENGTH, 3, l->position) ||
        !read_float(r, "range", POSITIVE_LENGTH, &l->range) || !read_color(r, "color", l->color) ||
        !read_float(r, "intensity", (range){0, 1000, false}, &l->intensity) ||
        !read_floats(r, "direction", ANY_LENGTH, 3, l->direction) ||
        !read_float(r, "angle", (range){1, 90, false}, &angle))
        return false;
    if (glm_vec3_norm(l->direction) < 1e-6f)
        return READER_FAIL(r, "direction", "\"direction\" must not be zero");
    glm_vec3_normalize(l->direction);
    l->cone = spot ? cosf(glm_rad(angle)) : -1;
    return true;
}

static bool read_lamps(const reader *r, environment *e) {
    reader list, item;
    if (!read_child(r, "lights", JSON_ARRAY, &list))
        return false;
    if (json_array_size(list.json) > MAX_LAMPS)
        return READER_FAIL(r, "lights", "a scene may have at most %u lights", MAX_LAMPS);
    for (size_t i = 0; i < json_array_size(list.json); i++)
        if (!read_element(&list, i, &item) || !read_lamp(&item, &e->lamps[i]))
            return false;
    return true;
}

uint32_t environment_lamp_count(const environment *e) {
    uint32_t count = 0;
    while (count < MAX_LAMPS && e->lamps[count].range > 0)
        count++;
    return count;
}

environment environment_default(void) {
    return (environment){.sun_direction = {0.5f, 0.7f, 0.4f},
                         .sun_color = {1, 0.96f, 0.88f},
                         .ambient_color = {0.6f, 0.65f, 0.75f},
                         .sky_color = {0.35f, 0.58f, 0.88f},
                         .haze_color = {0.8f, 0.87f, 0.93f},
                         .ground_color = {0.42f, 0.55f, 0.3f},
                         .haze_distance = 200};
}

bool environment_read(const reader *root, environment *e) {
    *e = environment_default();
    reader r;
    if (!read_child(root, "environment", JSON_OBJECT, &r) ||
        !reader_check_keys(&r, NULL,
                           KEYS("sun_direction", "sun_color", "ambient_color", "sky_color", "haze_color",
                                "ground_color", "haze_distance", "shadow_distance", "lights", "space")) ||
        !read_floats(&r, "sun_direction", ANY_LENGTH, 3, e->sun_direction))
        return false;
    if (glm_vec3_norm(e->sun_direction) < 1e-6f)
        return READER_FAIL(&r, "sun_direction", "\"sun_direction\" must not be zero");
    glm_vec3_normalize(e->sun_direction);
    if (!read_float(&r, "haze_distance", POSITIVE_LENGTH, &e->haze_distance))
        return false;
    e->shadow_distance = e->haze_distance / 2;
    return read_color(&r, "sun_color", e->sun_color) && read_color(&r, "ambient_color", e->ambient_color) &&
           read_color(&r, "sky_color", e->sky_color) && read_color(&r, "haze_color", e->haze_color) &&
           read_color(&r, "ground_color", e->ground_color) &&
           read_float(&r, "shadow_distance", POSITIVE_LENGTH, &e->shadow_distance) && read_lamps(&r, e) &&
           read_space(&r, e);
}

static bool read_bands(const reader *r, terrain *t) {
    reader list, item;
    if (!read_child(r, "bands", JSON_ARRAY, &list))
        return false;
    size_t count = json_array_size(list.json);
    if (count < 1 || count > TERRAIN_MAX_BANDS)
        return READER_FAIL(r, "bands", "\"bands\" needs 1 to %u colours", TERRAIN_MAX_BANDS);
    for (size_t i = 0; i < TERRAIN_MAX_BANDS; i++) {
        if (!read_element(&list, i < count ? i : count - 1, &item) ||
            !reader_check_keys(&item, KEYS("height", "color"), NULL) || !read_color(&item, "color", t->bands[i]) ||
            !read_float(&item, "height", ANY_LENGTH, &t->bands[i][3]))
            return false;
        if (i > 0 && i < count && t->bands[i][3] <= t->bands[i - 1][3])
            return READER_FAIL(&item, "height", "each band's \"height\" must be above the one before");
    }
    return true;
}

bool terrain_read(const reader *mesh, terrain *t) {
    reader r;
    if (!read_child(mesh, "terrain", JSON_OBJECT, &r))
        return false;
    if (!r.json)
        return true;
    *t = (terrain){.cliff_color = {0.45f, 0.4f, 0.35f}, .detail = 4, .bump = 0.5f};
    return reader_check_keys(&r, KEYS("bands"), KEYS("cliff_color", "detail", "bump")) && read_bands(&r, t) &&
           read_color(&r, "cliff_color", t->cliff_color) && read_float(&r, "detail", POSITIVE_LENGTH, &t->detail) &&
           read_float(&r, "bump", (range){0, 10, false}, &t->bump);
}
