#include "error/hausdorff.h"

#include "mesh/charts.h"
#include "mesh/model.h"

#define ZERO_SHARE 1e-5 /* Of the radius. */

/* Every triangle is cut in four, which samples each of its edges, and the pieces are bisected down to the spacing. */
enum {
    MAX_DEPTH = 12
};

/* After that, a piece is bisected again only while it comes this close to the worst distance so far. */
static const double refine_above[] = {0.6, 0.7, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98};
#define REFINEMENTS (sizeof refine_above / sizeof *refine_above)

typedef lod_sounding sample;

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
    const sample *const pieces[4][3] = {{a, &ab, &ca}, {&ab, b, &bc}, {&ca, &bc, c}, {&ab, &bc, &ca}};
    for (int i = 0; i < 4; i++)
        bisect(s, pieces[i], 0, 0);
}

double lod_yardstick_sound(const lod_yardstick *yardstick, vec position, double worst, lod_sounding *sounding) {
    search s = {&yardstick->bvh, yardstick->probe_spacing, worst};
    *sounding = take_sample(&s, position, sounding->nearest);
    return s.worst;
}

double lod_yardstick_probe(const lod_yardstick *yardstick, const lod_sounding *const corner[3], double worst) {
    search s = {&yardstick->bvh, yardstick->probe_spacing, worst};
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

lod_status lod_yardstick_search(const lod_yardstick *yardstick, const lod_mesh *from, const lod_bvh *to,
                                double *worst) {
    sample *samples = lod_allocate(&yardstick->pool.allocator, from->vertex_count, sizeof *samples);
    if (!samples)
        return LOD_NO_MEMORY;
    search s = {to, yardstick->spacing, *worst};
    search_mesh(&s, from, samples);
    *worst = s.worst;
    lod_release(&yardstick->pool.allocator, samples);
    return LOD_OK;
}

double lod_judge_within_chart(const void *query, uint32_t triangle) {
    const lod_chart_query *q = query;
    if (q->chart && lod_chart_of(q->mesh, triangle) != q->chart)
        return INFINITY;
    vec corner[3];
    lod_mesh_corners(q->mesh, triangle, corner);
    return triangle_distance2(q->position, corner);
}

/* An artist's level has none: its UVs need have nothing to do with the full mesh's. */
static bool has_charts(const lod_mesh *mesh) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (mesh->vertices[v].chart)
            return true;
    return false;
}

static double search_charts(const lod_yardstick *yardstick, const lod_mesh *mesh, const lod_bvh *bvh, double worst) {
    uint32_t last = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(yardstick->full); t++) {
        uint16_t chart = lod_chart_of(yardstick->full, t);
        double width = yardstick->chart_widths[chart], enough = worst / LOD_CHART_SHARE;
        if (width <= enough)
            continue;
        vec corner[3];
        lod_mesh_corners(yardstick->full, t, corner);
        lod_chart_query query = {mesh, triangle_centroid(corner), chart};
        lod_nearest nearest = {lesser(width * width, lod_judge_within_chart(&query, last)), enough * enough, last};
        lod_bvh_search(bvh, query.position, lod_judge_within_chart, &query, &nearest);
        last = nearest.triangle;
        worst = greater(worst, LOD_CHART_SHARE * sqrt(nearest.distance2));
    }
    return worst;
}

static lod_status measure(const lod_yardstick *yardstick, const lod_mesh *mesh, float *error) {
    if (!mesh->index_count) {
        *error = INFINITY;
        return LOD_OK;
    }
    lod_pool pool = lod_pool_create(&yardstick->pool.allocator);
    lod_bvh bvh;
    double worst = greater(*error, yardstick->zero);
    lod_status status = lod_bvh_create(&pool, mesh, &bvh);
    if (status == LOD_OK)
        status = lod_yardstick_search(yardstick, yardstick->full, &bvh, &worst);
    if (status == LOD_OK)
        status = lod_yardstick_search(yardstick, mesh, &yardstick->bvh, &worst);
    if (status == LOD_OK && yardstick->chart_widths && has_charts(mesh))
        worst = search_charts(yardstick, mesh, &bvh, worst);
    *error = worst > yardstick->zero ? (float)worst : 0;
    lod_pool_destroy(&pool);
    return status;
}

lod_status lod_yardstick_create(const lod_model *model, const lod_allocator *allocator, lod_yardstick *yardstick) {
    const lod_mesh *full = &model->mesh;
    double edges = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(full); t++) {
        vec corner[3];
        lod_mesh_corners(full, t, corner);
        for (int i = 0; i < 3; i++)
            edges += sqrt(vec_distance2(corner[i], corner[(i + 1) % 3]));
    }
    /* The full mesh has few features narrower than two of its edges; a mesh of few faces needs samples inside them. */
    *yardstick = (lod_yardstick){.pool = lod_pool_create(allocator),
                                 .full = full,
                                 .chart_widths = model->chart_widths,
                                 .zero = ZERO_SHARE * model->bounds.radius,
                                 .spacing = lesser(2 * edges / full->index_count, model->bounds.radius / 32),
                                 .probe_spacing = lesser(2 * edges / full->index_count, model->bounds.radius / 4)};
    return lod_bvh_create(&yardstick->pool, full, &yardstick->bvh);
}

void lod_yardstick_destroy(lod_yardstick *yardstick) {
    lod_pool_destroy(&yardstick->pool);
}

typedef struct survey_job {
    const lod_yardstick *yardstick;
    const lod_survey *survey;
} survey_job;

static void survey_checkpoint(void *context, uint32_t index) {
    const survey_job *job = context;
    const lod_allocator *allocator = &job->yardstick->pool.allocator;
    lod_checkpoint *checkpoint = &job->survey->checkpoints[index];
    lod_mesh made = {0};
    const lod_mesh *mesh = checkpoint->mesh ? checkpoint->mesh : &made;
    checkpoint->status =
        checkpoint->mesh ? LOD_OK : job->survey->make(job->survey->source, checkpoint->key, allocator, &made);
    checkpoint->triangles = lod_mesh_triangles(mesh);
    if (checkpoint->status == LOD_OK)
        checkpoint->status = measure(job->yardstick, mesh, &checkpoint->error);
    lod_mesh_destroy(allocator, &made);
}

lod_status lod_yardstick_survey(const lod_yardstick *yardstick, const lod_parallel *parallel,
                                const lod_survey *survey) {
    survey_job job = {yardstick, survey};
    lod_parallel_for(parallel, survey->count, survey_checkpoint, &job);
    for (uint32_t i = 0; i < survey->count; i++)
        if (survey->checkpoints[i].status != LOD_OK)
            return survey->checkpoints[i].status;
    return LOD_OK;
}

lod_status lod_survey_model(const lod_setup *setup, const lod_model *model, const lod_survey *survey,
                            lod_report *report) {
    double start = lod_cpu_ms();
    lod_yardstick yardstick;
    lod_status status = lod_yardstick_create(model, &setup->allocator, &yardstick);
    if (status == LOD_OK)
        status = lod_yardstick_survey(&yardstick, &setup->parallel, survey);
    lod_yardstick_destroy(&yardstick);
    report->measure_ms += lod_cpu_ms() - start;
    return status;
}

bool lod_survey_is_outdone(const lod_survey *survey, uint32_t index) {
    const lod_checkpoint *own = &survey->checkpoints[index];
    for (const lod_checkpoint *later = own + 1; later < survey->checkpoints + survey->count; later++)
        if (later->error <= own->error && later->triangles <= own->triangles)
            return true;
    return false;
}

lod_status lod_model_measure(const lod_model *model, const lod_mesh *mesh, float *error) {
    *error = 0;
    lod_yardstick yardstick;
    lod_mesh used = {0};
    lod_status status = lod_yardstick_create(model, &model->allocator, &yardstick);
    if (status == LOD_OK)
        status = lod_mesh_compact(&model->allocator, mesh, &used, NULL);
    if (status == LOD_OK)
        status = measure(&yardstick, &used, error);
    lod_mesh_destroy(&model->allocator, &used);
    lod_yardstick_destroy(&yardstick);
    return status;
}
