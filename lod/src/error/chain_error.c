#include "error/chain_error.h"

#include "error/distance_sampling.h"

#define PROXY_SHARE 0.22   /* A proxy's error, over that of the last level before those that it serves. */
#define ADDED_SHARE 0.6f   /* Of a proxy's error. Its worst place is hardly ever that of the level that it measures. */
#define PROXY_SAVING 0.55  /* A new proxy has at most this share of the last one's triangles. */
#define WAVE_RATIO 0.55    /* Levels down to this share of the first one's triangles are measured side by side. */
#define WORST_MORPH 0.6f   /* The error rises along a morph, and bulges in the middle. */
#define LEAST_GROWTH 1.08f /* Of the error from level to level. Each morph needs some to be spread over. */

enum {
    FEWEST_IN_PROXY = 1500 /* Triangles. Fewer would save little time, and sample the looks too thinly. */
};

static lod_status add_proxy(lod_chain_measurer *m, const lod_model *model, const lod_measurement *level,
                            uint32_t most_triangles) {
    lod_proxy *proxy = &m->proxies[m->proxy_count++];
    *proxy = (lod_proxy){.model = *model, .error = ADDED_SHARE * level->error, .most_triangles = most_triangles};
    proxy->model.mesh = *level->mesh;
    return lod_reference_create(&m->pool, &proxy->model, &proxy->model.mesh, &proxy->reference);
}

/* The coarsest level that could serve those from `next` on, or NULL if none is worth it. */
static const lod_measurement *find_proxy(const lod_chain_measurer *m, const lod_measurement_set *set, uint32_t next) {
    const lod_measurement *found = NULL, *all = set->measurements;
    double most = PROXY_SAVING * lod_mesh_triangles(&m->proxies[m->proxy_count - 1].model.mesh);
    for (const lod_measurement *own = all; own < all + next; own++)
        if (own->triangles <= most && own->triangles >= FEWEST_IN_PROXY &&
            own->error <= PROXY_SHARE * all[next - 1].error)
            found = own;
    /* Whether layers have changed places can only be told from the full mesh's gaps. */
    return !m->proxies->model.clearances && m->proxy_count < LOD_MAX_PROXIES && next + 2 < set->count ? found : NULL;
}

lod_status lod_measure_chain(const lod_setup *setup, const lod_model *model, const lod_measurement_set *set,
                             lod_chain_measurer *m) {
    m->pool = lod_pool_create(&setup->allocator);
    m->parallel = &setup->parallel;
    m->proxy_count = 0;
    lod_measurement *all = set->measurements;
    lod_status status = add_proxy(m, model, &(lod_measurement){.mesh = &model->mesh}, UINT32_MAX);
    for (uint32_t first = 0, end; status == LOD_OK && first < set->count; first = end) {
        const lod_measurement *level = find_proxy(m, set, first);
        status = level ? add_proxy(m, model, level, all[first].triangles) : LOD_OK;
        const lod_proxy *proxy = &m->proxies[m->proxy_count - 1];
        /* The first levels cannot have a proxy, nor the last a new one. */
        double least = lesser(WAVE_RATIO * all[first].triangles, PROXY_SHARE * all[0].triangles);
        for (end = first + 1;
             end < set->count && (all[end].triangles > least || all[first].triangles < PROXY_SHARE * FEWEST_IN_PROXY);)
            end++;
        if (status == LOD_OK)
            status = lod_measure_against(&proxy->reference, m->parallel,
                                         &(lod_measurement_set){.measurements = all + first, .count = end - first});
        /* A level may turn out better than the one before, and then all of the proxy's error counts. */
        for (uint32_t i = first; i < end; i++)
            all[i].error +=
                all[i].error * PROXY_SHARE * ADDED_SHARE < proxy->error ? proxy->error / ADDED_SHARE : proxy->error;
    }
    return status;
}

typedef struct morph_job {
    const lod_chain_measurer *measurer;
    lod_levels *levels;
    lod_status statuses[LOD_MAX_LEVELS];
} morph_job;

/* On a plain surface, all that a morph adds is a vertex or an edge that strays on its way. That is found from the
 * morphed mesh's side, in time that goes with its own size. Paint, layers and poses need the whole measure. */
static lod_status measure_halfway(const lod_proxy *proxy, const lod_mesh *mesh, const lod_morph_state *morph,
                                  float *error) {
    const lod_reference *reference = &proxy->reference;
    if (!reference->looks.plain || proxy->model.chart_widths || proxy->model.poses ||
        lod_mesh_triangles(mesh) < FEWEST_IN_PROXY / 4)
        return lod_measure_morph(reference, mesh, morph, error);
    lod_distance_search search = {&reference->surface, lod_coarse_spacing(mesh), greater(*error, reference->zero)};
    lod_status status = lod_sample_mesh(&reference->allocator, &search, mesh);
    *error = search.worst > reference->zero ? (float)search.worst : 0;
    return status;
}

static void measure_morph(void *context, uint32_t level) {
    morph_job *job = context;
    const lod_chain_measurer *m = job->measurer;
    lod_levels *levels = job->levels;
    const lod_proxy *proxy = &m->proxies[m->proxy_count - 1];
    while (proxy->most_triangles < lod_mesh_triangles(&levels->meshes[level + 1]))
        proxy--;
    lod_mesh mesh = levels->meshes[level];
    mesh.vertices = lod_allocate(&m->pool.allocator, mesh.vertex_count, sizeof(lod_vertex));
    for (uint32_t v = 0; mesh.vertices && v < mesh.vertex_count; v++)
        mesh.vertices[v] =
            lod_vertex_morph(&levels->meshes[level].vertices[v], &levels->targets[level][v], WORST_MORPH);
    float *end = &levels->errors[level + 1], error = *end - proxy->error;
    const lod_morph_state morph = {levels->meshes[level].vertices, levels->targets[level], WORST_MORPH};
    job->statuses[level] = mesh.vertices ? measure_halfway(proxy, &mesh, &morph, &error) : LOD_NO_MEMORY;
    *end = fmaxf(*end, error + proxy->error);
    lod_release(&m->pool.allocator, mesh.vertices);
}

lod_status lod_measure_morphs(const lod_chain_measurer *measurer, lod_levels *levels) {
    assert(levels->targets[0] && levels->measured);
    morph_job job = {.measurer = measurer, .levels = levels};
    lod_parallel_for(measurer->parallel, levels->count - 1, measure_morph, &job);
    for (uint32_t level = 0; level + 1 < levels->count; level++) {
        if (job.statuses[level] != LOD_OK)
            return job.statuses[level];
        levels->errors[level + 1] = fmaxf(levels->errors[level + 1], LEAST_GROWTH * levels->errors[level]);
    }
    return LOD_OK;
}
