#include "error/hausdorff.h"

#include "mesh/model.h"

#define ZERO_SHARE 1e-5 /* Of the radius. */

/* Every triangle is cut in four, which samples each of its edges, and the quarters are bisected down to the spacing. */
enum {
    MAX_DEPTH = 12
};

/* After that, a triangle is bisected again only while it comes this close to the worst distance so far. */
static const double refine_above[] = {0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98};
#define REFINEMENTS (sizeof refine_above / sizeof *refine_above)

typedef lod_point_distance sample;

typedef struct search {
    const lod_bvh *target;
    double spacing, worst;
} search;

static sample take_sample(search *s, vec position, uint32_t hint) {
    double distance = lod_bvh_distance(s->target, position, refine_above[0] * s->worst, &hint);
    s->worst = greater(s->worst, distance);
    return (sample){position, distance, hint};
}

/* Distance from one triangle is convex, so if all three corners are near it, so is everything between them. */
static bool near_one_triangle(const search *s, const sample *a, const sample *b, const sample *c) {
    return (b->nearest == a->nearest || lod_bvh_distance_to(s->target, b->position, a->nearest) <= s->worst) &&
           (c->nearest == a->nearest || lod_bvh_distance_to(s->target, c->position, a->nearest) <= s->worst);
}

static void bisect(search *s, const sample *const corner[3], int depth, size_t refinements) {
    int first = 0;
    double longest2 = 0;
    for (int i = 0; i < 3; i++) {
        double length2 = vec_distance2(corner[i]->position, corner[(i + 1) % 3]->position);
        if (length2 > longest2) {
            longest2 = length2;
            first = i;
        }
    }
    const sample *a = corner[first], *b = corner[(first + 1) % 3], *c = corner[(first + 2) % 3];
    double longest = sqrt(longest2), farthest = greater(a->distance, greater(b->distance, c->distance));
    /* No point of a triangle is further from a corner than its longest edge over the root of 3. */
    if (farthest + 0.58 * longest <= s->worst)
        return;
    bool sparse = depth < MAX_DEPTH && longest > greater(s->spacing, 2 * s->worst);
    if (!sparse && (refinements == REFINEMENTS || farthest <= refine_above[refinements++] * s->worst))
        return;
    if (near_one_triangle(s, c, a, b))
        return;
    sample middle = take_sample(s, vec_middle(a->position, b->position), c->nearest);
    bisect(s, (const sample *const[]){a, &middle, c}, depth + 1, refinements);
    bisect(s, (const sample *const[]){&middle, b, c}, depth + 1, refinements);
}

static void search_triangle(search *s, const sample *a, const sample *b, const sample *c) {
    if (near_one_triangle(s, a, b, c))
        return;
    sample ab = take_sample(s, vec_middle(a->position, b->position), a->nearest);
    sample bc = take_sample(s, vec_middle(b->position, c->position), b->nearest);
    sample ca = take_sample(s, vec_middle(c->position, a->position), c->nearest);
    const sample *const quarters[4][3] = {{a, &ab, &ca}, {&ab, b, &bc}, {&ca, &bc, c}, {&ab, &bc, &ca}};
    for (int i = 0; i < 4; i++)
        bisect(s, quarters[i], 0, 0);
}

double lod_hausdorff_point(const lod_hausdorff *hausdorff, vec position, double worst, lod_point_distance *point) {
    search s = {&hausdorff->bvh, hausdorff->incremental_spacing, worst};
    *point = take_sample(&s, position, point->nearest);
    return s.worst;
}

double lod_hausdorff_triangle(const lod_hausdorff *hausdorff, const lod_point_distance *const corner[3], double worst) {
    search s = {&hausdorff->bvh, hausdorff->incremental_spacing, worst};
    search_triangle(&s, corner[0], corner[1], corner[2]);
    return s.worst;
}

/* Vertices go first: the higher the worst distance starts, the less the faces need to be searched. */
static void search_mesh(search *s, const lod_mesh *mesh, sample *samples) {
    uint32_t hint = 0;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        samples[v] = take_sample(s, vec_load(mesh->vertices[v].position), hint);
        hint = samples[v].nearest;
    }
    for (const uint32_t *index = mesh->indices; index < mesh->indices + mesh->index_count; index += 3)
        search_triangle(s, &samples[index[0]], &samples[index[1]], &samples[index[2]]);
}

lod_status lod_hausdorff_one_sided(const lod_hausdorff *hausdorff, const lod_mesh *from, const lod_bvh *to,
                                   double *worst) {
    sample *samples = lod_allocate(&hausdorff->allocator, from->vertex_count, sizeof *samples);
    if (!samples)
        return LOD_NO_MEMORY;
    search s = {to, hausdorff->spacing, *worst};
    search_mesh(&s, from, samples);
    *worst = s.worst;
    lod_release(&hausdorff->allocator, samples);
    return LOD_OK;
}

static lod_status measure(const lod_hausdorff *hausdorff, const lod_mesh *mesh, float *error) {
    if (!mesh->index_count) {
        *error = INFINITY;
        return LOD_OK;
    }
    lod_pool pool = lod_pool_create(&hausdorff->allocator);
    lod_bvh bvh;
    double worst = greater(*error, hausdorff->zero);
    lod_status status = lod_bvh_create(&pool, mesh, &bvh);
    if (status == LOD_OK)
        status = lod_hausdorff_one_sided(hausdorff, hausdorff->full, &bvh, &worst);
    if (status == LOD_OK)
        status = lod_hausdorff_one_sided(hausdorff, mesh, &hausdorff->bvh, &worst);
    if (status == LOD_OK)
        worst = lod_appearance_error(&hausdorff->looks, (lod_surface){mesh, &bvh}, worst);
    *error = worst > hausdorff->zero ? (float)worst : 0;
    return lod_pool_finish(&pool, status);
}

lod_status lod_hausdorff_create(lod_pool *pool, const lod_model *model, const lod_mesh *seen,
                                lod_hausdorff *hausdorff) {
    const lod_mesh *full = &model->mesh;
    double edges = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(full); t++) {
        vec corner[3];
        lod_mesh_corners(full, t, corner);
        for (int i = 0; i < 3; i++)
            edges += sqrt(vec_distance2(corner[i], corner[(i + 1) % 3]));
    }
    /* The full mesh has few features narrower than two of its edges; a mesh of few faces needs samples inside them. */
    *hausdorff =
        (lod_hausdorff){.allocator = pool->allocator,
                        .full = full,
                        .zero = ZERO_SHARE * model->bounds.radius,
                        .spacing = lesser(2 * edges / full->index_count, model->bounds.radius / 32),
                        .incremental_spacing = lesser(2 * edges / full->index_count, model->bounds.radius / 4)};
    lod_status status = lod_bvh_create(pool, full, &hausdorff->bvh);
    return status == LOD_OK && seen ? lod_looks_create(pool, model, seen, &hausdorff->bvh, &hausdorff->looks) : status;
}

typedef struct measure_job {
    const lod_hausdorff *hausdorff;
    const lod_measurement_set *set;
} measure_job;

static void measure_one(void *context, uint32_t index) {
    const measure_job *job = context;
    const lod_allocator *allocator = &job->hausdorff->allocator;
    lod_measurement *measurement = &job->set->measurements[index];
    lod_mesh made = {0};
    const lod_mesh *mesh = measurement->mesh ? measurement->mesh : &made;
    measurement->status =
        measurement->mesh ? LOD_OK : job->set->make(job->set->source, measurement->key, allocator, &made);
    measurement->triangles = lod_mesh_triangles(mesh);
    if (measurement->status == LOD_OK)
        measurement->status = measure(job->hausdorff, mesh, &measurement->error);
    lod_mesh_destroy(allocator, &made);
}

lod_status lod_hausdorff_measure(const lod_hausdorff *hausdorff, const lod_parallel *parallel,
                                 const lod_measurement_set *set) {
    measure_job job = {hausdorff, set};
    lod_parallel_for(parallel, set->count, measure_one, &job);
    for (uint32_t i = 0; i < set->count; i++)
        if (set->measurements[i].status != LOD_OK)
            return set->measurements[i].status;
    return LOD_OK;
}

lod_status lod_measure_meshes(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                              lod_report *report) {
    double start = lod_cpu_ms();
    lod_hausdorff hausdorff;
    lod_pool pool = lod_pool_create(&setup->allocator);
    lod_status status = lod_hausdorff_create(&pool, model, set->distance_alone ? NULL : &model->mesh, &hausdorff);
    if (status == LOD_OK)
        status = lod_hausdorff_measure(&hausdorff, &setup->parallel, set);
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
    lod_hausdorff hausdorff;
    lod_mesh used = {0};
    lod_pool pool = lod_pool_create(&model->allocator);
    lod_status status = lod_hausdorff_create(&pool, model, seen, &hausdorff);
    if (status == LOD_OK)
        status = lod_mesh_compact(&model->allocator, mesh, &used, NULL);
    if (status == LOD_OK)
        status = measure(&hausdorff, &used, error);
    lod_mesh_destroy(&model->allocator, &used);
    return lod_pool_finish(&pool, status);
}

lod_status lod_model_measure(const lod_model *model, const lod_mesh *mesh, float *error) {
    return measure_alone(model, &model->mesh, mesh, error);
}

lod_status lod_model_distance(const lod_model *model, const lod_mesh *mesh, float *distance) {
    return measure_alone(model, NULL, mesh, distance);
}
