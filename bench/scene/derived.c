#include "scene/derived.h"

#include "scene/parts/fields.h"

/* In radii of a level's contents. Games' levels have no haze unless they ask for it, so it is far off. */
#define NEAR_DISTANCE 0.05f
#define FAR_DISTANCE 3.0f
#define HAZE_DISTANCE 1000.0f

static void apply_radius(scene *s, float radius) {
    const json_t *root = s->doc.root;
    if (!json_at(root, "distance")) {
        s->near_distance = NEAR_DISTANCE * radius;
        s->far_distance = FAR_DISTANCE * radius;
    }
    if (json_at(root, "environment.haze_distance"))
        return;
    s->environment.haze_distance = HAZE_DISTANCE * radius;
    if (!json_at(root, "environment.shadow_distance"))
        s->environment.shadow_distance = FAR_DISTANCE * radius;
}

/* Moves the outermost placements apart as the area grows, and leaves their sizes. */
static void spread(prefab *contents, const float before[2], const float after[2]) {
    for (placement *item = contents->placements; item < contents->placements + contents->count; item++) {
        for (int i = 0; i < 2; i++) {
            float factor = after[i] / before[i];
            int axis = 2 * i;
            item->position[axis] *= factor;
            item->grid_spacing[axis] *= factor;
            item->vary.position[axis] *= factor;
            item->scatter.area[i] *= factor;
            item->scatter.ring[i] *= after[0] / before[0];
        }
    }
}

bool scene_apply_derived(scene *s, json_t *derived, const char *name, problem *p) {
    assert(!s->derived);
    s->derived = derived;
    const reader r = {&(document){name, (char[]){""}, derived}, derived, p};
    float area[2] = {s->area[0], s->area[1]}, radius = 0;
    if (!read_floats(&r, "area", POSITIVE_LENGTH, 2, s->area) ||
        !read_float(&r, "radius", (range){POSITIVE_LENGTH.min, DERIVED_MAX_RADIUS, false}, &radius))
        return false;
    if (s->fits_model)
        spread(&s->contents, area, s->area);
    if (radius > 0)
        apply_radius(s, radius);
    if (!json_object_get(derived, "camera"))
        return true;
    route_destroy(&s->route);
    return route_read(&r, &s->route);
}
