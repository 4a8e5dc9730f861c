#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "import/model_file.h"
#include "scene/meshes.h"
#include "scene/parts/fields.h"
#include "scene/prefabs.h"
#include "scene/scene_level.h"

const shape_kind *shape_kind_choose(const char *name, const char *noun, problem *p) {
    name_search search = {.given = name};
    for (uint32_t i = 0; shape_kind_at(i); i++)
        if (name_offer(&search, shape_kind_at(i)->name))
            return shape_kind_at(i);
    name_refuse(&search, noun, p);
    return NULL;
}

static bool read_distance(const reader *root, scene *s) {
    reader r;
    if (!read_child(root, "distance", JSON_OBJECT, &r) || !reader_check_keys(&r, NULL, KEYS("near", "far")) ||
        !read_float(&r, "near", (range){0, 1e6, false}, &s->near_distance) ||
        !read_float(&r, "far", POSITIVE_LENGTH, &s->far_distance))
        return false;
    return s->near_distance < s->far_distance || READER_FAIL(&r, "far", "\"far\" must be beyond \"near\"");
}

static bool read_methods(const reader *root, scene *s) {
    reader list;
    if (!read_child(root, "methods", JSON_ARRAY, &list))
        return false;
    s->methods = list.json;
    bool ok = !list.json || json_array_size(list.json) > 0;
    for (size_t i = 0; i < json_array_size(list.json); i++)
        ok = ok && json_is_string(json_array_get(list.json, i));
    return ok || READER_FAIL(root, "methods", "\"methods\" must be a list such as [\"dlod\", \"collapse\"]");
}

static bool read_streaming(const reader *root, scene *s) {
    reader row;
    if (!read_child(root, "streaming", JSON_OBJECT, &row))
        return false;
    if (!row.json)
        return true;
    if (!cell_grid_read(&row, root, s->area[1], &s->cells))
        return false;
    s->route.advance = s->route.closed ? -s->cells.depth : 0;
    s->environment.fog_end = s->cells.reach;
    const char *fixed = s->water.present > 0                   ? "water"
                        : s->landmarks.count                   ? "landmarks"
                        : s->level.path                        ? "level"
                        : s->fits_model || s->route.fits_model ? "fit_model"
                                                               : NULL;
    if (fixed)
        return READER_FAIL(root, fixed, "a streaming scene cannot have \"%s\": all of it must belong to a cell", fixed);
    if (s->environment.space > 0)
        return READER_FAIL(root, "environment",
                           "a streaming scene cannot be in space: it needs haze to hide where it ends");
    return !ground_tile_count(&s->ground) || s->ground.size[1] == s->area[1] ||
           READER_FAIL(root, "ground",
                       "in a streaming scene the ground's \"size\" along z must be that of \"area\", %g, not %g",
                       s->area[1], s->ground.size[1]);
}

static bool read_fitting(const reader *root, scene *s) {
    if (!read_switch(root, "fit_model", &s->fits_model))
        return false;
    return !(s->fits_model || s->route.fits_model) ||
           (s->model_mesh != SCENE_NONE && !s->level.path && s->area[0] > 0 && s->area[1] > 0) ||
           READER_FAIL(root, "fit_model",
                       "\"fit_model\" needs \"model_replaces\" and an \"area\" above 0, and no \"level\"");
}

static bool read_scene(scene *s, problem *p) {
    reader root = {&s->doc, s->doc.root, p};
    bool has_level = s->level.path || json_object_get(root.json, "level");
    /* A newer format comes first: it would explain any unknown key. */
    return (!json_at(root.json, "format") || reader_check_format(&root, SCENE_FORMAT)) &&
           reader_check_keys(&root, has_level ? KEYS("format") : KEYS("format", "meshes", "placements", "camera"),
                             KEYS("meshes", "placements", "camera", "level", "fit_model", "$schema", "name",
                                  "description", "frames", "copies", "methods", "area", "turn_copies", "distance",
                                  "environment", "model_replaces", "prefabs", "landmarks", "water", "ground",
                                  "streaming")) &&
           read_string(&root, "name", &s->name) && read_string(&root, "description", &s->description) &&
           read_count(&root, "frames", 1, SCENE_MAX_FRAMES, &s->frames) &&
           read_count(&root, "copies", 1, SCENE_MAX_OBJECTS, &s->copies) && read_methods(&root, s) &&
           read_floats(&root, "area", (range){0, 1e6, false}, 2, s->area) &&
           read_switch(&root, "turn_copies", &s->turn_copies) && read_distance(&root, s) &&
           environment_read(&root, &s->environment) && ground_read(&root, s->context, &s->ground, &s->environment) &&
           water_read(&root, &s->water) && meshes_read(&root, s) && prefabs_read(&root, s) &&
           (!json_object_get(root.json, "camera") || route_read(&root, &s->route)) &&
           scene_level_read(&root, &s->level) && read_fitting(&root, s) && read_streaming(&root, s);
}

static const embedded_file *builtin_at(uint32_t index) {
    for (const embedded_file *file = embedded_files; file->name; file++)
        if (text_ends_with(file->name, ".json") && index-- == 0)
            return file;
    return NULL;
}

const char *scene_builtin_name(uint32_t index, short_text *storage) {
    const embedded_file *file = builtin_at(index);
    if (!file)
        return NULL;
    snprintf(storage->text, sizeof storage->text, "%.*s", (int)strcspn(file->name, "."), file->name);
    return storage->text;
}

static bool open_document(const char *name, load_context *context, document *doc, problem *p) {
    name_search search = {.given = name};
    short_text names[32];
    for (uint32_t i = 0; i < COUNT_OF(names) && scene_builtin_name(i, &names[i]); i++)
        if (name_offer(&search, names[i].text))
            return document_parse(builtin_at(i)->name, builtin_at(i)->text, doc, p);
    file_data data;
    if (strpbrk(name, "./") || path_exists(name))
        return load_admit(context, NULL, name, p) && load_read(context, name, DOCUMENT_MAX_BYTES, &data, p) &&
               document_take(name, data, doc, p);
    return name_refuse(&search, "scene", p);
}

static scene default_scene(const char *name) {
    return (scene){.name = path_name(name),
                   .description = "",
                   .frames = 1000,
                   .copies = 1,
                   .area = {20, 20},
                   .near_distance = 2,
                   .far_distance = 100,
                   .cells = CELL_GRID_SINGLE,
                   .model_mesh = SCENE_NONE};
}

static bool load_level(scene *s, const char *owner, const level_choice *choice, problem *p) {
    choice = choice ? choice : &(level_choice){0};
    if (s->level.path)
        return scene_level_load(s, owner, choice, p);
    return !choice->camera ||
           FAIL(p, STATUS_BAD_INPUT, "--camera picks one of a level's cameras, and the scene \"%s\" has no level",
                s->name);
}

bool scene_load(const char *name_or_path, const level_choice *choice, load_context *context, scene *s, problem *p) {
    *s = default_scene(name_or_path);
    s->context = context;
    if (!model_file_has_ending(name_or_path))
        return open_document(name_or_path, context, &s->doc, p) && read_scene(s, p) &&
               load_level(s, s->doc.name, choice, p);
    s->level.path = text_copy(name_or_path);
    return (s->level.path || FAIL_MEMORY(p)) && document_parse(name_or_path, "{\"format\": 1}", &s->doc, p) &&
           read_scene(s, p) && load_level(s, NULL, choice, p);
}

bool scene_parse(const char *name, const char *text, scene *s, problem *p) {
    *s = default_scene(name);
    return document_parse(name, text, &s->doc, p) && read_scene(s, p) && load_level(s, name, NULL, p);
}

uint32_t scene_frames(const scene *s, uint32_t copies) {
    return s->route.advance != 0 ? (uint32_t)fmin(ceil((double)s->frames * copies / s->copies), SCENE_MAX_FRAMES)
                                 : s->frames;
}

camera scene_camera(const scene *s, uint32_t copies, uint32_t frame, uint32_t frames) {
    return s->route.advance != 0 ? route_camera_onward(&s->route, (double)frame * copies / frames, s->route.advance)
                                 : route_camera(&s->route, frame, frames);
}

/* An open route's last frame is at its end, and a closed one's is a step before its start. */
scene_time scene_time_at(const scene *s, uint32_t copies, uint32_t frame, uint32_t frames) {
    const uint32_t own = scene_frames(s, copies), open = !s->route.closed && s->route.count > 1;
    const double share = frame / fmax(frames - open, 1), seconds = share * (own - open) / SCENE_ANIMATION_RATE;
    const camera_track *track = s->level.on_track ? &s->level.content->track : NULL;
    return (scene_time){(double)frame / frames * own / SCENE_FRAME_RATE, seconds,
                        track ? track->start + share * (track->end - track->start) : seconds};
}

void scene_destroy(scene *s) {
    for (uint32_t i = 0; i < s->prefab_count; i++)
        free(s->prefabs[i].placements);
    free(s->prefabs);
    free(s->contents.placements);
    free(s->landmarks.placements);
    meshes_destroy(s);
    scene_level_destroy(&s->level);
    json_decref(s->derived);
    ground_destroy(&s->ground);
    route_destroy(&s->route);
    document_destroy(&s->doc);
    *s = (scene){0};
}
