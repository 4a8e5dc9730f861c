/* The usual control: every object at one middling level, whatever its distance. */
#include "mesh/mesh.h"
#include "mesh/model.h"
#include "methods/options.h"
#include "select/chains.h"
#include "simplify/simplify.h"

static lod_status make_halfway(const lod_model *model, const lod_allocator *allocator, lod_mesh *mesh) {
    if (model->generator.generate)
        return lod_model_remesh(model, allocator, (model->min_resolution + model->max_resolution) / 2, 0, mesh);
    uint32_t half = (uint32_t)greater(0.5 * lod_mesh_triangles(&model->mesh), LOD_MIN_TRIANGLES);
    lod_status status =
        lod_simplify(allocator, &(lod_simplify_def){model, &model->mesh, half, (float)LOD_NORMAL_WEIGHT, NULL}, mesh);
    if (status != LOD_OK || mesh->index_count)
        return status;
    lod_mesh_destroy(allocator, mesh);
    return lod_mesh_copy(allocator, &model->mesh, mesh);
}

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    lod_levels *levels = built->chains;
    lod_status status = make_halfway(setup->models[model], &setup->allocator, &levels->meshes[levels->count++]);
    return status == LOD_OK ? lod_levels_measure(setup, setup->models[model], levels, report) : status;
}

LOD_CHAIN_METHOD(fixed, build,
                 .method.help = "the control: halfway resolution, or half a model's triangles, everywhere");
