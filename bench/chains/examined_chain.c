#include "chains/examined_chain.h"

#include "error/measure.h"
#include "mesh/mesh.h"
#include "platform/machine.h"

static bool measure_distances(const examined_chain *c, const lod_model *model, const lod_mesh *levels,
                              double *distances, problem *p) {
    const uint32_t count = c->source->asset.level_count;
    lod_measurement all[ASSET_MAX_LEVELS] = {{0}};
    for (uint32_t i = 1; i < count; i++)
        all[i].mesh = &levels[i];
    const lod_measurement_set set = {.measurements = all + 1, .count = count - 1, .distance_alone = true};
    if (count > 1 &&
        !check_lod(lod_measure_meshes(&(lod_setup){.parallel = machine_parallel()}, model, &set, &(lod_report){0}),
                   NULL, p))
        return false;
    for (uint32_t i = 1; i < count; i++)
        distances[i] = all[i].error / c->frame.radius;
    return true;
}

static bool make_models(examined_chain *c, problem *p) {
    asset first = c->source->asset;
    const model_options options = {.first_material = c->source->first_material};
    first.level_count = 1;
    for (uint32_t i = 0; i < c->source->asset.level_count; i++) {
        c->at_rest[i] = first.rig ? (lod_mesh){0} : first.levels[i];
        if (first.rig && (lod_mesh_copy(NULL, &first.levels[i], &c->at_rest[i]) != LOD_OK ||
                          !rig_pose_mesh(first.rig, NULL, 0, &c->at_rest[i])))
            return FAIL_MEMORY(p);
    }
    const bool ok = loaded_model(&first, &options, &c->model, p);
    c->still = first.rig ? NULL : c->model;
    first.levels[0] = c->at_rest[0];
    first.rig = NULL;
    return ok && (c->still || loaded_model(&first, &options, &c->still, p));
}

/* One that merely agrees with the stated error, by another tool's idea of the radius, is passed over. */
static void take_nearest(double *nearest, double distance) {
    *nearest = distance > 0 && (*nearest == 0 || distance < (*nearest - 1) / 2) ? distance : *nearest;
}

void examined_chain_restate(examined_chain *c, uint32_t level, double error) {
    c->stated_errors[level] = error;
    c->switches[level] = error > 0 ? 1 + viewing_gap(&c->table->viewing, error) : 0;
    c->levels[level].error = error > 0 ? error : c->distances[level];
}

/* A scene's heights replace all that the model's own file says. */
static void find_switch(examined_chain *c, uint32_t level) {
    const viewing *v = &c->table->viewing;
    const stated_switch stated = stated_switch_scaled(c->source->asset.switches[level], 1.0 / c->frame.radius);
    const double height = c->source->screen_heights[level];
    examined_chain_restate(c, level, stated.error);
    take_nearest(&c->switches[level], stated.distance);
    take_nearest(&c->switches[level], sqrt(viewing_coverage(v, stated.coverage_radius, 1)));
    c->switches[level] = height > 0 ? 1 / (height * viewing_tangent(v)) : c->switches[level];
}

bool examined_chain_create(turntable *t, const file_chain *source, const lod_sphere *frame, examined_chain *c,
                           problem *p) {
    const asset *a = &source->asset;
    *c = (examined_chain){.table = t,
                          .source = source,
                          .judged = {c->levels, a->level_count},
                          .reference = {.table = t, .full = c->exhibits}};
    if (!make_models(c, p))
        return false;
    const lod_bounds bounds = lod_mesh_bounds(c->at_rest);
    c->frame = frame ? *frame : (lod_sphere){{bounds.center[0], bounds.center[1], bounds.center[2]}, bounds.radius};
    bool ok = full_surface_create(c->at_rest, a->materials, &c->surface, p) &&
              measure_distances(c, c->model, a->levels, c->distances, p);
    memcpy(c->distances_at_rest, c->distances, sizeof c->distances);
    ok = ok && (!a->rig || measure_distances(c, c->still, c->at_rest, c->distances_at_rest, p));
    for (uint32_t i = 0; ok && i < a->level_count; i++) {
        c->levels[i] =
            (judged_level){.exhibit = i ? &c->exhibits[i] : NULL, .triangles = lod_mesh_triangles(&a->levels[i])};
        find_switch(c, i);
        ok = exhibit_add(t, &(exhibit_part){.geometry.mesh = c->at_rest[i], .first_material = source->first_material},
                         c->frame, &c->exhibits[i], p);
    }
    return ok;
}

void examined_chain_destroy(examined_chain *c) {
    for (uint32_t i = 0; c->source && i < c->source->asset.level_count; i++) {
        exhibit_destroy(c->table, &c->exhibits[i]);
        if (c->source->asset.rig)
            lod_mesh_destroy(NULL, &c->at_rest[i]);
    }
    tradeoff_reference_destroy(&c->reference);
    full_surface_destroy(&c->surface);
    if (c->still != c->model)
        lod_model_destroy(c->still);
    lod_model_destroy(c->model);
    *c = (examined_chain){0};
}

double examined_chain_switch(const examined_chain *c, uint32_t level) {
    return c->switches[level] > 0 ? c->switches[level]
                                  : 1 + viewing_gap(&c->table->viewing, lesser(c->distances[level], 2));
}
