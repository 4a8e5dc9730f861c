/* The usual control: every object at one middling level, whatever its distance. */
#include "error/hausdorff.h"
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
        lod_reduce(allocator, &(lod_reduction){model, &model->mesh, half, (float)LOD_NORMAL_WEIGHT, NULL}, mesh);
    if (status != LOD_OK || mesh->index_count)
        return status;
    lod_mesh_destroy(allocator, mesh);
    return lod_mesh_copy(allocator, &model->mesh, mesh);
}

static lod_status build_level(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report) {
    lod_status status = make_halfway(setup->models[model], &setup->allocator, &levels->meshes[0]);
    levels->count = 1;
    if (status != LOD_OK || setup->policy != LOD_POLICY_ERROR)
        return status;
    lod_checkpoint checkpoint = {.mesh = &levels->meshes[0]};
    status =
        lod_survey_model(setup, setup->models[model], &(lod_survey){.checkpoints = &checkpoint, .count = 1}, report);
    lod_error_curve_add(&levels->curve, 0, checkpoint.error);
    return status;
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    return lod_chains_create(setup, build_level, state, report);
}

static lod_status extract(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    return lod_chains_extract(setup, build_level, max_triangles, extraction);
}

const lod_method lod_method_fixed = {.version = LOD_METHOD_VERSION,
                                     .name = "fixed",
                                     .help = "the control: halfway resolution, or half a model's triangles, everywhere",
                                     .create = create,
                                     .attach = lod_chains_attach,
                                     .destroy = lod_chains_destroy,
                                     .select = lod_chains_select_first,
                                     .extract = extract};
