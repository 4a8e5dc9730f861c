#include "mesh/model.h"

#include <string.h>

#include "core/union_find.h"
#include "mesh/charts.h"
#include "mesh/doubled_faces.h"
#include "skin/bindings.h"
#include "skin/posed_bounds.h"

/* Beyond these the squares of lengths leave a float's range, in meshoptimizer and in shaders. */
#define MAX_COORDINATE 1e15
#define MIN_RADIUS 1e-15

lod_model_def lod_model_def_default(void) {
    return (lod_model_def){0};
}

lod_material lod_material_default(void) {
    lod_material material = {.roughness = 1, .normal_scale = 1, .occlusion_strength = 1};
    for (lod_map *map = material.maps; map < material.maps + LOD_MAP_SLOTS; map++)
        map->transform[0][0] = map->transform[1][1] = 1;
    return material;
}

static bool all_within(const float *values, int count, double limit) {
    for (int i = 0; i < count; i++)
        if (!(fabsf(values[i]) <= limit))
            return false;
    return true;
}

static lod_status check_mesh(const lod_mesh *mesh, bool has_uv1, const lod_skin *skin, lod_error *error) {
    if (!mesh->vertices || !mesh->indices || !mesh->index_count || mesh->index_count % 3)
        return lod_refuse(error, "mesh", "it needs one or more whole triangles");
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count)
            return lod_refuse(error, "mesh", "an index is past the last vertex");
        const lod_vertex *vertex = &mesh->vertices[mesh->indices[i]];
        if (!all_within(vertex->position, 3, MAX_COORDINATE) || !all_within(vertex->normal, 3, MAX_COORDINATE) ||
            !all_within(vertex->uv, 2, MAX_COORDINATE) || (has_uv1 && !all_within(vertex->uv1, 2, MAX_COORDINATE)))
            return lod_refuse(error, "mesh", "a vertex holds a value that is not a number or is beyond 1e15");
        if (vertex->material != mesh->vertices[mesh->indices[i - i % 3]].material)
            return lod_refuse(error, "mesh", "a triangle has more than one material");
        if (skin && vertex->binding >= skin->binding_count)
            return lod_refuse(error, "mesh", "a vertex names a binding past the last");
    }
    return LOD_OK;
}

/* A triangle that a pose opens up is kept. */
static void drop_degenerate_triangles(const lod_key_poses *poses, lod_mesh *mesh) {
    uint32_t kept = 0;
    for (size_t first = 0; first < mesh->index_count; first += 3) {
        bool whole = true;
        for (size_t i = 0; i < 3; i++) {
            const lod_vertex *a = &mesh->vertices[mesh->indices[first + i]],
                             *b = &mesh->vertices[mesh->indices[first + (i + 1) % 3]];
            whole = whole &&
                    (vec_distance2(vec_load(a->position), vec_load(b->position)) > 0 || lod_vertices_part(poses, a, b));
        }
        if (whole)
            memmove(&mesh->indices[3 * (size_t)kept++], &mesh->indices[first], 3 * sizeof(uint32_t));
    }
    mesh->index_count = 3 * kept;
}

/* Clears the members that the def has not asked for. */
static void clear_unused(const lod_model_def *def, bool has_skin, lod_mesh *mesh) {
    for (lod_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++) {
        vertex->chart = 0;
        vertex->binding = has_skin ? vertex->binding : 0;
        if (!def->has_uv1_or_tangents) {
            memset(vertex->uv1, 0, sizeof vertex->uv1);
            memset(vertex->tangent, 0, sizeof vertex->tangent);
        }
    }
}

/* Equal bindings become one first, so that they make no seam. */
static lod_status weld_skinned(const lod_model_def *def, const lod_skin *skin, const lod_mesh *mesh, lod_mesh *welded) {
    lod_mesh copy = {0};
    uint32_t *firsts = lod_allocate(&def->allocator, skin->binding_count, sizeof *firsts);
    lod_status status = firsts ? lod_bindings_find_equal(&def->allocator, skin, firsts) : LOD_NO_MEMORY;
    status = status == LOD_OK ? lod_mesh_compact(&def->allocator, mesh, &copy, NULL) : status;
    for (uint32_t v = 0; v < copy.vertex_count; v++)
        copy.vertices[v].binding = firsts[copy.vertices[v].binding];
    if (status == LOD_OK) {
        clear_unused(def, true, &copy);
        status = lod_mesh_weld(&def->allocator, &copy, welded);
    }
    lod_mesh_destroy(&def->allocator, &copy);
    lod_release(&def->allocator, firsts);
    return status;
}

/* The first mesh of a model with a skin chooses its key poses. */
static lod_status prepare_mesh(lod_model *model, const lod_model_def *def, const lod_mesh *mesh, lod_mesh *prepared,
                               lod_error *error) {
    const lod_allocator *allocator = &def->allocator;
    const lod_skin *skin = model->poses ? &model->poses->skin : def->skin;
    if (check_mesh(mesh, def->has_uv1_or_tangents, skin, error) != LOD_OK)
        return LOD_INVALID;
    lod_mesh welded = {0};
    lod_status status =
        skin ? weld_skinned(def, skin, mesh, &welded)
             : lod_mesh_weld_by(allocator, mesh, def->has_uv1_or_tangents ? LOD_WELD_EXACT : LOD_WELD_BASIC, &welded);
    if (status == LOD_OK && skin && !model->poses) {
        status = lod_key_poses_create(allocator, skin, &welded, lod_mesh_bounds(&welded).radius, &model->own_poses);
        model->poses = model->own_poses;
    }
    if (status == LOD_OK) {
        drop_degenerate_triangles(model->poses, &welded);
        clear_unused(def, skin != NULL, &welded);
        status = lod_mesh_split_mirrors(allocator, &welded);
    }
    if (status == LOD_OK)
        status = lod_mesh_optimize(allocator, &welded, prepared, NULL);
    lod_mesh_destroy(allocator, &welded);
    if (status != LOD_OK)
        return lod_set_error(error, status);
    return prepared->index_count ? LOD_OK : lod_refuse(error, "mesh", "every triangle has two corners in one place");
}

static lod_status count_components(lod_model *model) {
    const lod_mesh *mesh = &model->mesh;
    for (uint32_t first = 0; first < mesh->index_count; first += lod_mesh_material_run(mesh, first))
        model->material_count++;
    uint32_t *points = lod_allocate(&model->allocator, mesh->vertex_count, sizeof *points);
    lod_status status = points ? lod_mesh_find_points(&model->allocator, mesh, points) : LOD_NO_MEMORY;
    if (status == LOD_OK) {
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            model->split_vertices += points[v] != v;
        lod_union_find_join_triangles(points, mesh->vertex_count, mesh->indices, mesh->index_count);
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            model->component_count += points[v] == v;
    }
    lod_release(&model->allocator, points);
    return status;
}

static lod_status look_for_twins(lod_model *model) {
    lod_pool pool = lod_pool_create(&model->allocator);
    bool *twins;
    lod_status status = lod_find_twins(&pool, &model->mesh, &twins);
    model->has_twins = twins != NULL;
    return lod_pool_finish(&pool, status);
}

static lod_status take_mesh(lod_model *model, const lod_model_def *def, const lod_mesh *mesh, lod_error *error) {
    lod_status status = prepare_mesh(model, def, mesh, &model->mesh, error);
    if (status != LOD_OK)
        return status;
    model->bounds = model->posed_bounds = lod_mesh_bounds(&model->mesh);
    if (model->bounds.radius < MIN_RADIUS)
        return lod_refuse(error, "mesh", "it is less than 1e-15 across");
    status = count_components(model);
    if (status == LOD_OK && model->poses)
        status = lod_posed_bounds(&model->allocator, &model->poses->skin, &model->mesh, &model->posed_bounds);
    if (status == LOD_OK)
        status = look_for_twins(model);
    if (status == LOD_OK && model->keeps_border)
        status = lod_border_create(def, &model->mesh, model->component_count, &model->border);
    /* A generator's other resolutions would lack the numbers. */
    if (status == LOD_OK && (model->split_vertices || model->component_count > 1) && !model->generator.generate)
        status = lod_charts_number(&model->allocator, &model->mesh, &model->chart_widths);
    if (status == LOD_OK && model->chart_widths)
        status = lod_clearances_find(model, &model->clearances);
    return lod_set_error(error, status);
}

static lod_status take_levels(lod_model *model, const lod_model_def *def, lod_error *error) {
    if (!def->levels || def->level_count > LOD_MAX_AUTHORED_LEVELS)
        return lod_refuse(error, "levels", "missing, or more than 64");
    model->authored = lod_allocate(&model->allocator, def->level_count, sizeof *model->authored);
    if (!model->authored)
        return lod_set_error(error, LOD_NO_MEMORY);
    lod_status status = LOD_OK;
    for (uint32_t i = 0; status == LOD_OK && i < def->level_count; i++) {
        float height = model->screen_heights[i] = def->levels[i].screen_height,
              before = i ? model->screen_heights[i - 1] : INFINITY;
        if (!def->levels[i].mesh || !(model->screen_heights[0] == 0 ? height == 0 : height > 0 && height < before))
            return lod_refuse(error, "levels", "each needs a mesh, and the screen heights must fall or all be 0");
        model->stated_errors[i] = def->levels[i].error;
        if (!(def->levels[i].error >= 0 && isfinite(def->levels[i].error)))
            return lod_refuse(error, "levels", "an error is negative, or is not a number");
        status = prepare_mesh(model, def, def->levels[i].mesh, &model->authored[model->authored_count++], error);
    }
    return status;
}

static bool is_sound_material(const lod_material *m) {
    const float factors[] = {m->metallic,    m->roughness,   m->normal_scale, m->occlusion_strength,
                             m->emissive[0], m->emissive[1], m->emissive[2],  m->alpha_cutoff};
    bool sound = all_within(factors, sizeof factors / sizeof *factors, MAX_COORDINATE);
    for (const lod_map *map = m->maps; map < m->maps + LOD_MAP_SLOTS; map++)
        sound =
            sound && (!map->texels || (map->width && map->height && all_within(map->transform[0], 3, MAX_COORDINATE) &&
                                       all_within(map->transform[1], 3, MAX_COORDINATE)));
    return sound;
}

static lod_status take_materials(lod_model *model, const lod_model_def *def, lod_error *error) {
    for (uint32_t v = 0; v < model->mesh.vertex_count; v++)
        if (!def->materials || model->mesh.vertices[v].material >= def->material_count)
            return lod_refuse(error, "materials", "missing, or a vertex names one past the last");
    for (uint32_t i = 0; i < def->material_count; i++)
        if (!is_sound_material(&def->materials[i]))
            return lod_refuse(error, "materials", "one has an empty map, or a value that is not a number");
    model->materials = model->own_materials =
        lod_allocate(&model->allocator, def->material_count, sizeof(lod_material));
    if (!model->materials)
        return lod_set_error(error, LOD_NO_MEMORY);
    memcpy(model->own_materials, def->materials, def->material_count * sizeof(lod_material));
    return LOD_OK;
}

static lod_status take_generator(lod_model *model, const lod_model_def *def, lod_error *error) {
    const lod_generator *generator = def->generator;
    if (!generator->generate || !generator->count_triangles || !generator->min_resolution ||
        generator->min_resolution > generator->max_resolution)
        return lod_refuse(error, "generator", "it needs both functions, and resolutions that rise from 1 or more");
    model->generator = *generator;
    lod_mesh mesh = {0};
    lod_status status = generator->generate(generator->user, generator->max_resolution, &model->allocator, &mesh);
    status = status == LOD_OK ? take_mesh(model, def, &mesh, error) : lod_set_error(error, status);
    lod_mesh_destroy(&model->allocator, &mesh);
    return status;
}

static lod_status tabulate_resolutions(lod_model *model) {
    const lod_generator *generator = &model->generator;
    uint32_t full = lod_mesh_triangles(&model->mesh);
    model->max_resolution = generator->generate ? generator->max_resolution : (uint32_t)ceil(sqrt(full));
    double lowest = sqrt(greater(LOD_MIN_TRIANGLES, model->border.floor));
    model->min_resolution =
        generator->generate ? generator->min_resolution : (uint32_t)lesser(lowest, model->max_resolution);
    uint32_t last = model->max_resolution - model->min_resolution;
    model->triangles = lod_allocate(&model->allocator, (size_t)last + 1, sizeof(uint32_t));
    if (!model->triangles)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < last; i++) {
        uint32_t r = model->min_resolution + i;
        model->triangles[i] = generator->generate ? generator->count_triangles(generator->user, r) : r * r;
    }
    model->triangles[last] = full;
    return LOD_OK;
}

static lod_status create(const lod_model_def *def, const lod_key_poses *poses, lod_model **model, lod_error *error) {
    *model = NULL;
    if ((def->mesh != NULL) == (def->generator != NULL))
        return lod_refuse(error, "model", "give either a mesh or a generator");
    if (def->skin && lod_skin_check(def->skin, error) != LOD_OK)
        return LOD_INVALID;
    lod_model *made = lod_allocate(&def->allocator, 1, sizeof *made);
    if (!made)
        return lod_set_error(error, LOD_NO_MEMORY);
    made->allocator = def->allocator;
    made->material = def->material;
    made->one_sided = def->one_sided;
    made->keeps_border = def->keeps_border;
    made->no_impostor = def->no_impostor || def->keeps_border || def->skin; /* One would open cracks, or stand still. */
    made->poses = poses;
    lod_status status = def->generator ? take_generator(made, def, error) : take_mesh(made, def, def->mesh, error);
    if (status == LOD_OK && def->level_count)
        status = take_levels(made, def, error);
    if (status == LOD_OK && def->material_count)
        status = take_materials(made, def, error);
    if (status == LOD_OK)
        status = lod_set_error(error, tabulate_resolutions(made));
    if (status == LOD_OK)
        *model = made;
    else
        lod_model_destroy(made);
    return status;
}

lod_status lod_model_create(const lod_model_def *def, lod_model **model, lod_error *error) {
    return create(def, NULL, model, error);
}

lod_status lod_model_create_part(const lod_allocator *allocator, const lod_model *whole, const lod_mesh *mesh,
                                 lod_model **part) {
    lod_model_def def = {.mesh = mesh,
                         .material = whole->material,
                         .allocator = *allocator,
                         .one_sided = whole->one_sided,
                         .has_uv1_or_tangents = true};
    float(*points)[3] = lod_allocate(allocator, whole->keeps_border ? mesh->index_count : 1, sizeof *points);
    if (!points)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (lod_border_has(&whole->border, mesh->vertices[mesh->indices[i]].position))
            memcpy(points[def.shared_point_count++], mesh->vertices[mesh->indices[i]].position, sizeof *points);
    def.shared_points = (const float(*)[3])points;
    def.keeps_border = def.shared_point_count > 0;
    lod_status status = create(&def, whole->poses, part, NULL);
    if (*part)
        (*part)->materials = whole->materials;
    lod_release(allocator, points);
    return status;
}

void lod_model_destroy(lod_model *model) {
    if (!model)
        return;
    lod_allocator allocator = model->allocator;
    lod_mesh_destroy(&allocator, &model->mesh);
    for (uint32_t i = 0; i < model->authored_count; i++)
        lod_mesh_destroy(&allocator, &model->authored[i]);
    lod_key_poses_destroy(model->own_poses);
    lod_border_destroy(&allocator, &model->border);
    lod_release(&allocator, model->own_materials);
    lod_release(&allocator, model->authored);
    lod_release(&allocator, model->chart_widths);
    lod_release(&allocator, model->clearances);
    lod_release(&allocator, model->triangles);
    lod_release(&allocator, model);
}

const lod_mesh *lod_model_mesh(const lod_model *model) {
    return &model->mesh;
}

lod_bounds lod_model_bounds(const lod_model *model) {
    return model->posed_bounds;
}

uint32_t lod_model_material(const lod_model *model) {
    return model->material;
}

bool lod_model_keeps_border(const lod_model *model) {
    return model->keeps_border;
}

float lod_model_triangles_at(const lod_model *model, float resolution) {
    double above = clamp(resolution, model->min_resolution, model->max_resolution) - model->min_resolution;
    uint32_t below = (uint32_t)above;
    double share = above - below, count = model->triangles[below];
    return (float)(share > 0 ? count + share * (model->triangles[below + 1] - count) : count);
}

void lod_report_coarsest(lod_report *report, const lod_setup *setup, uint32_t model, uint32_t triangles) {
    const lod_model *own = setup->models[model];
    double spare = (double)triangles - own->border.floor; /* A kept border's triangles are no simplifier's fault. */
    if (spare > LOD_COARSE_ENOUGH && 50 * spare > lod_mesh_triangles(&own->mesh) &&
        triangles > report->stalled_triangles) {
        report->stalled_model = model;
        report->stalled_triangles = triangles;
    }
}
