#include "scene/parts/ground.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "generators.h"
#include "import/height_map_file.h"
#include "scene/parts/fields.h"

static bool read_tiling(const reader *r, ground *g) {
    float tiles[2] = {4, 4};
    g->resolution = 33;
    if (!read_floats(r, "size", (range){1e-3, 1e6, false}, 2, g->size) ||
        !read_floats(r, "tiles", (range){1, GROUND_MAX_TILES, true}, 2, tiles) ||
        !read_count(r, "resolution", 2, TILE_MAX_RESOLUTION, &g->resolution))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        g->tiles[axis] = (uint32_t)tiles[axis];
        if (g->size[axis] / tiles[axis] >= TILE_MAX_ASPECT * g->size[!axis] / tiles[!axis])
            return READER_FAIL(r, "size", "a tile must be less than %d times as long as it is wide; change \"tiles\"",
                               TILE_MAX_ASPECT);
    }
    double triangles = 2.0 * (g->resolution - 1) * (g->resolution - 1) * ground_tile_count(g);
    return triangles <= SHAPE_MAX_TRIANGLES ||
           READER_FAIL(r, "resolution", "the ground would have %s triangles; the limit is %s",
                       text_count(triangles).text, text_count(SHAPE_MAX_TRIANGLES).text);
}

static bool read_heights(const reader *r, load_context *context, ground *g) {
    relief *h = &g->relief;
    *h = relief_default();
    if (!read_float(r, "height", (range){0, 1e6, false}, &h->height) || !read_float(r, "base", ANY_LENGTH, &h->base))
        return false;
    const json_t *map = json_object_get(r->json, "height_map");
    if (!map)
        return read_float(r, "frequency", (range){RELIEF_MIN_FREQUENCY, SHAPE_MAX_FREQUENCY, false}, &h->frequency) &&
               read_count(r, "octaves", 1, SHAPE_MAX_OCTAVES, &h->octaves) &&
               read_count(r, "seed", 0, UINT32_MAX, &h->seed);
    for (const char *const *key = KEYS("frequency", "octaves", "seed"); *key; key++)
        if (json_object_get(r->json, *key))
            return READER_FAIL(r, *key, "\"%s\" is for noise, and this ground has a \"height_map\"", *key);
    memcpy(h->map_size, g->size, sizeof h->map_size);
    return read_path(r, "height_map", map, "a PNG file", &g->map_path) &&
           ((load_admit(context, r->doc->name, g->map_path, r->problem) &&
             height_map_load(g->map_path, context, &h->map, r->problem)) ||
            reader_blame(r, "height_map"));
}

static bool read_carving(const reader *r, carving *c) {
    if (!reader_check_keys(r, KEYS("path", "width", "level"), KEYS("bank", "strength", "endless")) ||
        !polyline_read(r, "path", "\"path\"", json_object_get(r->json, "path"), &c->path) ||
        !read_float(r, "width", POSITIVE_LENGTH, &c->width))
        return false;
    c->bank = c->width;
    c->strength = 1;
    return read_float(r, "level", ANY_LENGTH, &c->level) && read_float(r, "bank", POSITIVE_LENGTH, &c->bank) &&
           read_float(r, "strength", (range){0, 1, false}, &c->strength) && read_switch(r, "endless", &c->endless) &&
           (!c->endless || c->path.count > 1 ||
            READER_FAIL(r, "endless", "an endless \"path\" needs two points, to give it a direction"));
}

static bool read_carvings(const reader *r, ground *g) {
    reader list, item;
    if (!read_child(r, "carve", JSON_ARRAY, &list))
        return false;
    size_t count = json_array_size(list.json);
    if (count > GROUND_MAX_CARVINGS)
        return READER_FAIL(r, "carve", "\"carve\" may list at most %u features", GROUND_MAX_CARVINGS);
    g->relief.carvings = g->carvings = calloc(count + 1, sizeof *g->carvings);
    if (!g->carvings)
        return FAIL_MEMORY(r->problem);
    for (size_t i = 0; i < count; i++)
        if (!read_element(&list, i, &item) || !read_carving(&item, &g->carvings[g->relief.carving_count++]))
            return false;
    return true;
}

static bool read_tile_rules(const reader *r, ground *g) {
    if (!outlines_read(r, &g->outlines))
        return false;
    g->rules = (tile_rules){.outlines = g->outlines.lines,
                            .outline_count = g->outlines.count,
                            .has_shore = json_object_get(r->json, "shore") != NULL,
                            .min_angle = TILE_MIN_ANGLE};
    return read_float(r, "shore", ANY_LENGTH, &g->rules.shore) &&
           read_float(r, "min_angle", (range){0, TILE_MAX_MIN_ANGLE, false}, &g->rules.min_angle);
}

/* Without a "terrain", it has the colour of the plane that it replaces. */
static terrain plain_look(const environment *e) {
    terrain look = {.cliff_color = {0.45f, 0.4f, 0.35f}, .detail = 0.25f, .bump = 0.5f};
    for (uint32_t i = 0; i < TERRAIN_MAX_BANDS; i++)
        memcpy(look.bands[i], e->ground_color, sizeof e->ground_color);
    return look;
}

bool ground_read(const reader *root, load_context *context, ground *g, environment *e) {
    reader r;
    const json_t *given = json_object_get(root->json, "ground");
    if (json_is_string(given)) {
        e->without_plane = 1;
        return strcmp(json_string_value(given), "none") == 0 ||
               READER_FAIL(root, "ground", "\"ground\" must be \"none\" or an object");
    }
    if (!read_child(root, "ground", JSON_OBJECT, &r))
        return false;
    if (!r.json)
        return true;
    g->look = plain_look(e);
    bool ok = reader_check_keys(&r, KEYS("size"),
                                KEYS("tiles", "resolution", "height", "base", "frequency", "octaves", "seed",
                                     "height_map", "carve", "shore", "outlines", "min_angle", "terrain")) &&
              read_tiling(&r, g) && read_heights(&r, context, g) && read_carvings(&r, g) && read_tile_rules(&r, g) &&
              terrain_read(&r, &g->look);
    g->look.level = e->without_plane = 1;
    return ok;
}

void ground_destroy(ground *g) {
    for (uint32_t i = 0; i < g->relief.carving_count; i++)
        free(g->carvings[i].path.points);
    free(g->carvings);
    free(g->relief.map.samples);
    free(g->map_path);
    outlines_destroy(&g->outlines);
    *g = (ground){0};
}

bool footing_read(const reader *placement_reader, footing *f) {
    reader r = *placement_reader;
    r.json = json_object_get(r.json, "on_ground");
    *f = (footing){r.json && !json_is_false(r.json), {-INFINITY, INFINITY}, 90};
    if (r.json && !json_is_boolean(r.json) && !json_is_object(r.json))
        return READER_FAIL(placement_reader, "on_ground",
                           "\"on_ground\" must be true, false or an object such as {\"min_height\": 1}");
    if (f->on_ground && !json_is_object(json_at(r.doc->root, "ground")))
        return READER_FAIL(placement_reader, "on_ground", "\"on_ground\" needs a \"ground\" of terrain in the scene");
    return !json_is_object(r.json) ||
           (reader_check_keys(&r, NULL, KEYS("min_height", "max_height", "max_slope")) &&
            read_float(&r, "min_height", ANY_LENGTH, &f->heights[0]) &&
            read_float(&r, "max_height", ANY_LENGTH, &f->heights[1]) &&
            read_float(&r, "max_slope", (range){0, 90, false}, &f->max_slope) &&
            (f->heights[0] <= f->heights[1] ||
             READER_FAIL(&r, "max_height", "\"max_height\" must not be below \"min_height\"")));
}

relief ground_relief(const ground *g, uint32_t seed) {
    relief r = g->relief;
    r.seed += (seed - 1) * 0x9e3779b9u; /* Seed 1 gives what `generate` does with the ground's own seed. */
    return r;
}

bool ground_supports(const ground *g, uint32_t seed, const footing *f, const double place[2], float *height) {
    relief r = ground_relief(g, seed);
    double cell[2], corner[2], share[2];
    for (int axis = 0; axis < 2; axis++) {
        cell[axis] = ground_cell(g, axis);
        double cells = (place[axis] + g->size[axis] / 2.0) / cell[axis];
        share[axis] = cells - floor(cells);
        corner[axis] = floor(cells) * cell[axis] - g->size[axis] / 2.0;
    }
    /* The grid's triangle: from the cell's first corner along one axis, and then along the other. */
    int lead = share[1] > share[0];
    double start = relief_height(&r, corner[0], corner[1]);
    corner[lead] += cell[lead];
    double turn = relief_height(&r, corner[0], corner[1]);
    corner[!lead] += cell[!lead];
    double end = relief_height(&r, corner[0], corner[1]);
    *height = (float)(start + share[lead] * (turn - start) + share[!lead] * (end - turn));
    double slope = atan(hypot((turn - start) / cell[lead], (end - turn) / cell[!lead])) * 180 / PI;
    return *height >= f->heights[0] && *height <= f->heights[1] && slope <= f->max_slope;
}

static uint64_t hash_line(uint64_t hash, const polyline *line) {
    return hash_bytes(hash, line->points, line->count * sizeof *line->points);
}

uint64_t ground_hash(const ground *g, uint32_t seed) {
    relief r = ground_relief(g, seed);
    const double numbers[] = {
        g->tiles[0],   g->tiles[1], g->size[0],         g->size[1],     g->resolution,
        r.base,        r.height,    r.frequency,        r.octaves,      r.map.samples ? 0 : r.seed,
        r.map.columns, r.map.rows,  g->rules.has_shore, g->rules.shore, g->rules.min_angle};
    uint64_t hash = hash_bytes(hash_bytes(0, numbers, sizeof numbers), &g->look, sizeof g->look);
    hash = hash_bytes(hash, r.map.samples, sizeof(uint16_t) * r.map.columns * r.map.rows);
    for (uint32_t i = 0; i < r.carving_count; i++) {
        const carving *c = &r.carvings[i];
        const float settings[] = {c->level, c->width, c->bank, c->strength, c->endless};
        hash = hash_line(hash_bytes(hash, settings, sizeof settings), &c->path);
    }
    for (uint32_t i = 0; i < g->outlines.count; i++)
        hash = hash_line(hash, &g->outlines.lines[i]);
    return hash;
}
