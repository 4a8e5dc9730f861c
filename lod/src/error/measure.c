#include "error/measure.h"

#include "error/hausdorff.h"
#include "mesh/model.h"

#define ZERO_SHARE 1e-5 /* Of the radius. */

static bool is_sound(const lod_mesh *mesh, const lod_key_poses *poses) {
    for (const lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        if (!isfinite(v->position[0]) || !isfinite(v->position[1]) || !isfinite(v->position[2]) ||
            (poses && v->binding >= poses->skin.binding_count))
            return false;
    return true;
}

static lod_status measure_poses(lod_pool *pool, const lod_reference *reference, const lod_surface *surface,
                                const lod_morph_state *morph, double *worst) {
    lod_posed_surface posed;
    if (lod_posed_surface_create(pool, reference->posed.poses, surface, morph, &posed) != LOD_OK)
        return LOD_NO_MEMORY;
    lod_posed_search there = {&posed, &reference->posed, *worst, 0};
    lod_posed_search_all(&there);
    lod_posed_search back = {&reference->posed, &posed, there.worst, 0};
    lod_posed_search_all(&back);
    *worst = back.worst;
    return LOD_OK;
}

lod_status lod_measure_morph(const lod_reference *reference, const lod_mesh *mesh, const lod_morph_state *morph,
                             float *error) {
    const lod_key_poses *poses = reference->posed.poses;
    if (!mesh->index_count || !is_sound(mesh, poses)) {
        *error = INFINITY;
        return LOD_OK;
    }
    lod_pool pool = lod_pool_create(&reference->allocator);
    lod_surface surface;
    /* A pose that enlarges the whole model enlarges every error of the bind pose. */
    const double scale = poses ? poses->common_scale : 1;
    double worst = greater(*error, reference->zero) / scale;
    lod_status status = lod_surface_create(&pool, mesh, &surface);
    if (status == LOD_OK)
        status =
            lod_hausdorff_distance(&reference->allocator, &reference->surface, &surface, reference->spacing, &worst);
    if (status == LOD_OK)
        worst = lod_appearance_error(&reference->looks, &surface, worst);
    worst *= scale;
    if (status == LOD_OK && poses)
        status = measure_poses(&pool, reference, &surface, morph, &worst);
    *error = (float)worst > (float)reference->zero ? (float)worst : 0;
    return lod_pool_finish(&pool, status);
}

lod_status lod_measure(const lod_reference *reference, const lod_mesh *mesh, float *error) {
    return lod_measure_morph(reference, mesh, NULL, error);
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
                                 .zero = ZERO_SHARE * greater(model->bounds.radius, model->posed_bounds.radius),
                                 .spacing = lesser(2 * edges / full->index_count, model->bounds.radius / 32)};
    lod_status status = lod_surface_create(pool, full, &reference->surface);
    if (status == LOD_OK && model->poses)
        status = lod_posed_surface_create(pool, model->poses, &reference->surface, NULL, &reference->posed);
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
