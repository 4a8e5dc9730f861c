#include "methods.h"

#include <string.h>

#include "mesh.h"
#include "model.h"

const char *const lod_switch_names[] = {"off", "on"};

const lod_method *lod_method_at(uint32_t index) {
    static const lod_method *const methods[] = {&lod_method_full,   &lod_method_fixed,    &lod_method_dlod,
                                                &lod_method_remesh, &lod_method_collapse, &lod_method_cluster};
    return index < sizeof methods / sizeof(const lod_method *) ? methods[index] : NULL;
}

const lod_method *lod_method_find(const char *name) {
    const lod_method *method = NULL;
    for (uint32_t i = 0; (method = lod_method_at(i)) != NULL; i++)
        if (strcmp(method->name, name) == 0)
            break;
    return method;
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
