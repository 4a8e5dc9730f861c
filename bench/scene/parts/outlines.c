#include "scene/parts/outlines.h"

#include <math.h>
#include <stdlib.h>

#include "scene/parts/fields.h"
#include "tile_lines.h"

bool polyline_read(const reader *r, const char *key, const char *name, const json_t *points, polyline *line) {
    size_t count = json_array_size(points);
    if (count < 1 || count > OUTLINES_MAX_POINTS)
        return READER_FAIL(r, key, "%s must be a list of 1 to %s points, such as [[0, 0], [10, 5]]", name,
                           text_count(OUTLINES_MAX_POINTS).text);
    *line = (polyline){calloc(count, sizeof *line->points), (uint32_t)count};
    if (!line->points)
        return FAIL_MEMORY(r->problem);
    for (size_t i = 0; i < 2 * count; i++) {
        const json_t *point = json_array_get(points, i / 2), *value = json_array_get(point, i % 2);
        if (json_array_size(point) != 2 || !json_is_number(value) || fabs(json_number_value(value)) > ANY_LENGTH.max)
            return READER_FAIL(r, key, "point %zu of %s must be [x, z]: two numbers within a million", i / 2 + 1, name);
        line->points[i / 2][i % 2] = (float)json_number_value(value);
    }
    return true;
}

static bool check_crossings(const reader *r, const outline_list *list) {
    outline_stretch at[2];
    lod_status status = outlines_check(list->lines, list->count, NULL, at);
    if (status != LOD_INVALID)
        return check_lod(status, NULL, r->problem);
    char names[2][160];
    for (int i = 0; i < 2; i++)
        snprintf(names[i], sizeof names[i], "outline %u from [%g, %g] to [%g, %g]", at[i].outline + 1, at[i].from[0],
                 at[i].from[1], at[i].to[0], at[i].to[1]);
    return READER_FAIL(r, "outlines", "%s crosses %s; give both a point where they meet", names[1], names[0]);
}

bool outlines_read(const reader *r, outline_list *list) {
    reader all;
    if (!read_child(r, "outlines", JSON_ARRAY, &all))
        return false;
    list->lines = calloc(json_array_size(all.json) + 1, sizeof *list->lines);
    if (!list->lines)
        return FAIL_MEMORY(r->problem);
    for (size_t i = 0, points = 0; i < json_array_size(all.json); i++) {
        char name[32];
        snprintf(name, sizeof name, "outline %zu", i + 1);
        if (!polyline_read(r, "outlines", name, json_array_get(all.json, i), &list->lines[list->count++]))
            return false;
        points += list->lines[i].count;
        if (points > OUTLINES_MAX_POINTS)
            return READER_FAIL(r, "outlines", "the outlines may have at most %s points in all",
                               text_count(OUTLINES_MAX_POINTS).text);
    }
    return check_crossings(r, list);
}

bool outlines_load(const char *path, outline_list *list, problem *p) {
    document doc;
    bool ok = document_load(path, &doc, p);
    reader root = {&doc, doc.root, p};
    ok = ok && reader_check_format(&root, OUTLINES_FORMAT) &&
         reader_check_keys(&root, KEYS("format", "outlines"), NULL) && outlines_read(&root, list);
    document_destroy(&doc);
    return ok;
}

void outlines_destroy(outline_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        free(list->lines[i].points);
    free(list->lines);
    *list = (outline_list){0};
}
