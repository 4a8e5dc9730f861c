#include "stage/world.h"

#include <stdlib.h>

#include "base/hash.h"

#include "stage/loaded.h"
#include "terrain.h"
#include "tree.h"

#define MODEL_SIZE 2.0f /* --model fills the box from -1 to 1, as a generated shape does. */

static bool take_asset(world *w, uint32_t index, const scene_file *file, asset *a, problem *p) {
    if (file->height_count && file->height_count + 1 != a->level_count)
        return FAIL(p, STATUS_BAD_INPUT,
                    "it has %u levels after the first, so \"screen_heights\" needs as many numbers, not %u",
                    a->level_count - 1, file->height_count);
    uint32_t first_material = w->palette.material_count;
    double *offset = w->meshes[index].offset;
    loaded_place(a, file->on_base ? NULL : file->origin, file->size, offset);
    const double recipe[] = {index, file->size, file->on_base, offset[0], offset[1], offset[2]};
    w->mesh_hash = hash_bytes(hash_bytes(w->mesh_hash, recipe, sizeof recipe), file->screen_heights,
                              file->height_count * sizeof(float));
    w->has_chain |= a->level_count > 1;
    return scene_palette_add_asset(&w->palette, a, p) &&
           loaded_model(a, first_material, file->height_count ? file->screen_heights : NULL, &w->models[index], p);
}

static bool load_model(world *w, uint32_t index, const scene_file *file, bool from_flag, problem *p) {
    asset a;
    asset_def def = {file->paths[0], (const char *const *)file->paths + 1, file->path_count - 1, file->up, false};
    bool loaded = asset_load(&def, &a, p);
    uint64_t hash = loaded ? loaded_hash(&a) : 0;
    w->mesh_hash = hash_word(w->mesh_hash, hash);
    bool ok = loaded && take_asset(w, index, file, &a, p);
    if (loaded && !ok)
        problem_prefix(p, "%s", def.path);
    if (ok && from_flag) {
        w->model_hash = hash;
        w->model_triangles = a.levels[0].index_count / 3;
        w->meshes[index].offset[1] = -MODEL_SIZE / 2;
        w->meshes[index].untinted = a.has_colors;
    }
    asset_destroy(&a);
    return ok;
}

static bool generate_model(world *w, uint32_t index, uint32_t seed, problem *p) {
    const scene_mesh *mesh = &w->scene->meshes[index];
    shape *s = &w->meshes[index].shape;
    *s = mesh->shape;
    s->seed += (seed - 1) * 0x9e3779b9u; /* Seed 1 gives what `generate` does with the mesh's own seed. */
    const double recipe[] = {s->roughness, s->frequency,         s->octaves,       s->seed,
                             s->craters,   mesh->min_resolution, mesh->resolution, s->species};
    w->mesh_hash = hash_bytes(hash_bytes(w->mesh_hash, s->kind->name, strlen(s->kind->name)), recipe, sizeof recipe);
    lod_generator generator = shape_generator(s, mesh->min_resolution, mesh->resolution);
    if (s->kind == &shape_terrain) {
        tile *land = &w->meshes[index].land.tile;
        if (!check_lod(terrain_shape_tile(s, mesh->resolution, NULL, land), NULL, p))
            return false;
        generator = tile_generator(land);
        generator.min_resolution = mesh->min_resolution;
    }
    lod_model_def def = lod_model_def_default();
    def.generator = &generator;
    def.one_sided = s->kind != &shape_tree;
    if (s->kind == &shape_tree) {
        def.material = w->palette.material_count;
        if (!scene_palette_add_tree(&w->palette, s, p))
            return false;
    }
    if (mesh->terrain.detail > 0) {
        w->mesh_hash = hash_bytes(w->mesh_hash, &mesh->terrain, sizeof mesh->terrain);
        def.material = w->palette.material_count;
        if (!scene_palette_add_terrain(&w->palette, &mesh->terrain, p))
            return false;
    }

    lod_error error;
    return check_lod(lod_model_create(&def, &w->models[index], &error), &error, p);
}

static bool make_ground(world *w, problem *p) {
    const ground *g = &w->scene->ground;
    uint32_t material = w->palette.material_count;
    w->mesh_hash = hash_word(w->mesh_hash, ground_hash(g, w->seed));
    bool ok = scene_palette_add_terrain(&w->palette, &g->look, p);
    for (uint32_t i = 0, index = w->scene->first_tile; ok && i < ground_tile_count(g); i++, index++) {
        world_mesh *mesh = &w->meshes[index];
        const int32_t at[2] = {(int32_t)(i % g->tiles[0]), (int32_t)(i / g->tiles[0])};
        lod_error error;
        ok = check_lod(ground_tile_create(g, w->seed, at, NULL, &mesh->land), NULL, p) &&
             check_lod(ground_tile_model(&mesh->land, material, &w->models[index], &error), &error, p);
        for (int axis = 0; axis < 3; axis++)
            mesh->offset[axis] = mesh->land.object.transform[axis][3];
    }
    return ok;
}

/* Of the first `count` objects and all else. */
static uint64_t hash_setting(const world *w, uint32_t count) {
    const scene *s = w->scene;
    const float numbers[] = {s->route.closed, s->route.fov_degrees, s->route.near_distance, s->near_distance,
                             s->far_distance};
    uint64_t hash = hash_bytes(w->mesh_hash, numbers, sizeof numbers);
    hash = hash_bytes(hash, s->route.keys, s->route.count * sizeof(route_key));
    hash = hash_bytes(hash, &s->environment, sizeof s->environment);
    hash = hash_bytes(hash, &s->water, sizeof s->water);
    hash = hash_bytes(hash, w->layout.objects, count * sizeof(lod_object));
    return hash_bytes(hash, w->layout.tints, count * sizeof(tint));
}

bool world_check_model(const scene *s, const char *model_path, problem *p) {
    return !model_path || s->model_mesh != SCENE_NONE ||
           FAIL(p, STATUS_BAD_INPUT,
                "the scene \"%s\" has no place for --model; use --scene crowd, or a scene with \"model_replaces\"",
                s->name);
}

bool world_create(const world_def *def, world *w, problem *p) {
    const scene *s = def->scene;
    *w = (world){.scene = s, .seed = def->seed};
    if (!world_check_model(s, def->model_path, p))
        return false;
    w->meshes = calloc(s->mesh_count, sizeof *w->meshes);
    w->models = calloc(s->mesh_count, sizeof(lod_model *));
    if (!w->meshes || !w->models)
        return FAIL_MEMORY(p);
    if (!scene_palette_create(&w->palette, p))
        return false;
    scene_file given = {
        .paths = {(char *)def->model_path}, .path_count = 1, .up = def->up, .size = MODEL_SIZE, .on_base = true};
    w->model_refused = def->model_path && !load_model(w, s->model_mesh, &given, true, p);
    bool ok = !w->model_refused;
    for (uint32_t i = 0; ok && i < s->first_tile; i++) {
        const scene_file *file = &s->meshes[i].file;
        ok = w->models[i] || (file->path_count ? load_model(w, i, file, false, p) : generate_model(w, i, def->seed, p));
    }
    return ok && (!ground_tile_count(&s->ground) || make_ground(w, p));
}

static void adapt_objects(world *w) {
    for (uint32_t i = 0; i < w->layout.count; i++) {
        lod_object *object = &w->layout.objects[i];
        const world_mesh *mesh = &w->meshes[object->model];
        for (int axis = 0; axis < 3; axis++) {
            float *row = object->transform[axis];
            row[3] = (float)(row[3] + row[0] * mesh->offset[0] + row[1] * mesh->offset[1] + row[2] * mesh->offset[2]);
        }
        if (mesh->untinted)
            w->layout.tints[i] = (tint){{255, 255, 255, 255}};
    }
}

bool world_lay_out(world *w, uint32_t copies, problem *p) {
    layout_destroy(&w->layout);
    if (!layout_create(w->scene, copies, w->seed, &w->layout, p))
        return false;
    adapt_objects(w);
    w->copies = copies;
    w->hash = hash_setting(w, w->layout.count);
    const float spacing[] = {w->scene->area[0], w->scene->area[1], w->scene->turn_copies};
    w->source_hash = hash_bytes(hash_setting(w, w->layout.first_count), spacing, sizeof spacing);
    w->triangles = 0;
    for (uint32_t i = 0; i < w->layout.count; i++)
        w->triangles += lod_model_mesh(w->models[w->layout.objects[i].model])->index_count / 3;
    return true;
}

void world_destroy(world *w) {
    for (uint32_t i = 0; w->models && i < w->scene->mesh_count; i++)
        lod_model_destroy(w->models[i]);
    for (uint32_t i = 0; w->meshes && i < w->scene->mesh_count; i++)
        tile_destroy(&w->meshes[i].land.tile);
    free(w->models);
    free(w->meshes);
    scene_palette_destroy(&w->palette);
    layout_destroy(&w->layout);
    *w = (world){0};
}
