#include "error/measure.h"

#include "error/hausdorff.h"
#include "mesh/model.h"

#define ZERO_SHARE 1e-5 /* Of the radius. */

static bool is_finite(const lod_mesh *mesh) {
    for (const lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        if (!isfinite(v->position[0]) || !isfinite(v->position[1]) || !isfinite(v->position[2]))
            return false;
    return true;
}

lod_status lod_measure(const lod_reference *reference, const lod_mesh *mesh, float *error) {
    if (!mesh->index_count || !is_finite(mesh)) {
        *error = INFINITY;
        return LOD_OK;
    }
    lod_pool pool = lod_pool_create(&reference->allocator);
    lod_surface surface;
    double worst = greater(*error, reference->zero);
    lod_status status = lod_surface_create(&pool, mesh, &surface);
    if (status == LOD_OK)
        status =
            lod_hausdorff_distance(&reference->allocator, &reference->surface, &surface, reference->spacing, &worst);
    if (status == LOD_OK)
        worst = lod_appearance_error(&reference->looks, &surface, worst);
    *error = worst > reference->zero ? (float)worst : 0;
    return lod_pool_finish(&pool, status);
}

lod_status lod_reference_create(lod_pool *pool, const lod_model *model, const lod_mesh *seen,
                                lod_reference *reference) {
    const lod_mesh *full = &model->mesh;
    double edges = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(full); t++) {
        vec corner[3];
        lod_mesh_corners(full, t, corner);
        for (int i = 0; i < 3; i++)
            edges += sqrt(vec_distance2(corner[i], corner[(i + 1) % 3]));
    }
    /* The full mesh has few features narrower than two of its edges; a mesh of few faces needs samples inside them. */
    *reference = (lod_reference){.allocator = pool->allocator,
                                 .zero = ZERO_SHARE * model->bounds.radius,
                                 .spacing = lesser(2 * edges / full->index_count, model->bounds.radius / 32)};
    lod_status status = lod_surface_create(pool, full, &reference->surface);
    return status == LOD_OK && seen ? lod_looks_create(pool, model, seen, &reference->surface.bvh, &reference->looks)
                                    : status;
}

typedef struct measure_job {
    const lod_reference *reference;
    const lod_measurement_set *set;
} measure_job;

static void measure_one(void *context, uint32_t index) {
    const measure_job *job = context;
    const lod_allocator *allocator = &job->reference->allocator;
    lod_measurement *measurement = &job->set->measurements[index];
    lod_mesh made = {0};
    const lod_mesh *mesh = measurement->mesh ? measurement->mesh : &made;
    measurement->status =
        measurement->mesh ? LOD_OK : job->set->make(job->set->source, measurement->key, allocator, &made);
    measurement->triangles = lod_mesh_triangles(mesh);
    if (measurement->status == LOD_OK)
        measurement->status = lod_measure(job->reference, mesh, &measurement->error);
    lod_mesh_destroy(allocator, &made);
}

lod_status lod_measure_against(const lod_reference *reference, const lod_parallel *parallel,
                               const lod_measurement_set *set) {
    measure_job job = {reference, set};
    lod_parallel_for(parallel, set->count, measure_one, &job);
    for (uint32_t i = 0; i < set->count; i++)
        if (set->measurements[i].status != LOD_OK)
            return set->measurements[i].status;
    return LOD_OK;
}

lod_status lod_measure_meshes(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                              lod_report *report) {
    double start = lod_cpu_ms();
    lod_reference reference;
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_status status = lod_reference_create(&pool, model, set->distance_alone ? NULL : &model->mesh, &reference);
    if (status == LOD_OK)
        status = lod_measure_against(&reference, &setup->parallel, set);
    report->measure_ms += lod_cpu_ms() - start;
    return lod_pool_finish(&pool, status);
}

bool lod_measurement_is_dominated(const lod_measurement_set *set, uint32_t index) {
    const lod_measurement *own = &set->measurements[index];
    for (const lod_measurement *later = own + 1; later < set->measurements + set->count; later++)
        if (later->error <= own->error && later->triangles <= own->triangles)
            return true;
    return false;
}

static lod_status measure_alone(const lod_model *model, const lod_mesh *seen, const lod_mesh *mesh, float *error) {
    *error = 0;
    lod_reference reference;
    lod_mesh used = {0};
    lod_pool pool = lod_pool_create(&model->allocator);
    lod_status status = lod_reference_create(&pool, model, seen, &reference);
    if (status == LOD_OK)
        status = lod_mesh_compact(&model->allocator, mesh, &used, NULL);
    if (status == LOD_OK)
        status = lod_measure(&reference, &used, error);
    lod_mesh_destroy(&model->allocator, &used);
    return lod_pool_finish(&pool, status);
}

lod_status lod_model_measure(const lod_model *model, const lod_mesh *mesh, float *error) {
    return measure_alone(model, &model->mesh, mesh, error);
}

lod_status lod_model_distance(const lod_model *model, const lod_mesh *mesh, float *distance) {
    return measure_alone(model, NULL, mesh, distance);
}
