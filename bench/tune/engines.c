#include "tune/engines.h"

#include "import/core/level_names.h"

#define UNITY_STEP 0.01 /* Unity's heights must fall, and be under 1. */
enum {
    MAX_STEM = 200 /* Bytes. */
};

group_size group_size_of(lod_bounds bounds, double scale) {
    const vec sides = vec_sub(vec_load(bounds.max), vec_load(bounds.min));
    return (group_size){bounds.radius * scale, greater(sides.x, greater(sides.y, sides.z)) * scale};
}

static double unreal_screen_size(const viewing *v, double radius, double distance) {
    return greater(1, (double)v->height / v->width) * radius / (viewing_tangent(v) * distance);
}

json_t *engine_thresholds(const viewing *v, const chain_switches *s, uint32_t level, group_size size) {
    const double distance = s->distances[level], next = level + 1 < s->count ? s->distances[level + 1] : 0;
    double unity = 1, unreal = next > 0 ? greater(1, 2 * unreal_screen_size(v, size.radius, next)) : 1, coverage = 1;
    if (level > 0) {
        unity = lesser(size.longest_side / (2 * distance * viewing_tangent(v)), 1 - UNITY_STEP * level);
        unreal = unreal_screen_size(v, size.radius, distance);
        coverage = lesser(viewing_coverage(v, size.radius, distance), 1 - UNITY_STEP * level);
    }
    return json_pack("{sf sf sf sf sf sf sf sf}", "error", s->errors[level], "switch_distance", distance,
                     "unity_screen_height", unity, "unreal_screen_size", unreal, "godot_range_begin", distance,
                     "godot_range_end", next, "three_distance", distance, "msft_screen_coverage", coverage);
}

level_label engine_stem(const char *name) {
    level_label stem;
    snprintf(stem.text, sizeof stem.text, "%s", name);
    for (level_name found; level_name_find(stem.text, strlen(stem.text), &found);) {
        const char *rest = stem.text + found.end + (!found.stem_length && stem.text[found.end] == '_');
        memmove(stem.text + found.stem_length, rest, strlen(rest) + 1);
    }
    size_t length = 0;
    while (stem.text[length] && SDL_strncasecmp(stem.text + length, "$lod", 4) != 0)
        length++;
    while (length > MAX_STEM || (stem.text[length] & 0xc0) == 0x80) /* Not within a character. */
        length--;
    stem.text[length] = '\0';
    return stem;
}

/* Godot makes a collider or an occluder of a mesh whose name has such an ending, so the full mesh must keep it. */
static size_t before_import_hint(const char *stem) {
    for (const char *const *hint = KEYS("-col", "-convcol", "-occ", "-rigid"); *hint; hint++)
        if (text_ends_with(stem, *hint))
            return strlen(stem) - strlen(*hint);
    return strlen(stem);
}

level_label engine_level_name(engine target, const char *stem, uint32_t level) {
    level_label name;
    const int length = (int)before_import_hint(stem);
    if (target == ENGINE_UNREAL)
        snprintf(name.text, sizeof name.text, "LOD%u_%.*s", level, MAX_STEM, stem);
    else
        snprintf(name.text, sizeof name.text, "%.*s_LOD%u%.10s", length, stem, level, level ? "" : stem + length);
    return name;
}
