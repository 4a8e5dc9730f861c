#include "error/layering.h"

#include "mesh/charts.h"
#include "mesh/model.h"

#define GROWTH 1.3 /* Of the radius of a patch of the wrong layer, from one try to the next. */

enum {
    RING_POINTS = 6
};

/* Where a line meets a sample's own chart, and its layer's. Each is the crossing nearest to where it was. */
typedef struct layer_pair {
    const lod_mesh *mesh;
    uint16_t charts[2];
    double before[2], now[2];
} layer_pair;

static void note_crossing(void *context, uint32_t triangle, double along, double cosine) {
    layer_pair *pair = context;
    for (int i = 0; i < 2; i++)
        if (lod_chart_of(pair->mesh, triangle) == pair->charts[i] && (i || cosine > 0) &&
            fabs(along - pair->before[i]) < fabs(pair->now[i] - pair->before[i]))
            pair->now[i] = along;
}

typedef struct layer_test {
    layer_pair pair;
    const lod_surface *surface, *rest;
    vec point, facing;
    double reach;
} layer_test;

static bool is_swapped(const layer_test *t, vec point) {
    layer_pair pair = t->pair;
    lod_bvh_cross(&t->surface->bvh, point, t->facing, t->reach, note_crossing, &pair);
    if (t->rest && isfinite(pair.now[0]) && isinf(pair.now[1])) {
        pair.mesh = t->rest->mesh;
        pair.charts[0] = 0;
        lod_bvh_cross(&t->rest->bvh, point, t->facing, t->reach, note_crossing, &pair);
    }
    return isfinite(pair.now[0]) && isfinite(pair.now[1]) && (pair.now[1] - pair.now[0]) * pair.before[1] < 0;
}

static bool is_swapped_all_round(const layer_test *t, double radius) {
    static const double ring[RING_POINTS][2] = {{1, 0},         {-1, 0},       {0.5, 0.866},
                                                {-0.5, -0.866}, {-0.5, 0.866}, {0.5, -0.866}};
    vec first = vec_normalize(vec_cross(t->facing, (vec){0.36, 0.48, 0.8}), (vec){0.8, -0.6, 0}),
        second = vec_cross(t->facing, first);
    for (int i = 0; i < RING_POINTS; i++)
        if (!is_swapped(t, vec_add(t->point, vec_add(vec_scale(first, radius * ring[i][0]),
                                                     vec_scale(second, radius * ring[i][1])))))
            return false;
    return true;
}

double lod_layering_error(const lod_looks *looks, uint32_t look, const lod_surface *surface, const lod_surface *rest,
                          double worst) {
    const lod_look *own = &looks->items[look];
    const double moved = worst;
    for (int side = 0; looks->layers && side < LOD_SIDES; side++) {
        lod_layer layer = looks->layers[look][side];
        double limit =
            layer.chart
                ? lesser(own->limit, lesser(looks->model->chart_widths[layer.chart],
                                            looks->model->chart_widths[lod_chart_of(&looks->mesh, own->triangle)]) /
                                         2)
                : 0;
        if (limit <= worst || layer.gap > 2 * moved)
            continue;
        const layer_test t = {{surface->mesh,
                               {lod_chart_of(&looks->mesh, own->triangle), layer.chart},
                               {0, side == LOD_IN_FRONT ? layer.gap : -layer.gap},
                               {INFINITY, INFINITY}},
                              surface,
                              rest,
                              vec_load(own->position),
                              vec_normalize(lod_mesh_normal(&looks->mesh, own->triangle), (vec){1, 0, 0}),
                              layer.gap + 1.5 * moved};
        for (bool swapped = is_swapped(&t, t.point); swapped && worst < limit && is_swapped_all_round(&t, worst);)
            worst = lesser(GROWTH * worst, limit);
    }
    return worst;
}
