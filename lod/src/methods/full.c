/* No level of detail: the reference picture. */
#include "mesh/model.h"
#include "select/chains.h"

static lod_status build(const lod_setup *setup, uint32_t model, lod_built_model *built, lod_report *report) {
    (void)report;
    lod_levels *levels = built->chains;
    levels->measured = true;
    return lod_mesh_copy(&setup->allocator, &setup->models[model]->mesh, &levels->meshes[levels->count++]);
}

LOD_CHAIN_METHOD(full, build, .method.help = "no LOD: the reference picture");
