#include "scene/parts/water.h"

#include <math.h>

#include "scene/parts/fields.h"

#define SIZE ((range){1e-3, 1e5, false})
#define SHORTEST_STRETCH 1e-4f

static bool read_point(const json_t *pair, float point[2]) {
    for (size_t axis = 0; axis < 2; axis++) {
        const json_t *number = json_array_get(pair, axis);
        if (!json_is_number(number) || fabs(json_number_value(number)) > ANY_LENGTH.max)
            return false;
        point[axis] = (float)json_number_value(number);
    }
    return json_array_size(pair) == 2;
}

static bool coincide(const float a[2], const float b[2]) {
    return hypotf(a[0] - b[0], a[1] - b[1]) < SHORTEST_STRETCH;
}

static bool read_course(const reader *r, water_path *path) {
    const json_t *list = json_object_get(r->json, "path");
    size_t count = json_array_size(list);
    if (count < 2 || count > WATER_MAX_POINTS)
        return READER_FAIL(r, "path", "\"path\" must list 2 to %u points, such as [[0, 0], [10, 5]]", WATER_MAX_POINTS);
    for (size_t i = 0; i < count; i++) {
        if (!read_point(json_array_get(list, i), path->points[i]))
            return READER_FAIL(r, "path", "point %zu of \"path\" must be [x, z], each within a million", i + 1);
        if (i > 0 && coincide(path->points[i - 1], path->points[i]))
            return READER_FAIL(r, "path", "point %zu of \"path\" must differ from the one before", i + 1);
    }
    path->count = (float)count;
    return true;
}

static bool read_rivers(const reader *r, water *w) {
    reader list, item;
    if (!read_child(r, "rivers", JSON_ARRAY, &list))
        return false;
    if (json_array_size(list.json) > WATER_MAX_RIVERS)
        return READER_FAIL(r, "rivers", "water may have at most %u rivers", WATER_MAX_RIVERS);
    for (size_t i = 0; i < json_array_size(list.json); i++) {
        water_river *river = &w->rivers[i];
        river->speed = 1;
        if (!read_element(&list, i, &item) || !reader_check_keys(&item, KEYS("path", "width"), KEYS("speed")) ||
            !read_course(&item, &river->path) || !read_float(&item, "width", SIZE, &river->width) ||
            !read_float(&item, "speed", (range){1e-3, 1000, false}, &river->speed))
            return false;
    }
    return true;
}

static bool read_boat(const reader *parent, water_boat *boat) {
    reader r;
    if (!read_child(parent, "boat", JSON_OBJECT, &r))
        return false;
    if (!r.json)
        return true;
    *boat = (water_boat){.length = 4, .speed = 2, .color = {0.65f, 0.2f, 0.15f}};
    if (!reader_check_keys(&r, KEYS("path"), KEYS("length", "speed", "color")) || !read_course(&r, &boat->path))
        return false;
    /* The loop closes by itself, so a last point that repeats the first adds nothing. */
    if (coincide(boat->path.points[0], boat->path.points[(size_t)boat->path.count - 1]))
        boat->path.count--;
    return read_float(&r, "length", SIZE, &boat->length) &&
           read_float(&r, "speed", (range){0, 1000, false}, &boat->speed) && read_color(&r, "color", boat->color);
}

static bool read_look(const reader *r, water *w) {
    return read_color(r, "shallow_color", w->shallow_color) && read_color(r, "deep_color", w->deep_color) &&
           read_float(r, "clarity", SIZE, &w->clarity) &&
           read_float(r, "foam_depth", (range){0, 1e5, false}, &w->foam_depth) &&
           read_floats(r, "wind", (range){-1000, 1000, false}, 2, w->wind) &&
           read_float(r, "wave_length", SIZE, &w->wave_length) &&
           read_float(r, "wave_slope", (range){0, 1, false}, &w->wave_slope);
}

bool water_read(const reader *root, water *w) {
    reader r;
    *w = (water){0};
    if (!read_child(root, "water", JSON_OBJECT, &r))
        return false;
    if (!r.json)
        return true;
    if (json_at(root->json, "environment.space"))
        return READER_FAIL(root, "water", "there can be no \"water\" in \"space\"; give that an \"ocean\"");
    *w = (water){.present = 1,
                 .shallow_color = {0.3f, 0.6f, 0.55f},
                 .deep_color = {0.06f, 0.2f, 0.28f},
                 .clarity = 1.5f,
                 .foam_depth = 0.15f,
                 .wind = {0.4f, 0.2f},
                 .wave_length = 1,
                 .wave_slope = 0.1f};
    if (!reader_check_keys(&r, KEYS("level", "size"),
                           KEYS("center", "shallow_color", "deep_color", "clarity", "foam_depth", "wind", "wave_length",
                                "wave_slope", "rivers", "boat")) ||
        !read_float(&r, "level", ANY_LENGTH, &w->level))
        return false;
    if (w->level <= 0 && !json_at(root->json, "ground"))
        return READER_FAIL(&r, "level", "without a \"ground\", \"level\" must be above 0, or the plane would hide it");
    return read_floats(&r, "center", ANY_LENGTH, 2, w->center) && read_floats(&r, "size", SIZE, 2, w->size) &&
           read_look(&r, w) && read_rivers(&r, w) && read_boat(&r, &w->boat);
}

uint32_t water_river_count(const water *w) {
    uint32_t count = 0;
    while (count < WATER_MAX_RIVERS && w->rivers[count].path.count > 0)
        count++;
    return count;
}
