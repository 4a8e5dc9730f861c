#include "qem/collapse_cost.h"

#include "mesh/model.h"

#define ANCHOR_PULL 2e-4 /* Too weak to move a vertex off a well-defined minimum. */
#define COLOR_WEIGHT 0.5 /* As normal_weight: the error, in widths of the patch, of a change of 1. */
#define UV_WEIGHT 0.5    /* A texture that slides counts this share of a surface that moves as far. */

enum {
    FIRST_COLOR = 3,
    FIRST_UV = 7
};

typedef struct lod_metric_point {
    quadric planes;
    double area;
} metric_point;

typedef struct lod_metric_wedge {
    quadric shading_squares; /* Normal and colour planes, squared and summed by area and weight. */
    double area;
} metric_wedge;

static double channel_of(const lod_vertex *vertex, uint32_t channel) {
    if (channel < FIRST_COLOR)
        return vertex->normal[channel];
    return channel < FIRST_UV ? vertex->color[channel - FIRST_COLOR] / 255.0 : vertex->uv[channel - FIRST_UV];
}

static vec to_unit(const lod_metric *metric, vec position) {
    return vec_scale(vec_sub(position, metric->center), metric->inverse_radius);
}

static void unit_corners(const lod_metric *metric, const lod_topology *topology, uint32_t corner, vec position[3]) {
    lod_topology_positions(topology, corner, position);
    for (int i = 0; i < 3; i++)
        position[i] = to_unit(metric, position[i]);
}

/* Surface area, in the unit sphere, for each unit of UV area. */
static double area_per_uv(const lod_metric *metric, const lod_mesh *mesh) {
    double area = 0, uv_area = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        area += vec_length(triangle_normal(corner));
        for (uint32_t i = 0; i < 3; i++) {
            const float *uv = mesh->vertices[mesh->indices[3 * t + i]].uv;
            corner[i] = (vec){uv[0], uv[1], 0};
        }
        uv_area += vec_length(triangle_normal(corner));
    }
    return uv_area > 0 ? area / (metric->radius * metric->radius * uv_area) : 0;
}

static void choose_channels(lod_metric *metric, const lod_mesh *mesh, double normal_weight) {
    for (uint32_t channel = 0; channel < LOD_CHANNELS; channel++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            low = lesser(low, channel_of(&mesh->vertices[v], channel));
            high = greater(high, channel_of(&mesh->vertices[v], channel));
        }
        if (low == high)
            continue;
        uint32_t slot = metric->channel_count++;
        metric->channels[slot] = channel;
        metric->low[slot] = low;
        metric->high[slot] = high;
        if (channel >= FIRST_UV)
            metric->weights[slot] = UV_WEIGHT * UV_WEIGHT * area_per_uv(metric, mesh);
        else
            metric->weights[slot] = channel < FIRST_COLOR ? normal_weight * normal_weight : COLOR_WEIGHT * COLOR_WEIGHT;
    }
}

static linear *fields_of(const lod_metric *metric, uint32_t wedge) {
    return &metric->fields[(size_t)wedge * metric->channel_count];
}

static void add_triangle(lod_metric *metric, const lod_mesh *mesh, const lod_topology *topology, uint32_t first) {
    vec p[3];
    unit_corners(metric, topology, first, p);
    vec normal = triangle_normal(p);
    double area2 = vec_dot(normal, normal), area = sqrt(area2) / 2;
    if (area < 1e-30)
        return;
    vec unit = vec_scale(normal, 0.5 / area);
    /* The gradients of the second and third corners' barycentric coordinates. */
    vec second = vec_scale(vec_cross(vec_sub(p[2], p[0]), normal), 1 / area2);
    vec third = vec_scale(vec_cross(normal, vec_sub(p[1], p[0])), 1 / area2);
    const uint32_t *wedges = &mesh->indices[first];
    quadric shading = {0}, uv = {0};
    for (uint32_t slot = 0; slot < metric->channel_count; slot++) {
        double value[3];
        for (int i = 0; i < 3; i++)
            value[i] = channel_of(&mesh->vertices[wedges[i]], metric->channels[slot]);
        vec gradient = vec_add(vec_scale(second, value[1] - value[0]), vec_scale(third, value[2] - value[0]));
        linear field = {gradient, value[0] - vec_dot(gradient, p[0])};
        quadric_add_square(metric->channels[slot] < FIRST_UV ? &shading : &uv, field, area * metric->weights[slot]);
        for (int i = 0; i < 3; i++)
            fields_of(metric, wedges[i])[slot] = linear_add(fields_of(metric, wedges[i])[slot], field, area);
    }
    for (uint32_t i = 0; i < 3; i++) {
        metric_point *point = &metric->points[topology->corners[first + i].point];
        quadric_add_square(&point->planes, (linear){unit, -vec_dot(unit, p[0])}, area);
        point->area += area;
        metric_wedge *wedge = &metric->wedges[wedges[i]];
        quadric_add(&wedge->shading_squares, &shading, 1);
        metric->facing_sums[wedges[i]] = vec_add(metric->facing_sums[wedges[i]], normal);
        wedge->area += area;
        if (metric->uv_squares)
            quadric_add(&metric->uv_squares[wedges[i]], &uv, 1);
    }
}

static void update_facing(lod_metric *metric, uint32_t wedge) {
    vec_store(vec_normalize(metric->facing_sums[wedge], (vec){0}), metric->facings[wedge]);
}

lod_status lod_metric_create(lod_pool *pool, const lod_model *model, const lod_topology *topology, float normal_weight,
                             lod_metric *metric) {
    const lod_mesh *mesh = &model->mesh;
    *metric = (lod_metric){.center = vec_load(model->bounds.center),
                           .radius = model->bounds.radius,
                           .inverse_radius = 1.0 / model->bounds.radius};
    choose_channels(metric, mesh, normal_weight);
    metric->points = lod_pool_take(pool, mesh->vertex_count, sizeof(metric_point));
    metric->wedges = lod_pool_take(pool, mesh->vertex_count, sizeof(metric_wedge));
    metric->facing_sums = lod_pool_take(pool, mesh->vertex_count, sizeof(vec));
    metric->facings = lod_pool_take(pool, mesh->vertex_count, sizeof *metric->facings);
    metric->fields = lod_pool_take(pool, mesh->vertex_count, metric->channel_count * sizeof(linear));
    if (metric->channel_count && metric->channels[metric->channel_count - 1] >= FIRST_UV)
        metric->uv_squares = lod_pool_take(pool, mesh->vertex_count, sizeof(quadric));
    if (pool->failed)
        return LOD_NO_MEMORY;
    for (uint32_t first = 0; first < mesh->index_count; first += 3)
        add_triangle(metric, mesh, topology, first);
    for (uint32_t wedge = 0; wedge < mesh->vertex_count; wedge++)
        update_facing(metric, wedge);
    return LOD_OK;
}

void lod_metric_hold_edge(lod_metric *metric, const lod_topology *topology, uint32_t corner, double weight) {
    vec p[3];
    unit_corners(metric, topology, corner, p);
    vec edge = vec_sub(p[1], p[0]), across = vec_normalize(vec_cross(edge, triangle_normal(p)), (vec){0});
    for (uint32_t end = 0; end < 2; end++)
        quadric_add_square(&metric->points[lod_topology_neighbour(topology, corner, end)].planes,
                           (linear){across, -vec_dot(across, p[0])}, weight * vec_dot(edge, edge));
}

/* Adds the error of two merged wedges whose attributes take their best values: the variance of their planes. Shading
 * has no unit of length, so it is scaled by the size of the patch, and counts alike at every level of detail. */
static void add_attribute_error(const lod_metric *metric, const uint32_t pair[2], quadric *total) {
    double area = metric->wedges[pair[0]].area + metric->wedges[pair[1]].area;
    if (area <= 0)
        return;
    double patch = area * (1.0 / 3), inverse = 1 / area; /* Each face is counted at three corners. */
    for (int end = 0; end < 2; end++) {
        quadric_add(total, &metric->wedges[pair[end]].shading_squares, patch);
        if (metric->uv_squares)
            quadric_add(total, &metric->uv_squares[pair[end]], 1);
    }
    for (uint32_t slot = 0; slot < metric->channel_count; slot++) {
        linear sum = linear_add(fields_of(metric, pair[0])[slot], fields_of(metric, pair[1])[slot], 1);
        quadric_add_square(total, sum,
                           -metric->weights[slot] * inverse * (metric->channels[slot] < FIRST_UV ? patch : 1));
    }
}

double lod_metric_cost(const lod_metric *metric, const lod_merge *merge, bool optimize, vec *position) {
    const metric_point *a = &metric->points[merge->points[0]], *b = &metric->points[merge->points[1]];
    quadric total = a->planes;
    quadric_add(&total, &b->planes, 1);
    for (uint32_t side = 0; side < merge->side_count; side++)
        add_attribute_error(metric, merge->wedges[side], &total);
    vec p = to_unit(metric, *position);
    if (optimize) {
        p = quadric_minimum(&total, p, ANCHOR_PULL);
        *position = vec_add(metric->center, vec_scale(p, metric->radius));
    }
    double area = a->area + b->area + 1e-30;
    /* Dividing by the area would favour the greatest error and not dividing the mean; its root did best at both. The
     * second term breaks ties on flat ground in favour of small patches, which keeps the fans there short. */
    return (greater(quadric_at(&total, p), 0) + 1e-10 * area * area) / sqrt(area);
}

double lod_metric_distance(const lod_metric *metric, const uint32_t points[2], double cost) {
    return metric->radius * sqrt(cost / sqrt(metric->points[points[0]].area + metric->points[points[1]].area + 1e-30));
}

void lod_metric_merge_points(lod_metric *metric, uint32_t kept, uint32_t removed) {
    quadric_add(&metric->points[kept].planes, &metric->points[removed].planes, 1);
    metric->points[kept].area += metric->points[removed].area;
}

void lod_metric_merge_wedges(lod_metric *metric, uint32_t kept, uint32_t removed) {
    metric_wedge *into = &metric->wedges[kept];
    const metric_wedge *from = &metric->wedges[removed];
    quadric_add(&into->shading_squares, &from->shading_squares, 1);
    metric->facing_sums[kept] = vec_add(metric->facing_sums[kept], metric->facing_sums[removed]);
    update_facing(metric, kept);
    into->area += from->area;
    if (metric->uv_squares)
        quadric_add(&metric->uv_squares[kept], &metric->uv_squares[removed], 1);
    for (uint32_t slot = 0; slot < metric->channel_count; slot++)
        fields_of(metric, kept)[slot] = linear_add(fields_of(metric, kept)[slot], fields_of(metric, removed)[slot], 1);
}

void lod_metric_fit(const lod_metric *metric, uint32_t wedge, lod_vertex *vertex) {
    double area = metric->wedges[wedge].area;
    if (area <= 0)
        return;
    vec p = to_unit(metric, vec_load(vertex->position)), old_normal = vec_load(vertex->normal);
    for (uint32_t slot = 0; slot < metric->channel_count; slot++) {
        double value =
            clamp(linear_at(fields_of(metric, wedge)[slot], p) / area, metric->low[slot], metric->high[slot]);
        uint32_t channel = metric->channels[slot];
        if (channel < FIRST_COLOR)
            vertex->normal[channel] = (float)value;
        else if (channel < FIRST_UV)
            vertex->color[channel - FIRST_COLOR] = (uint8_t)lround(255 * value);
        else
            vertex->uv[channel - FIRST_UV] = (float)value;
    }
    vec_store(vec_normalize(vec_load(vertex->normal), old_normal), vertex->normal);
}

void lod_metric_prefetch(const lod_metric *metric, uint32_t point, uint32_t wedge) {
    const void *const starts[] = {&metric->points[point], &metric->wedges[wedge], fields_of(metric, wedge)};
    for (int i = 0; i < 3; i++) {
        LOD_PREFETCH(starts[i]);
        LOD_PREFETCH((const char *)starts[i] + 80);
    }
}
