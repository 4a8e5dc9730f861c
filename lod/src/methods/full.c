/* No level of detail: the reference picture. */
#include "mesh/mesh.h"
#include "mesh/model.h"
#include "methods/options.h"
#include "select/chains.h"

static lod_status build_level(const lod_setup *setup, uint32_t model, lod_levels *levels, lod_report *report) {
    (void)report;
    levels->count = 1;
    lod_error_curve_add(&levels->curve, 0, 0);
    return lod_mesh_copy(&setup->allocator, &setup->models[model]->mesh, &levels->meshes[0]);
}

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    return lod_chains_create(setup, build_level, state, report);
}

static lod_status extract(const lod_setup *setup, uint32_t max_triangles, lod_extraction *extraction) {
    return lod_chains_extract(setup, build_level, max_triangles, extraction);
}

const lod_method lod_method_full = {.version = LOD_METHOD_VERSION,
                                    .name = "full",
                                    .help = "no LOD: the reference picture",
                                    .create = create,
                                    .attach = lod_chains_attach,
                                    .destroy = lod_chains_destroy,
                                    .select = lod_chains_select_first,
                                    .extract = extract};
