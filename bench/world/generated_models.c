#include "world/generated_models.h"

#include "terrain.h"
#include "tree.h"

bool generated_shape(const scene_mesh *source, const model_place *place, problem *p) {
    const shape *s = &place->mesh->shape;
    lod_generator generator = shape_generator(s, source->min_resolution, source->resolution);
    if (s->kind == &shape_terrain) {
        tile *land = &place->mesh->land.tile;
        if (!check_lod(terrain_shape_tile(s, source->resolution, place->allocator, land), NULL, p))
            return false;
        generator = tile_generator(land);
        generator.min_resolution = source->min_resolution;
    }
    lod_model_def def = lod_model_def_default();
    def.generator = &generator;
    def.one_sided = s->kind != &shape_tree;
    def.material = place->material;
    def.skin = place->mesh->skin.pose_count ? &place->mesh->skin : NULL;
    lod_material materials[2];
    def.material_count = s->kind == &shape_tree ? 2 : 1;
    for (uint32_t i = 0; i < def.material_count; i++)
        materials[i] = scene_materials_describe(place->materials, place->material + i);
    def.materials = materials;
    if (place->allocator)
        def.allocator = *place->allocator;
    lod_error error;
    return check_lod(lod_model_create(&def, place->model, &error), &error, p);
}

bool generated_tile(const ground *g, uint32_t seed, uint32_t number, int64_t cell_index, const model_place *place,
                    problem *p) {
    world_mesh *mesh = place->mesh;
    const int32_t at[2] = {(int32_t)(number % g->tiles[0]), (int32_t)(number / g->tiles[0] - cell_index * g->tiles[1])};
    lod_error error;
    bool ok = check_lod(ground_tile_create(g, seed, at, place->allocator, &mesh->land), NULL, p) &&
              check_lod(ground_tile_model(&mesh->land, place->material, place->model, &error), &error, p);
    for (int axis = 0; axis < 3; axis++)
        mesh->offset[axis] = mesh->land.object.transform[axis][3];
    return ok;
}

void generated_adapt(const world_mesh *meshes, layout *l) {
    for (uint32_t i = 0; i < l->count; i++) {
        lod_object *object = &l->objects[i];
        const world_mesh *mesh = &meshes[object->model];
        for (int axis = 0; axis < 3; axis++) {
            float *row = object->transform[axis];
            row[3] = (float)(row[3] + row[0] * mesh->offset[0] + row[1] * mesh->offset[1] + row[2] * mesh->offset[2]);
        }
        if (mesh->untinted)
            l->tints[i] = (tint){{255, 255, 255, 255}};
    }
}
