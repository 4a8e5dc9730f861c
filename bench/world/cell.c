#include "world/cell.h"

#include <stdlib.h>

bool cell_create(const world *w, int64_t index, const lod_allocator *allocator, cell *a, problem *p) {
    const scene *s = w->scene;
    *a = (cell){.world = w,
                .meshes = calloc(s->mesh_count, sizeof *a->meshes),
                .models = calloc(s->mesh_count, sizeof(lod_model *))};
    bool ok = (a->meshes && a->models) || FAIL_MEMORY(p);
    for (uint32_t i = 0; ok && i < s->mesh_count; i++) {
        model_place place = {&a->meshes[i], &a->models[i], lod_model_material(w->models[i]), allocator,
                             &w->scene_materials};
        if (i >= s->first_tile) {
            ok = generated_tile(&s->ground, w->seed, i - s->first_tile, index, &place, p);
        } else if (w->meshes[i].shape.kind) {
            a->meshes[i].shape = w->meshes[i].shape;
            a->meshes[i].skin = w->meshes[i].skin;
            a->meshes[i].shape.seed += (uint32_t)index * 0x85ebca6bu;
            ok = generated_shape(&s->meshes[i], &place, p);
        } else {
            a->meshes[i] = w->meshes[i];
            a->models[i] = w->models[i];
        }
    }
    if (!ok || !layout_create_cell(s, index, w->seed, &a->layout, p))
        return false;
    generated_adapt(a->meshes, &a->layout);
    return true;
}

void cell_destroy(cell *a) {
    for (uint32_t i = 0; a->meshes && a->models && i < a->world->scene->mesh_count; i++) {
        if (a->models[i] != a->world->models[i])
            lod_model_destroy(a->models[i]);
        tile_destroy(&a->meshes[i].land.tile);
    }
    free(a->models);
    free(a->meshes);
    layout_destroy(&a->layout);
    *a = (cell){0};
}
