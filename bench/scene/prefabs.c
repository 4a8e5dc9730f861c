#include "scene/prefabs.h"

#include <stdlib.h>

#include "scene/parts/fields.h"

#define DEGREES ((range){-3600, 3600, false})
#define SHARE ((range){0, 0.9, false})

/* One number for all three axes, or three. */
static bool read_scale(const reader *r, float scale[3]) {
    if (json_is_array(json_object_get(r->json, "scale")))
        return read_floats(r, "scale", POSITIVE_LENGTH, 3, scale);
    bool ok = read_float(r, "scale", POSITIVE_LENGTH, &scale[0]);
    scale[1] = scale[2] = scale[0];
    return ok;
}

static bool read_grid(const reader *r, placement *out) {
    reader grid;
    return read_child(r, "grid", JSON_OBJECT, &grid) &&
           (!grid.json || (reader_check_keys(&grid, KEYS("count", "spacing"), NULL) &&
                           read_floats(&grid, "count", (range){1, SCENE_MAX_OBJECTS, true}, 3, out->grid_count) &&
                           read_floats(&grid, "spacing", ANY_LENGTH, 3, out->grid_spacing)));
}

static bool read_scatter(const reader *r, scatter *out) {
    reader own;
    if (!read_child(r, "scatter", JSON_OBJECT, &own))
        return false;
    if (own.json && json_object_get(r->json, "grid"))
        return READER_FAIL(r, "scatter", "a placement has either \"grid\" or \"scatter\"; put one of them in a prefab");
    if (!own.json)
        return true;
    if (!reader_check_keys(&own, KEYS("count"), KEYS("area", "ring", "seed", "even")) ||
        !read_floats(&own, "ring", (range){0, 1e6, false}, 2, out->ring))
        return false;
    if (!json_object_get(own.json, "area") == !json_object_get(own.json, "ring"))
        return READER_FAIL(&own, NULL, "a scatter needs either \"area\" or \"ring\"");
    if (json_object_get(own.json, "ring") && out->ring[1] <= out->ring[0])
        return READER_FAIL(&own, "ring", "\"ring\" must be an inner radius and a larger outer one");
    return read_count(&own, "count", 1, SCENE_MAX_OBJECTS, &out->count) &&
           read_floats(&own, "area", (range){0, 1e6, false}, 2, out->area) &&
           read_count(&own, "seed", 0, UINT32_MAX, &out->seed) && read_switch(&own, "even", &out->even);
}

static bool read_variation(const reader *r, variation *out) {
    reader vary;
    return read_child(r, "vary", JSON_OBJECT, &vary) &&
           reader_check_keys(&vary, NULL, KEYS("position", "rotation", "scale", "color")) &&
           read_floats(&vary, "position", ANY_LENGTH, 3, out->position) &&
           read_floats(&vary, "rotation", DEGREES, 3, out->rotation) &&
           read_float(&vary, "scale", SHARE, &out->scale) && read_float(&vary, "color", SHARE, &out->color);
}

static bool read_placement(const reader *r, placement *out) {
    *out = (placement){
        .mesh = SCENE_NONE, .prefab = SCENE_NONE, .scale = {1, 1, 1}, .color = {1, 1, 1}, .grid_count = {1, 1, 1}};
    if (!reader_check_keys(
            r, NULL,
            KEYS("mesh", "prefab", "position", "rotation", "scale", "color", "grid", "scatter", "vary", "on_ground")) ||
        !read_reference(r, "mesh", json_at(r->doc->root, "meshes"), "mesh", &out->mesh) ||
        !read_reference(r, "prefab", json_at(r->doc->root, "prefabs"), "prefab", &out->prefab))
        return false;
    if ((out->mesh == SCENE_NONE) == (out->prefab == SCENE_NONE))
        return READER_FAIL(r, NULL, "a placement needs either \"mesh\" or \"prefab\"");
    return read_floats(r, "position", ANY_LENGTH, 3, out->position) &&
           read_floats(r, "rotation", DEGREES, 3, out->rotation) && read_scale(r, out->scale) &&
           read_color(r, "color", out->color) && read_grid(r, out) && read_scatter(r, &out->scatter) &&
           read_variation(r, &out->vary) && footing_read(r, &out->footing);
}

static bool read_prefab(const reader *parent, const char *key, prefab *out) {
    reader list, item;
    if (!read_child(parent, key, JSON_ARRAY, &list))
        return false;
    size_t count = json_array_size(list.json);
    if (!count)
        return READER_FAIL(parent, key, "\"%s\" places nothing", key);
    *out = (prefab){.name = key, .placements = calloc(count, sizeof(placement)), .count = (uint32_t)count};
    if (!out->placements)
        return FAIL_MEMORY(parent->problem);
    for (size_t i = 0; i < count; i++)
        if (!read_element(&list, i, &item) || !read_placement(&item, &out->placements[i]))
            return false;
    return true;
}

/* Sets `objects` and `depth`. A prefab that is being counted has a depth but no objects yet. */
static bool count_objects(const reader *root, scene *s, prefab *f, uint32_t level) {
    if (f->objects)
        return true;
    reader owner = *root;
    if (f != &s->contents && f != &s->landmarks)
        owner.json = json_at(root->json, "prefabs");
    if (f->depth)
        return READER_FAIL(&owner, f->name, "the prefab \"%s\" contains itself", f->name);
    f->depth = 1;
    double objects = 0;
    for (const placement *item = f->placements; level <= SCENE_MAX_NESTING && item < f->placements + f->count; item++) {
        prefab *inner = item->prefab == SCENE_NONE ? NULL : &s->prefabs[item->prefab];
        if (inner && !count_objects(root, s, inner, level + 1))
            return false;
        if (inner && inner->depth >= f->depth)
            f->depth = inner->depth + 1;
        objects += placement_instances(item) * (inner ? inner->objects : 1);
    }
    if (level + f->depth > SCENE_MAX_NESTING + 1)
        return READER_FAIL(&owner, f->name, "prefabs are nested more than %u deep at \"%s\"", SCENE_MAX_NESTING,
                           f->name);
    if (objects > SCENE_MAX_OBJECTS)
        return READER_FAIL(&owner, f->name, "\"%s\" makes more than %s objects", f->name,
                           text_count(SCENE_MAX_OBJECTS).text);
    f->objects = (uint32_t)objects;
    return true;
}

bool prefabs_read(const reader *root, scene *s) {
    reader table;
    if (!read_child(root, "prefabs", JSON_OBJECT, &table))
        return false;
    s->prefabs = calloc(json_object_size(table.json) + 1, sizeof *s->prefabs);
    if (!s->prefabs)
        return FAIL_MEMORY(root->problem);
    const char *name;
    json_t *value;
    json_object_foreach (table.json, name, value)
        if (!read_prefab(&table, name, &s->prefabs[s->prefab_count++]))
            return false;
    for (uint32_t i = 0; i < s->prefab_count; i++)
        if (!count_objects(root, s, &s->prefabs[i], 1))
            return false;
    if (json_object_get(root->json, "landmarks") &&
        (!read_prefab(root, "landmarks", &s->landmarks) || !count_objects(root, s, &s->landmarks, 0)))
        return false;
    return !json_object_get(root->json, "placements") ||
           (read_prefab(root, "placements", &s->contents) && count_objects(root, s, &s->contents, 0));
}
