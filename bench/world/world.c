#include "world/world.h"

#include <stdlib.h>

#include "animation/figure_rig.h"
#include "animation/pose_samples.h"
#include "base/hash.h"
#include "figure.h"
#include "tree.h"
#include "world/world_files.h"

/* Its material is the last. */
static bool animate_figure(const world_def *def, world *w, uint32_t index, problem *p) {
    const scene_mesh *mesh = &w->scene->meshes[index];
    const char *name = def->animation && !def->model_path ? def->animation : mesh->animation;
    if (animation_is_none(name))
        return true;
    rig *r = w->rigs[index] = figure_rig_create();
    if (!r || !pose_samples_create(r, &w->meshes[index].skin))
        return FAIL_MEMORY(p);
    w->has_rigs = true;
    w->mesh_hash = hash_word(w->mesh_hash, animation_set_hash(r->set));
    scene_materials_set_rig(&w->scene_materials, scene_materials_next(&w->scene_materials) - 1, r);
    if (!name || animation_find_clip(r->set, name, &r->clip, p))
        return true;
    problem_prefix(p, "the mesh \"%.100s\"", mesh->name);
    return false;
}

static bool generate_model(const world_def *def, world *w, uint32_t index, problem *p) {
    const uint32_t seed = def->seed;
    const scene_mesh *mesh = &w->scene->meshes[index];
    shape *s = &w->meshes[index].shape;
    *s = mesh->shape;
    s->seed += (seed - 1) * 0x9e3779b9u; /* Seed 1 gives what `generate` does with the mesh's own seed. */
    const double recipe[] = {s->roughness, s->frequency,         s->octaves,       s->seed,
                             s->craters,   mesh->min_resolution, mesh->resolution, s->species};
    w->mesh_hash = hash_bytes(hash_bytes(w->mesh_hash, s->kind->name, strlen(s->kind->name)), recipe, sizeof recipe);
    model_place place = {&w->meshes[index], &w->models[index], 0, NULL, &w->scene_materials};
    if (s->kind == &shape_tree) {
        place.material = scene_materials_next(&w->scene_materials);
        if (!scene_materials_add_tree(&w->scene_materials, s, p))
            return false;
    }
    if (mesh->terrain.detail > 0) {
        w->mesh_hash = hash_bytes(w->mesh_hash, &mesh->terrain, sizeof mesh->terrain);
        place.material = scene_materials_next(&w->scene_materials);
        if (!scene_materials_add_terrain(&w->scene_materials, &mesh->terrain, p))
            return false;
    }
    if (s->kind == &shape_figure) {
        if (!place.material) {
            place.material = scene_materials_next(&w->scene_materials);
            if (!scene_materials_add_matte(&w->scene_materials, p))
                return false;
        }
        if (!animate_figure(def, w, index, p))
            return false;
    }
    return generated_shape(mesh, &place, p);
}

static bool make_ground(world *w, problem *p) {
    const ground *g = &w->scene->ground;
    uint32_t material = scene_materials_next(&w->scene_materials);
    w->mesh_hash = hash_word(w->mesh_hash, ground_hash(g, w->seed));
    bool ok = scene_materials_add_terrain(&w->scene_materials, &g->look, p);
    for (uint32_t i = 0, index = w->scene->first_tile; ok && i < ground_tile_count(g); i++, index++)
        ok = generated_tile(g, w->seed, i, 0,
                            &(model_place){&w->meshes[index], &w->models[index], material, NULL, &w->scene_materials},
                            p);
    return ok;
}

/* Of the first `count` objects and all else. */
static uint64_t hash_setting(const world *w, uint32_t count) {
    const scene *s = w->scene;
    const float distances[] = {s->near_distance, s->far_distance};
    uint64_t hash = hash_bytes(route_hash(&s->route, w->mesh_hash), distances, sizeof distances);
    hash = hash_bytes(hash, &s->environment, sizeof s->environment);
    hash = hash_bytes(hash, &s->water, sizeof s->water);
    if (w->has_rigs || w->layout.moving.count)
        hash = hash_bytes(hash_word(hash, s->frames), w->layout.phases, count);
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
    w->rigs = calloc(s->mesh_count, sizeof(rig *));
    if (!w->meshes || !w->models || !w->rigs)
        return FAIL_MEMORY(p);
    if (!scene_materials_create(&w->scene_materials, p))
        return false;
    bool ok = world_files_load(def, w, p);
    for (uint32_t i = 0; ok && i < s->first_level_mesh; i++)
        ok = w->models[i] || generate_model(def, w, i, p);
    if (ok && def->animation && !animation_is_none(def->animation) && !def->model_path && !s->level.content &&
        !w->has_rigs)
        return FAIL(p, STATUS_BAD_INPUT, "--animation %.100s: nothing in the scene \"%s\" has animations",
                    def->animation, s->name);
    return ok && (!ground_tile_count(&s->ground) || make_ground(w, p));
}

static void count_objects(world *w, const layout *l) {
    w->object_count += l->count;
    for (uint32_t i = 0; i < l->count; i++)
        w->triangles += lod_model_mesh(w->models[l->objects[i].model])->index_count / 3;
}

/* Counts the cells after the first, as if they had its meshes. */
static bool count_row(world *w, problem *p) {
    const cell_grid *row = &w->scene->cells;
    const float lengths[] = {row->depth, row->reach, row->memory_mb};
    if (w->copies * (double)row->depth > CELL_GRID_MAX_LENGTH)
        return FAIL(p, STATUS_BAD_INPUT, "--copies %u makes a world %s long; the limit is %s", w->copies,
                    text_count(w->copies * (double)row->depth).text, text_count(CELL_GRID_MAX_LENGTH).text);
    w->hash = hash_word(hash_bytes(w->hash, lengths, sizeof lengths), w->copies);
    w->source_hash = hash_bytes(w->source_hash, lengths, sizeof lengths);
    bool ok = true;
    for (uint32_t index = 1; ok && index < w->copies; index++) {
        layout l;
        ok = layout_create_cell(w->scene, index, w->seed, &l, p);
        count_objects(w, &l);
        layout_destroy(&l);
    }
    return ok;
}

bool world_lay_out(world *w, uint32_t copies, problem *p) {
    layout_destroy(&w->layout);
    if (!layout_create(w->scene, w->scene->cells.permanent ? copies : 1, w->seed, &w->layout, p))
        return false;
    generated_adapt(w->meshes, &w->layout);
    w->copies = copies;
    w->hash = hash_setting(w, w->layout.count);
    const float spacing[] = {w->scene->area[0], w->scene->area[1], w->scene->turn_copies};
    w->source_hash = hash_bytes(hash_setting(w, w->layout.first_count), spacing, sizeof spacing);
    w->object_count = w->triangles = 0;
    count_objects(w, &w->layout);
    return w->scene->cells.permanent || count_row(w, p);
}

void world_destroy(world *w) {
    for (uint32_t i = 0; w->models && i < w->scene->mesh_count; i++)
        lod_model_destroy(w->models[i]);
    for (uint32_t i = 0; w->meshes && w->rigs && i < w->scene->mesh_count; i++) {
        tile_destroy(&w->meshes[i].land.tile);
        pose_samples_destroy(&w->meshes[i].skin);
        rig_destroy(w->rigs[i]);
    }
    free(w->rigs);
    free(w->models);
    free(w->meshes);
    scene_materials_destroy(&w->scene_materials);
    layout_destroy(&w->layout);
    *w = (world){0};
}
