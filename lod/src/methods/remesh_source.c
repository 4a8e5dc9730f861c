#include "methods/remesh_source.h"

#include "mesh/mesh.h"
#include "simplify/simplify.h"

static lod_status make_mesh(const void *source, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh) {
    const lod_recipe *r = source;
    return lod_model_remesh(&r->model, allocator, resolution, r->normal_weight, mesh);
}

static void add_entry(lod_recipe *r, uint32_t resolution, uint32_t triangles, float error) {
    r->resolutions[r->count] = resolution;
    r->triangles[r->count] = triangles;
    r->errors[r->count++] = error;
}

static lod_status measure_recipe(const lod_setup *setup, uint32_t model, lod_recipe *r, lod_report *report) {
    lod_checkpoint checkpoints[LOD_CHECKPOINTS] = {0};
    lod_survey survey = {.checkpoints = checkpoints, .make = make_mesh, .source = r};
    /* Equal ratios down to the lowest resolution, except where that would be less than one apart. */
    for (uint32_t resolution = r->model.max_resolution; resolution > r->model.min_resolution; survey.count++) {
        uint32_t left = LOD_CHECKPOINTS - survey.count, lowest = r->model.min_resolution;
        double even = resolution * pow((double)lowest / resolution, 1.0 / left);
        resolution = (uint32_t)clamp(lesser(round(even), resolution - 1), lowest, resolution);
        checkpoints[survey.count].key = resolution;
    }
    lod_status status = lod_survey_model(setup, setup->models[model], &survey, report);
    add_entry(r, r->model.max_resolution, lod_mesh_triangles(&r->model.mesh), 0);
    for (uint32_t i = 0; status == LOD_OK && i < survey.count; i++) {
        const lod_checkpoint *c = &checkpoints[i];
        if (c->triangles > 0 && c->triangles < r->triangles[r->count - 1] && c->error >= r->errors[r->count - 1] &&
            !lod_survey_is_outdone(&survey, i))
            add_entry(r, c->key, c->triangles, c->error);
    }
    if (!r->model.generator.generate)
        lod_report_coarsest(report, setup, model, r->triangles[r->count - 1]);
    return status;
}

lod_status lod_recipe_write(const lod_setup *setup, uint32_t model, float normal_weight, lod_recipe *r,
                            lod_report *report) {
    *r = (lod_recipe){
        .model = *setup->models[model], .normal_weight = normal_weight, .measured = setup->policy == LOD_POLICY_ERROR};
    if (r->measured)
        return measure_recipe(setup, model, r, report);
    r->count = r->model.max_resolution - r->model.min_resolution + 1;
    return LOD_OK;
}

lod_status lod_recipe_make(const void *recipe, uint32_t entry, const lod_allocator *allocator, lod_mesh *mesh) {
    const lod_recipe *r = recipe;
    uint32_t resolution = r->measured ? r->resolutions[entry] : r->model.max_resolution - entry;
    lod_status status = make_mesh(r, resolution, allocator, mesh);
    /* meshoptimizer can simplify a few open triangles to nothing, and the object must not vanish. */
    while (status == LOD_OK && !mesh->index_count && resolution < r->model.max_resolution) {
        lod_mesh_destroy(allocator, mesh);
        status = make_mesh(r, ++resolution, allocator, mesh);
    }
    return status;
}
