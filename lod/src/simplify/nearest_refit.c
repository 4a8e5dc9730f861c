#include "simplify/nearest_refit.h"

#include <string.h>

#include "mesh/doubled_faces.h"
#include "mesh/surface.h"
#include "qem/refit.h"

#define NEAR_ENOUGH 0.25 /* Of the mean edge of the simplified mesh. A walk that ends any further has gone astray. */

typedef struct query {
    const lod_surface *surface;
    const lod_vertex *vertex;
    const float *facing;
} query;

static bool is_alike(const query *q, uint32_t triangle) {
    const lod_mesh *mesh = q->surface->mesh;
    const lod_vertex *corner = &mesh->vertices[mesh->indices[3 * (size_t)triangle]];
    return corner->chart == q->vertex->chart && corner->material == q->vertex->material &&
           lod_dot3(q->facing, q->surface->faces[triangle].normal) > 0;
}

static double distance2_to(const void *context, uint32_t triangle) {
    const query *q = context;
    return is_alike(q, triangle) ? pow(lod_surface_distance_to(q->surface, q->vertex->position, triangle), 2)
                                 : INFINITY;
}

/* A corner of a triangle near each vertex, in the same chart and on the same side. */
static void find_heirs(const lod_refit_def *def, const lod_surface *surface, uint32_t *heirs) {
    const lod_mesh *full = def->source;
    const lod_mesh *mesh = surface->mesh;
    double area = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        area += vec_length(lod_mesh_normal(mesh, t));
    const double enough = NEAR_ENOUGH * sqrt(area / lod_mesh_triangles(mesh));
    memset(heirs, 0xff, full->vertex_count * sizeof *heirs);
    for (uint32_t corner = 0, under = 0; corner < full->index_count; corner++) {
        const uint32_t v = full->indices[corner];
        if (heirs[v] != LOD_NONE)
            continue;
        const query q = {surface, &full->vertices[v], def->facets[corner / 3].normal};
        lod_projection foot;
        lod_surface_walk(surface, q.vertex->position, LOD_AT_SEAMS, &under, &foot);
        lod_nearest found = {lesser(distance2_to(&q, under), 4 * enough * enough), enough * enough, under};
        lod_bvh_search(&surface->bvh, vec_load(q.vertex->position), distance2_to, &q, &found);
        under = found.triangle;
        heirs[v] = found.distance2 < 4 * enough * enough ? mesh->indices[3 * (size_t)under] : LOD_NONE;
    }
}

lod_status lod_refit_by_nearness(const lod_allocator *allocator, const lod_model *model, lod_mesh *mesh) {
    if (!mesh->index_count || mesh->index_count == model->mesh.index_count)
        return LOD_OK;
    lod_pool pool = lod_pool_create(allocator);
    lod_mesh sides = model->mesh;
    const lod_mesh *full = &sides;
    if (model->has_twins && lod_separate_twins(&pool, &model->mesh, &model->border, &sides) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    uint32_t *heirs = lod_pool_take(&pool, full->vertex_count, sizeof *heirs);
    uint8_t *holds = lod_pool_take(&pool, mesh->vertex_count, 1);
    const lod_refit_def def = {full, lod_facets_create(&pool, full), heirs, holds, &model->border};
    lod_surface surface;
    if (lod_surface_create(&pool, mesh, &surface) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    find_heirs(&def, &surface, heirs);
    memset(holds, model->clearances ? LOD_HOLD_POSITION : 0, mesh->vertex_count);
    return lod_pool_finish(&pool, lod_refit(allocator, &def, mesh));
}
