#include "methods/remesh_source.h"

#include "simplify/simplify.h"

static lod_status make_mesh(const void *source, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh) {
    const lod_remesh_source *r = source;
    return lod_model_remesh(&r->model, allocator, resolution, r->normal_weight, mesh);
}

static void add_entry(lod_remesh_source *r, uint32_t resolution, uint32_t triangles, float error) {
    r->resolutions[r->count] = resolution;
    r->triangles[r->count] = triangles;
    r->errors[r->count++] = error;
}

static lod_status measure_resolutions(const lod_setup *setup, uint32_t model, lod_remesh_source *r,
                                      lod_report *report) {
    lod_measurement measurements[LOD_MAX_MEASURED] = {0};
    lod_measurement_set set = {.measurements = measurements, .make = make_mesh, .source = r};
    /* Equal ratios down to the lowest resolution, except where that would be less than one apart. */
    for (uint32_t resolution = r->model.max_resolution; resolution > r->model.min_resolution; set.count++) {
        uint32_t left = LOD_MAX_MEASURED - set.count, lowest = r->model.min_resolution;
        double even = resolution * pow((double)lowest / resolution, 1.0 / left);
        resolution = (uint32_t)clamp(lesser(round(even), resolution - 1), lowest, resolution);
        measurements[set.count].key = resolution;
    }
    lod_status status = lod_measure_meshes(setup, setup->models[model], &set, report);
    add_entry(r, r->model.max_resolution, lod_mesh_triangles(&r->model.mesh), 0);
    for (uint32_t i = 0; status == LOD_OK && i < set.count; i++) {
        const lod_measurement *c = &measurements[i];
        if (c->triangles > 0 && c->triangles < r->triangles[r->count - 1] && c->error >= r->errors[r->count - 1] &&
            !lod_measurement_is_dominated(&set, i))
            add_entry(r, c->key, c->triangles, c->error);
    }
    if (!r->model.generator.generate)
        lod_report_coarsest(report, setup, model, r->triangles[r->count - 1]);
    return status;
}

lod_status lod_remesh_source_init(const lod_setup *setup, uint32_t model, float normal_weight, lod_remesh_source *r,
                                  lod_report *report) {
    *r = (lod_remesh_source){
        .model = *setup->models[model], .normal_weight = normal_weight, .measured = setup->policy == LOD_POLICY_ERROR};
    if (r->measured)
        return measure_resolutions(setup, model, r, report);
    r->count = r->model.max_resolution - r->model.min_resolution + 1;
    return LOD_OK;
}

lod_status lod_remesh_source_make(const void *source, uint32_t entry, const lod_allocator *allocator, lod_mesh *mesh) {
    assert(entry < ((const lod_remesh_source *)source)->count);
    const lod_remesh_source *r = source;
    uint32_t resolution = r->measured ? r->resolutions[entry] : r->model.max_resolution - entry;
    lod_status status = make_mesh(r, resolution, allocator, mesh);
    /* meshoptimizer can simplify a few open triangles to nothing, and the object must not vanish. */
    while (status == LOD_OK && !mesh->index_count && resolution < r->model.max_resolution) {
        lod_mesh_destroy(allocator, mesh);
        status = make_mesh(r, ++resolution, allocator, mesh);
    }
    return status;
}
