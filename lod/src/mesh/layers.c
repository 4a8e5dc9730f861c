#include "mesh/layers.h"

#include <stdlib.h>

#include "mesh/charts.h"
#include "mesh/model.h"

#define WIDEST_GAP 0.06    /* Of the model's radius. */
#define GAP_BY_WIDTH 0.3   /* And of the narrower layer's width. */
#define COVER_REACH 0.2    /* Of the radius. Layers under something this close are hidden. */
#define NARROWEST_GAP 1e-6 /* Surfaces that are any closer have no order. */
#define PARALLEL 0.9       /* A cosine. */
#define OWN_SHARE 0.45     /* Of a gap, for each of the two layers. */

enum {
    COLOR_STEPS = 8 /* Of 255. Colours that are any closer look the same. */
};

typedef struct finder {
    const lod_model *model;
    const lod_vertex *point;
    lod_layer *layers;
    uint32_t triangles[LOD_SIDES];
    bool turned[LOD_SIDES]; /* It faces the other way. */
} finder;

static bool painted_differently(const lod_vertex *a, const lod_vertex *b) {
    bool differ = a->material != b->material;
    for (int i = 0; i < 4; i++)
        differ = differ || abs(a->color[i] - b->color[i]) > COLOR_STEPS;
    return differ;
}

/* Surfaces that are back to back can show through each other only if their backs are drawn. With one material and
 * colour they are the two sides of a wall, whose UVs differ while their looks hardly do. */
static bool is_layer(const finder *f, const lod_vertex *other, int side, double cosine) {
    const lod_vertex *own = f->point;
    if (own->chart == other->chart || fabs(cosine) < PARALLEL)
        return false;
    return cosine > 0 ? painted_differently(own, other) || own->uv[0] != other->uv[0] || own->uv[1] != other->uv[1]
                      : side == LOD_BEHIND && !f->model->one_sided && painted_differently(own, other);
}

/* In front it is the outermost that matters, and behind the nearest. */
static void consider(void *context, uint32_t triangle, double along, double cosine) {
    finder *f = context;
    const lod_mesh *mesh = &f->model->mesh;
    const lod_vertex *other = &mesh->vertices[mesh->indices[3 * (size_t)triangle]];
    int side = along > 0 ? LOD_IN_FRONT : LOD_BEHIND;
    double widest =
        GAP_BY_WIDTH * lesser(f->model->chart_widths[other->chart], f->model->chart_widths[f->point->chart]);
    bool better =
        !f->layers[side].chart || (side == LOD_IN_FRONT ? along > f->layers[side].gap : -along < f->layers[side].gap);
    if (!better || fabs(along) > widest || fabs(along) < NARROWEST_GAP * f->model->bounds.radius ||
        !is_layer(f, other, side, cosine))
        return;
    f->layers[side] = (lod_layer){(float)fabs(along), other->chart};
    f->triangles[side] = triangle;
    f->turned[side] = cosine < 0;
}

static void note_cover(void *context, uint32_t triangle, double along, double cosine) {
    (void)triangle;
    (void)along;
    (void)cosine;
    *(bool *)context = true;
}

/* Whether something else is close in front of this place on the line. */
static bool is_covered(const finder *f, const lod_bvh *bvh, vec facing, double along) {
    double half = COVER_REACH * f->model->bounds.radius / 2;
    bool covered = false;
    lod_bvh_cross(bvh, vec_add(vec_load(f->point->position), vec_scale(facing, along + 1.001 * half)), facing, half,
                  note_cover, &covered);
    return covered;
}

static void find(finder *f, const lod_bvh *bvh, vec facing) {
    f->layers[LOD_IN_FRONT] = f->layers[LOD_BEHIND] = (lod_layer){INFINITY, 0};
    double reach = lesser(WIDEST_GAP * f->model->bounds.radius, GAP_BY_WIDTH * f->model->chart_widths[f->point->chart]);
    lod_bvh_cross(bvh, vec_load(f->point->position), facing, reach, consider, f);
    for (int side = 0; side < LOD_SIDES; side++)
        if (f->layers[side].chart && !f->turned[side] &&
            is_covered(f, bvh, facing, side == LOD_IN_FRONT ? f->layers[side].gap : 0))
            f->layers[side] = (lod_layer){INFINITY, 0};
}

void lod_layers_at(const lod_model *model, const lod_bvh *bvh, const lod_vertex *point, vec facing,
                   lod_layer layers[LOD_SIDES]) {
    find(&(finder){.model = model, .point = point, .layers = layers}, bvh, facing);
}

static void mark(const lod_model *model, uint32_t triangle, int side, lod_layer other, lod_clearance *clearances) {
    float width = model->chart_widths[other.chart];
    lod_clearance own = LOD_ALL_CLEAR;
    own.room[side] = (float)OWN_SHARE * other.gap;
    own.width = (float)lesser(width, model->chart_widths[lod_chart_of(&model->mesh, triangle)]);
    own.backing = side == LOD_BEHIND ? width : 0;
    for (size_t i = 0; i < 3; i++) {
        lod_clearance *corner = &clearances[model->mesh.indices[3 * (size_t)triangle + i]];
        *corner = lod_clearance_join(*corner, own);
    }
}

/* Both triangles are marked, since a large one's own middle may miss the other. Returns whether there was a layer. */
static bool search_from(const lod_model *model, const lod_bvh *bvh, uint32_t triangle, lod_clearance *clearances) {
    vec corner[3];
    lod_mesh_corners(&model->mesh, triangle, corner);
    lod_vertex point = model->mesh.vertices[model->mesh.indices[3 * (size_t)triangle]];
    vec_store(triangle_centroid(corner), point.position);
    lod_layer layers[LOD_SIDES];
    finder f = {.model = model, .point = &point, .layers = layers};
    find(&f, bvh, vec_normalize(triangle_normal(corner), (vec){1, 0, 0}));
    for (int side = 0; side < LOD_SIDES; side++) {
        if (!layers[side].chart)
            continue;
        mark(model, triangle, side, layers[side], clearances);
        mark(model, f.triangles[side], f.turned[side] ? side : !side, (lod_layer){layers[side].gap, point.chart},
             clearances);
    }
    return layers[LOD_IN_FRONT].chart || layers[LOD_BEHIND].chart;
}

lod_status lod_clearances_find(const lod_model *model, lod_clearance **clearances) {
    const lod_mesh *mesh = &model->mesh;
    lod_pool pool = lod_pool_create(&model->allocator);
    lod_clearance *found = lod_allocate(&model->allocator, mesh->vertex_count, sizeof *found);
    lod_bvh bvh;
    lod_status status = found ? lod_bvh_create(&pool, mesh, &bvh) : LOD_NO_MEMORY;
    bool any = false;
    for (uint32_t v = 0; status == LOD_OK && v < mesh->vertex_count; v++)
        found[v] = LOD_ALL_CLEAR;
    for (uint32_t t = 0; status == LOD_OK && t < lod_mesh_triangles(mesh); t++)
        any |= search_from(model, &bvh, t, found);
    if (!any)
        lod_release(&model->allocator, found);
    *clearances = any ? found : NULL;
    return lod_pool_finish(&pool, status);
}
