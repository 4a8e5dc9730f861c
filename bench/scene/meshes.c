#include "scene/meshes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "figure.h"
#include "scene/parts/fields.h"
#include "terrain.h"
#include "tree.h"

static bool read_generator(const reader *r, shape *out) {
    const char *name = "";
    if (!read_string(r, "generator", &name))
        return false;
    *out = shape_default(shape_kind_choose(name, "generator", r->problem));
    if (!out->kind)
        reader_blame(r, "generator");
    return out->kind != NULL;
}

static bool read_species(const reader *r, shape *s) {
    static const char *const names[TREE_SPECIES_COUNT] = {"broadleaf", "conifer", "bush"};
    const char *name = NULL;
    uint32_t index = 0;
    if (!read_string(r, "species", &name))
        return false;
    if (name && s->kind != &shape_tree)
        return READER_FAIL(r, "species", "\"species\" is for a tree, not a %s", s->kind->name);
    if (s->kind == &shape_tree && json_object_get(r->json, "terrain"))
        return READER_FAIL(r, "terrain", "a tree has its own materials, and takes no \"terrain\"");
    if (name && !name_choose(name, names, TREE_SPECIES_COUNT, "species", &index, r->problem))
        return reader_blame(r, "species");
    s->species = (tree_species)index;
    return true;
}

static bool read_generated(const reader *r, scene_mesh *mesh) {
    shape *s = &mesh->shape;
    if (!reader_check_keys(r, KEYS("generator", "resolution"),
                           KEYS("min_resolution", "roughness", "frequency", "octaves", "seed", "craters", "species",
                                "terrain", "file", "animation")) ||
        !read_generator(r, s) || !read_species(r, s))
        return false;
    if (json_object_get(r->json, "craters") && !s->kind->craters)
        return READER_FAIL(r, "craters", "\"craters\" is for an asteroid, not a %s", s->kind->name);
    uint32_t lowest = mesh->min_resolution = s->kind->min_resolution ? s->kind->min_resolution : 1; /* The library's. */
    if (!terrain_read(r, &mesh->terrain))
        return false;
    mesh->terrain.level = s->kind == &shape_terrain ? 1 : 0;
    return read_count(r, "craters", 0, SHAPE_MAX_CRATERS, &s->craters) &&
           read_float(r, "roughness", (range){0, SHAPE_MAX_ROUGHNESS, false}, &s->roughness) &&
           read_float(r, "frequency", (range){SHAPE_MIN_FREQUENCY, SHAPE_MAX_FREQUENCY, false}, &s->frequency) &&
           read_count(r, "octaves", 1, SHAPE_MAX_OCTAVES, &s->octaves) &&
           read_count(r, "seed", 0, UINT32_MAX, &s->seed) &&
           read_count(r, "resolution", lowest, shape_max_resolution(s), &mesh->resolution) &&
           read_count(r, "min_resolution", lowest, mesh->resolution, &mesh->min_resolution);
}

static bool add_path(const reader *r, const char *key, const json_t *name, scene_file *file) {
    return read_path(r, key, name, "a model's file", &file->paths[file->path_count++]);
}

static bool read_levels(const reader *r, load_context *context, scene_file *file) {
    reader lods, heights;
    if (!read_child(r, "lods", JSON_ARRAY, &lods) || !read_child(r, "screen_heights", JSON_ARRAY, &heights))
        return false;
    if (json_array_size(lods.json) >= ASSET_MAX_LEVELS || json_array_size(heights.json) >= ASSET_MAX_LEVELS)
        return READER_FAIL(r, NULL, "a model may have at most %u levels", ASSET_MAX_LEVELS);
    for (size_t i = 0; i < json_array_size(lods.json); i++)
        if (!add_path(r, "lods", json_array_get(lods.json, i), file))
            return false;
    file->height_count = (uint32_t)json_array_size(heights.json);
    const char *engine = "unreal";
    if (!read_string(r, "screen_heights_as", &engine))
        return false;
    file->heights_of_box = strcmp(engine, "unity") == 0;
    if (!file->heights_of_box && strcmp(engine, "unreal") != 0)
        return READER_FAIL(r, "screen_heights_as", "\"screen_heights_as\" must be \"unreal\" or \"unity\"");
    if (!read_floats(r, "screen_heights", (range){1e-4, 1e4, false}, file->height_count, file->screen_heights))
        return false;
    if (file->height_count && file->screen_heights[0] < 1)
        load_warn(context,
                  "%s: \"screen_heights\" are percentages, and these are all under 1%%; 60 means 0.6 of the picture",
                  r->doc->name);
    for (uint32_t i = 0; i < file->height_count; i++) {
        file->screen_heights[i] /= 100;
        if (i > 0 && file->screen_heights[i] >= file->screen_heights[i - 1])
            return READER_FAIL(r, "screen_heights", "\"screen_heights\" must fall from each level to the next");
    }
    return true;
}

static bool read_origin(const reader *r, scene_file *file) {
    const json_t *origin = json_object_get(r->json, "origin");
    file->on_base = origin ? strcmp(json_text_at(r->json, "origin"), "base") == 0 : file->size > 0;
    return !origin || file->on_base || read_far_point(r, "origin", "\"base\" or ", file->origin);
}

static bool read_file(const reader *r, load_context *context, scene_file *file) {
    const char *up = "y";
    if (json_object_get(r->json, "path"))
        return READER_FAIL(r, "path", "unknown key \"path\"; did you mean \"file\"?");
    if (json_object_get(r->json, "generator"))
        return READER_FAIL(r, "generator", "a mesh has either \"file\" or \"generator\", not both");
    if (!reader_check_keys(r, KEYS("file"),
                           KEYS("up", "size", "origin", "lods", "screen_heights", "screen_heights_as", "animation")) ||
        !read_string(r, "up", &up))
        return false;
    if (strcmp(up, "y") != 0 && strcmp(up, "z") != 0)
        return READER_FAIL(r, "up", "\"up\" must be \"y\" or \"z\"");
    file->up = *up == 'z' ? ASSET_UP_Z : ASSET_UP_Y;
    return read_float(r, "size", POSITIVE_LENGTH, &file->size) && read_origin(r, file) &&
           add_path(r, "file", json_object_get(r->json, "file"), file) && read_levels(r, context, file);
}

bool meshes_read(const reader *root, scene *s) {
    reader table, entry;
    if (!read_child(root, "meshes", JSON_OBJECT, &table))
        return false;
    if (json_object_size(table.json) > SCENE_MAX_MESHES)
        return READER_FAIL(root, "meshes", "a scene may have at most %s meshes", text_count(SCENE_MAX_MESHES).text);
    s->meshes = calloc(json_object_size(table.json) + ground_tile_count(&s->ground) + 1, sizeof *s->meshes);
    if (!s->meshes)
        return FAIL_MEMORY(root->problem);
    const char *name;
    json_t *value;
    json_object_foreach (table.json, name, value) {
        scene_mesh *mesh = &s->meshes[s->mesh_count++];
        mesh->name = name;
        if (!read_child(&table, name, JSON_OBJECT, &entry) ||
            !(json_object_get(value, "file") || json_object_get(value, "path")
                  ? read_file(&entry, s->context, &mesh->file)
                  : read_generated(&entry, mesh)) ||
            !read_string(&entry, "animation", &mesh->animation))
            return false;
        if (mesh->shape.kind && mesh->shape.kind != &shape_figure && mesh->animation &&
            !animation_is_none(mesh->animation))
            return READER_FAIL(&entry, "animation", "\"animation\" is for a file or a figure, not a %s",
                               mesh->shape.kind->name);
    }
    s->first_level_mesh = s->first_tile = s->mesh_count;
    s->mesh_count += ground_tile_count(&s->ground);
    return read_reference(root, "model_replaces", table.json, "mesh", &s->model_mesh);
}

void meshes_destroy(scene *s) {
    for (uint32_t i = 0; i < s->mesh_count; i++)
        for (uint32_t level = 0; level < s->meshes[i].file.path_count; level++)
            free(s->meshes[i].file.paths[level]);
    free(s->meshes);
}
