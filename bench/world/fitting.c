#include "world/fitting.h"

#include <string.h>

#include "base/hash.h"
#include "scene/derived.h"
#include "scene/parts/fields.h"
#include "world/level_route.h"

#define LEAST_FOOTPRINT 0.5 /* Of a model's height, so that thin ones do not hide each other. */
#define LEVEL_GAP 1.05      /* Copies of a level do not touch. */

#define SIMILAR 0.1 /* Of its radius: content that has moved or grown by more is fitted afresh. */

/* Records the four lengths that a fitting rests on, the last being a radius, and the cameras. Gives the stored fitting
 * if it was made for much the same. */
static const json_t *if_similar(const json_t *stored, const double lengths[4], uint64_t cameras, json_t *derived) {
    json_t *before = json_object_get(stored, "fitted_to");
    bool similar = strcmp(json_text_at(before, "cameras"), hash_text(cameras).text) == 0;
    for (size_t i = 0; i < 4; i++)
        similar = similar && fabs(json_number_value(json_array_get(json_object_get(before, "lengths"), i)) -
                                  lengths[i]) <= SIMILAR * lengths[3];
    json_object_set_new(derived, "fitted_to",
                        similar ? json_incref(before)
                                : json_pack("{s[ffff]ss}", "lengths", lengths[0], lengths[1], lengths[2], lengths[3],
                                            "cameras", hash_text(cameras).text));
    return similar ? stored : NULL;
}

/* Returns whether there was one. */
static bool reuse(json_t *derived, const json_t *stored, const char *key) {
    return json_object_set(derived, key, json_object_get(stored, key)) == 0;
}

static bool set(json_t *derived, const char *key, json_t *value, problem *p) {
    return json_object_set_new(derived, key, value) == 0 || FAIL_MEMORY(p);
}

static json_t *area_to_json(double x, double z) {
    return json_pack("[ff]", (float)clamp(x, 1e-5, POSITIVE_LENGTH.max), (float)clamp(z, 1e-5, POSITIVE_LENGTH.max));
}

/* The scene is written for a ball of radius 1, whose middle is 1 above the ground. */
static bool fit_model(const world *w, const json_t *stored, json_t *derived, problem *p) {
    const scene *s = w->scene;
    const lod_model *model = w->models[s->model_mesh];
    const lod_mesh *mesh = lod_model_mesh(model);
    lod_bounds bounds = lod_mesh_bounds(mesh); /* Whatever it plays, so that the route stays the same. */
    double footprint = LEAST_FOOTPRINT * bounds.center[1];
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        footprint = greater(footprint, hypotf(mesh->vertices[v].position[0], mesh->vertices[v].position[2]));
    stored = if_similar(stored, (const double[]){footprint, bounds.center[1], 0, bounds.radius}, 0, derived);
    if (s->fits_model && !reuse(derived, stored, "area") &&
        !set(derived, "area", area_to_json(s->area[0] * footprint, s->area[1] * footprint), p))
        return false;
    if (!s->route.fits_model || reuse(derived, stored, "camera"))
        return true;
    route fitted = s->route;
    fitted.keys = calloc(fitted.count, sizeof(route_key));
    for (uint32_t i = 0; fitted.keys && i < fitted.count; i++) {
        route_key *key = memcpy(&fitted.keys[i], &s->route.keys[i], sizeof *key);
        for (int axis = 0; axis < 3; axis++) {
            float before = axis == 1 ? 1 : 0, after = axis == 1 ? bounds.center[1] : 0;
            key->eye[axis] = (key->eye[axis] - before) * bounds.radius + after;
            key->target[axis] = (key->target[axis] - before) * bounds.radius + after;
        }
    }
    bool ok = set(derived, "camera", fitted.keys ? route_to_json(&fitted) : NULL, p);
    route_destroy(&fitted);
    return ok;
}

static bool fit_level(world *w, const json_t *stored, json_t *derived, problem *p) {
    const scene *s = w->scene;
    contents all;
    if (!world_lay_out(w, 1, p) || !contents_survey(w, &all, p))
        return false;
    double reach = greater(all.radius, vec_length(all.center) / 4);
    if (reach > DERIVED_MAX_RADIUS || all.radius < 1e-5)
        return FAIL(p, STATUS_BAD_INPUT,
                    "%s: its contents have a radius of %g about %g, %g, %g; a level's must be 1e-5 to 1e5, within 4e5 "
                    "of its \"origin\"",
                    s->level.path, all.radius, all.center.x, all.center.y, all.center.z);
    uint64_t cameras = 0;
    for (size_t i = 0; i < s->level.cameras.count; i++) {
        const file_camera *own = &s->level.cameras.items[i];
        cameras = hash_bytes(hash_bytes(cameras, &own->rest, sizeof own->rest), &own->fov_y, sizeof own->fov_y);
    }
    stored =
        if_similar(stored, (const double[]){all.center.x, all.center.y, all.center.z, all.radius}, cameras, derived);
    vec sides = vec_scale(vec_sub(all.whole.max, all.whole.min), LEVEL_GAP);
    if ((!reuse(derived, stored, "radius") && !set(derived, "radius", json_real((float)all.radius), p)) ||
        (!json_at(s->doc.root, "area") && !reuse(derived, stored, "area") &&
         !set(derived, "area", area_to_json(greater(sides.x, all.radius), greater(sides.z, all.radius)), p)))
        return false;
    if (s->route.count || reuse(derived, stored, "camera"))
        return true;
    route made;
    bool ok = level_route_create(w, &all, &made, p) && set(derived, "camera", route_to_json(&made), p);
    route_destroy(&made);
    return ok;
}

bool fitting_apply(world *w, scene *s, const stored_fitting *stored, problem *p) {
    assert(s == w->scene);
    if (!s->level.content && !(w->model_triangles && (s->fits_model || s->route.fits_model)))
        return true;
    const json_t *earlier =
        stored->derived && strcmp(stored->scene_name, text_printable(s->name).text) == 0 ? stored->derived : NULL;
    json_t *derived = json_object();
    if (s->level.content ? fit_level(w, earlier, derived, p) : fit_model(w, earlier, derived, p))
        return scene_apply_derived(s, derived, earlier ? stored->path : s->doc.name, p);
    json_decref(derived);
    return false;
}
