#include "qem/collapse_cost.h"

#include <string.h>

#include "mesh/model.h"

#define ANCHOR_PULL 2e-4      /* Too weak to move a vertex off a well-defined minimum. */
#define COLOR_WEIGHT 0.5      /* As normal_weight: the error, in widths of the merged region, of a change of 1. */
#define UV_WEIGHT 0.5         /* A texture that slides counts this share of a surface that moves as far. */
#define OUTLINE_WEIGHT 0.06   /* The width, in radii, of the surface that counts as much as a length of outline. */
#define POSED_SHARE 0.9       /* Of a skinned triangle's plane, in the poses. The rest is in the bind pose. */
#define CONCAVE_COSINE (-0.5) /* Between a point's mean curvature normal and its normal. At a border it is 0. */

enum {
    FIRST_COLOR = 3,
    FIRST_TANGENT = 7,
    FIRST_UV = 10,
    FIRST_UV1 = 12
};

typedef struct lod_point_quadric {
    quadric planes;
    double area;
} point_quadric;

typedef struct lod_wedge_quadric {
    quadric shading_squares; /* Normal and colour planes, squared and summed by area and weight. */
    double area;
} wedge_quadric;

static double channel_of(const lod_vertex *vertex, uint32_t channel) {
    if (channel < FIRST_COLOR)
        return vertex->normal[channel];
    if (channel < FIRST_TANGENT)
        return vertex->color[channel - FIRST_COLOR] / 255.0;
    if (channel < FIRST_UV)
        return vertex->tangent[channel - FIRST_TANGENT] / 127.0;
    return channel < FIRST_UV1 ? vertex->uv[channel - FIRST_UV] : vertex->uv1[channel - FIRST_UV1];
}

static vec to_unit(const lod_quadrics *quadrics, vec position) {
    return vec_scale(vec_sub(position, quadrics->center), quadrics->inverse_radius);
}

static void unit_corners(const lod_quadrics *quadrics, const lod_topology *topology, uint32_t corner, vec position[3]) {
    lod_topology_positions(topology, corner, position);
    for (int i = 0; i < 3; i++)
        position[i] = to_unit(quadrics, position[i]);
}

/* Mapped surface area, in the unit sphere, for each unit of area in the set of UVs that starts at this channel. */
static double area_per_uv(const lod_quadrics *quadrics, const lod_mesh *mesh, uint32_t channel) {
    double area = 0, uv_area = 0;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec corner[3];
        for (uint32_t i = 0; i < 3; i++) {
            const lod_vertex *vertex = &mesh->vertices[mesh->indices[3 * t + i]];
            corner[i] = (vec){channel_of(vertex, channel), channel_of(vertex, channel + 1), 0};
        }
        double own = vec_length(triangle_normal(corner));
        area += own > 0 ? vec_length(lod_mesh_normal(mesh, t)) : 0;
        uv_area += own;
    }
    return uv_area > 0 ? area / (quadrics->radius * quadrics->radius * uv_area) : 0;
}

static void choose_channels(lod_quadrics *quadrics, const lod_mesh *mesh, double normal_weight) {
    for (uint32_t channel = 0; channel < LOD_CHANNELS; channel++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            low = lesser(low, channel_of(&mesh->vertices[v], channel));
            high = greater(high, channel_of(&mesh->vertices[v], channel));
        }
        if (low == high)
            continue;
        uint32_t slot = quadrics->channel_count++;
        quadrics->channels[slot] = channel;
        quadrics->low[slot] = low;
        quadrics->high[slot] = high;
        if (channel >= FIRST_UV)
            quadrics->weights[slot] =
                UV_WEIGHT * UV_WEIGHT * area_per_uv(quadrics, mesh, channel < FIRST_UV1 ? FIRST_UV : FIRST_UV1);
        else if (channel < FIRST_TANGENT) /* A tangent follows the normal and the UVs, so it is only fitted. */
            quadrics->weights[slot] =
                channel < FIRST_COLOR ? normal_weight * normal_weight : COLOR_WEIGHT * COLOR_WEIGHT;
    }
}

static linear *fields_of(const lod_quadrics *quadrics, uint32_t wedge) {
    return &quadrics->fields[(size_t)wedge * quadrics->channel_count];
}

LOD_VECTORISED static void add_attributes(lod_quadrics *quadrics, const vec p[3], const uint32_t wedges[3],
                                          const lod_vertex *const corners[3]) {
    vec normal = triangle_normal(p);
    double area2 = vec_dot(normal, normal), area = sqrt(area2) / 2;
    if (area < 1e-30)
        return;
    /* The gradients of the second and third corners' barycentric coordinates. */
    vec second = vec_scale(vec_cross(vec_sub(p[2], p[0]), normal), 1 / area2);
    vec third = vec_scale(vec_cross(normal, vec_sub(p[1], p[0])), 1 / area2);
    quadric shading = {0}, uv = {0};
    for (uint32_t slot = 0; slot < quadrics->channel_count; slot++) {
        double value[3];
        for (int i = 0; i < 3; i++)
            value[i] = channel_of(corners[i], quadrics->channels[slot]);
        vec gradient = vec_add(vec_scale(second, value[1] - value[0]), vec_scale(third, value[2] - value[0]));
        linear field = {gradient, value[0] - vec_dot(gradient, p[0])};
        quadric_add_square(quadrics->channels[slot] < FIRST_UV ? &shading : &uv, field, area * quadrics->weights[slot]);
        for (int i = 0; i < 3; i++)
            fields_of(quadrics, wedges[i])[slot] = linear_add(fields_of(quadrics, wedges[i])[slot], field, area);
    }
    for (uint32_t i = 0; i < 3; i++) {
        wedge_quadric *wedge = &quadrics->wedges[wedges[i]];
        quadric_add(&wedge->shading_squares, &shading, 1);
        wedge->area += area;
        if (quadrics->uv_squares)
            quadric_add(&quadrics->uv_squares[wedges[i]], &uv, 1);
    }
}

static void add_plane(lod_quadrics *quadrics, const vec p[3], const lod_corner corners[3], double weight) {
    vec normal = triangle_normal(p);
    double area = vec_length(normal) / 2;
    vec unit = vec_normalize(normal, (vec){0});
    quadric plane = {0};
    const double posed = quadrics->posed.poses ? POSED_SHARE : 0;
    quadric_add_square(&plane, (linear){unit, -vec_dot(unit, p[0])}, (1 - posed) * weight * area);
    if (quadrics->posed.poses)
        lod_posed_quadrics_add(&quadrics->posed,
                               (const uint32_t[]){corners[0].point, corners[1].point, corners[2].point}, p,
                               posed * weight);
    for (uint32_t i = 0; i < 3; i++) {
        quadric_add(&quadrics->points[corners[i].point].planes, &plane, 1);
        quadrics->points[corners[i].point].area += weight * area;
    }
}

/* A twin that shares its vertices with the front adds nothing. Only fronts give a vertex a facing. */
static bool repeats_front(const lod_quadrics *quadrics, const lod_topology *topology, uint32_t first, uint32_t wedge) {
    return lod_is_twin(topology, first) && vec_length(quadrics->facing_sums[wedge]) > 0;
}

static void add_triangle(lod_quadrics *quadrics, const lod_mesh *mesh, const lod_topology *topology, uint32_t first) {
    const uint32_t *wedges = &mesh->indices[first];
    vec p[3];
    unit_corners(quadrics, topology, first, p);
    add_attributes(quadrics, p, wedges,
                   (const lod_vertex *const[]){&mesh->vertices[wedges[0]], &mesh->vertices[wedges[1]],
                                               &mesh->vertices[wedges[2]]});
    if (lod_is_twin(topology, first))
        return;
    add_plane(quadrics, p, &topology->corners[first], 1);
    for (uint32_t i = 0; i < 3; i++)
        quadrics->facing_sums[wedges[i]] = vec_add(quadrics->facing_sums[wedges[i]], triangle_normal(p));
}

/* A point is on the outline from more directions the more the surface bends there. So each convex point gets a plane
 * across its mean curvature normal, which is the gradient of the area. That holds tips, ridges and thin parts, whose
 * own area is too small to. */
LOD_VECTORISED static void add_outline_plane(lod_quadrics *quadrics, const lod_topology *topology, uint32_t point,
                                             double weight) {
    vec gradient = {0}, facing = {0}, p[3];
    LOD_EACH_FRONT_CORNER (corner, topology, point) {
        lod_topology_positions(topology, corner, p);
        vec normal = vec_normalize(triangle_normal(p), (vec){0});
        gradient = vec_add(gradient, vec_cross(normal, vec_sub(p[2], p[1])));
        facing = vec_add(facing, normal);
    }
    vec across = vec_normalize(gradient, (vec){0});
    if (vec_dot(across, across) == 0 || vec_dot(across, facing) < CONCAVE_COSINE * vec_length(facing))
        return;
    quadric_add_square(
        &quadrics->points[point].planes,
        (linear){across, -vec_dot(across, to_unit(quadrics, vec_load(topology->points[point].position)))},
        weight * OUTLINE_WEIGHT * quadrics->inverse_radius * vec_length(gradient));
}

static void update_facing(lod_quadrics *quadrics, uint32_t wedge) {
    vec_store(vec_normalize(quadrics->facing_sums[wedge], (vec){0}), quadrics->facings[wedge]);
}

lod_status lod_quadrics_create(lod_pool *pool, const lod_mesh *mesh, const lod_model *model,
                               const lod_topology *topology, float normal_weight, lod_quadrics *quadrics) {
    const vec center = vec_load(model->bounds.center);
    const double radius = model->bounds.radius;
    *quadrics = (lod_quadrics){.center = center,
                               .radius = radius,
                               .inverse_radius = 1 / radius,
                               .posed = {.poses = model->poses, .center = center, .inverse_radius = 1 / radius}};
    if (model->poses)
        lod_posed_quadrics_create(pool, mesh, &quadrics->posed);
    choose_channels(quadrics, mesh, normal_weight);
    quadrics->points = lod_pool_take(pool, mesh->vertex_count, sizeof(point_quadric));
    quadrics->wedges = lod_pool_take(pool, mesh->vertex_count, sizeof(wedge_quadric));
    quadrics->facing_sums = lod_pool_take(pool, mesh->vertex_count, sizeof(vec));
    quadrics->facings = lod_pool_take(pool, mesh->vertex_count, sizeof *quadrics->facings);
    quadrics->fields = lod_pool_take(pool, mesh->vertex_count, quadrics->channel_count * sizeof(linear));
    if (quadrics->channel_count && quadrics->channels[quadrics->channel_count - 1] >= FIRST_UV)
        quadrics->uv_squares = lod_pool_take(pool, mesh->vertex_count, sizeof(quadric));
    if (pool->failed)
        return LOD_NO_MEMORY;
    for (uint32_t first = 0; first < mesh->index_count; first += 3)
        if (!lod_is_twin(topology, first))
            add_triangle(quadrics, mesh, topology, first);
    for (uint32_t first = 0; topology->twins && first < mesh->index_count; first += 3)
        if (lod_is_twin(topology, first) && !repeats_front(quadrics, topology, first, mesh->indices[first]))
            add_triangle(quadrics, mesh, topology, first);
    for (uint32_t wedge = 0; wedge < mesh->vertex_count; wedge++) {
        update_facing(quadrics, wedge);
        add_outline_plane(quadrics, topology, wedge, 1);
    }
    return LOD_OK;
}

static void forget(lod_quadrics *quadrics, const lod_topology *topology, const lod_wedge_map *map, double share) {
    for (uint32_t point = 0; point < map->wedge_count; point++) {
        if (!topology->points[point].corner_count)
            continue;
        point_quadric *own = &quadrics->points[point], old = *own;
        *own = (point_quadric){.area = (1 - share) * old.area};
        quadric_add(&own->planes, &old.planes, 1 - share);
        if (quadrics->posed.poses)
            lod_posed_quadrics_scale(&quadrics->posed, point, 1 - share);
        uint32_t last = LOD_NONE;
        LOD_EACH_CORNER (corner, topology, point) {
            if (map->wedges[corner] == last)
                continue;
            last = map->wedges[corner];
            quadrics->wedges[last] = (wedge_quadric){0};
            memset(fields_of(quadrics, last), 0, quadrics->channel_count * sizeof(linear));
            if (quadrics->uv_squares)
                quadrics->uv_squares[last] = (quadric){0};
        }
    }
}

void lod_quadrics_renew(lod_quadrics *quadrics, const lod_topology *topology, const lod_wedge_map *map, double share) {
    forget(quadrics, topology, map, share);
    for (uint32_t first = 0; first < map->corner_count; first += 3) {
        if (topology->corners[first].point == LOD_NONE || repeats_front(quadrics, topology, first, map->wedges[first]))
            continue;
        const uint32_t *wedges = &map->wedges[first];
        vec p[3];
        unit_corners(quadrics, topology, first, p);
        add_attributes(quadrics, p, wedges,
                       (const lod_vertex *const[]){&map->all[map->vertices[wedges[0]]],
                                                   &map->all[map->vertices[wedges[1]]],
                                                   &map->all[map->vertices[wedges[2]]]});
        if (!lod_is_twin(topology, first))
            add_plane(quadrics, p, &topology->corners[first], share);
    }
    for (uint32_t point = 0; point < map->wedge_count; point++)
        add_outline_plane(quadrics, topology, point, share);
}

void lod_quadrics_constrain_edge(lod_quadrics *quadrics, const lod_topology *topology, uint32_t corner, double weight) {
    vec p[3];
    unit_corners(quadrics, topology, corner, p);
    vec edge = vec_sub(p[1], p[0]), across = vec_normalize(vec_cross(edge, triangle_normal(p)), (vec){0});
    for (uint32_t end = 0; end < 2; end++)
        quadric_add_square(&quadrics->points[lod_topology_neighbour(topology, corner, end)].planes,
                           (linear){across, -vec_dot(across, p[0])}, weight * vec_dot(edge, edge));
}

/* Adds the error of two merged wedges whose attributes take their best values: the variance of their planes. Shading
 * has no unit of length, so it is scaled by the size of the merged region, and counts alike at every level of
 * detail. */
static void add_attribute_error(const lod_quadrics *quadrics, const uint32_t pair[2], quadric *total) {
    double area = quadrics->wedges[pair[0]].area + quadrics->wedges[pair[1]].area;
    if (area <= 0)
        return;
    double region = area * (1.0 / 3), inverse = 1 / area; /* Each face is counted at three corners. */
    for (int end = 0; end < 2; end++) {
        quadric_add(total, &quadrics->wedges[pair[end]].shading_squares, region);
        if (quadrics->uv_squares)
            quadric_add(total, &quadrics->uv_squares[pair[end]], 1);
    }
    for (uint32_t slot = 0; slot < quadrics->channel_count; slot++) {
        linear sum = linear_add(fields_of(quadrics, pair[0])[slot], fields_of(quadrics, pair[1])[slot], 1);
        quadric_add_square(total, sum,
                           -quadrics->weights[slot] * inverse * (quadrics->channels[slot] < FIRST_UV ? region : 1));
    }
}

/* Returns the value at *p, under the binding of the better end. With `optimize`, first moves *p to where that is least.
 */
static double add_poses(const lod_posed_quadrics *posed, const uint32_t points[2], const quadric *still, bool optimize,
                        vec *p, uint32_t *better) {
    const vec start = *p;
    double least = INFINITY;
    for (uint32_t end = 0; end < 1u + (posed->bindings[points[0]] != posed->bindings[points[1]]); end++) {
        quadric total = *still;
        lod_posed_quadrics_pull_back(posed, points, posed->bindings[points[end]], &total);
        vec own = optimize ? quadric_minimum(&total, start, ANCHOR_PULL) : start;
        double value = quadric_at(&total, own);
        if (end == 0 || value < least) {
            least = value;
            *p = own;
            *better = end;
        }
    }
    return least;
}

uint32_t lod_cheaper_binding(const lod_quadrics *quadrics, const lod_merge *merge, vec position) {
    uint32_t end = 0;
    position = to_unit(quadrics, position);
    if (quadrics->posed.bindings[merge->points[0]] != quadrics->posed.bindings[merge->points[1]])
        add_poses(&quadrics->posed, merge->points, &(quadric){0}, false, &position, &end);
    return end;
}

LOD_VECTORISED static double find_cost(const lod_quadrics *quadrics, const lod_merge *merge, bool optimize,
                                       vec *position) {
    const point_quadric *a = &quadrics->points[merge->points[0]], *b = &quadrics->points[merge->points[1]];
    quadric total = a->planes;
    quadric_add(&total, &b->planes, 1);
    for (uint32_t side = 0; side < merge->side_count; side++)
        add_attribute_error(quadrics, merge->wedges[side], &total);
    vec p = to_unit(quadrics, *position);
    if (optimize && !quadrics->posed.poses)
        p = quadric_minimum(&total, p, ANCHOR_PULL);
    const double value = quadrics->posed.poses
                             ? add_poses(&quadrics->posed, merge->points, &total, optimize, &p, &(uint32_t){0})
                             : quadric_at(&total, p);
    if (optimize)
        *position = vec_add(quadrics->center, vec_scale(p, quadrics->radius));
    double area = a->area + b->area + 1e-30;
    /* Dividing by the area would favour the greatest error and not dividing the mean; its root did best at both. The
     * second term breaks ties on flat ground in favour of small regions, which keeps the fans there short. */
    return (greater(value, 0) + 1e-10 * area * area) / sqrt(area);
}

double lod_collapse_cost(const lod_quadrics *quadrics, const lod_merge *merge, bool optimize, vec *position) {
    return find_cost(quadrics, merge, optimize, position);
}

double lod_quadrics_distance(const lod_quadrics *quadrics, const uint32_t points[2], double cost) {
    return quadrics->radius *
           sqrt(cost / sqrt(quadrics->points[points[0]].area + quadrics->points[points[1]].area + 1e-30));
}

double lod_quadrics_cost_of_share(const lod_quadrics *quadrics, const uint32_t points[2], double share) {
    double area = quadrics->points[points[0]].area + quadrics->points[points[1]].area;
    return share * share * area * sqrt(area);
}

void lod_quadrics_merge_points(lod_quadrics *quadrics, uint32_t kept, uint32_t removed) {
    quadric_add(&quadrics->points[kept].planes, &quadrics->points[removed].planes, 1);
    quadrics->points[kept].area += quadrics->points[removed].area;
    if (quadrics->posed.poses)
        lod_posed_quadrics_merge(&quadrics->posed, kept, removed);
}

void lod_quadrics_merge_wedges(lod_quadrics *quadrics, uint32_t kept, uint32_t removed) {
    assert(kept != removed);
    wedge_quadric *into = &quadrics->wedges[kept];
    const wedge_quadric *from = &quadrics->wedges[removed];
    quadric_add(&into->shading_squares, &from->shading_squares, 1);
    quadrics->facing_sums[kept] = vec_add(quadrics->facing_sums[kept], quadrics->facing_sums[removed]);
    update_facing(quadrics, kept);
    into->area += from->area;
    if (quadrics->uv_squares)
        quadric_add(&quadrics->uv_squares[kept], &quadrics->uv_squares[removed], 1);
    for (uint32_t slot = 0; slot < quadrics->channel_count; slot++)
        fields_of(quadrics, kept)[slot] =
            linear_add(fields_of(quadrics, kept)[slot], fields_of(quadrics, removed)[slot], 1);
}

void lod_quadrics_fit(const lod_quadrics *quadrics, uint32_t wedge, lod_vertex *vertex) {
    double area = quadrics->wedges[wedge].area;
    if (area <= 0)
        return;
    vec p = to_unit(quadrics, vec_load(vertex->position)), old_normal = vec_load(vertex->normal);
    double tangent[3] = {vertex->tangent[0] / 127.0, vertex->tangent[1] / 127.0, vertex->tangent[2] / 127.0};
    for (uint32_t slot = 0; slot < quadrics->channel_count; slot++) {
        double value =
            clamp(linear_at(fields_of(quadrics, wedge)[slot], p) / area, quadrics->low[slot], quadrics->high[slot]);
        uint32_t channel = quadrics->channels[slot];
        if (channel < FIRST_COLOR)
            vertex->normal[channel] = (float)value;
        else if (channel < FIRST_TANGENT)
            vertex->color[channel - FIRST_COLOR] = (uint8_t)lround(255 * value);
        else if (channel < FIRST_UV)
            tangent[channel - FIRST_TANGENT] = value;
        else if (channel < FIRST_UV1)
            vertex->uv[channel - FIRST_UV] = (float)value;
        else
            vertex->uv1[channel - FIRST_UV1] = (float)value;
    }
    if (vertex->tangent[3])
        lod_vertex_set_tangent(vertex, (vec){tangent[0], tangent[1], tangent[2]});
    vec_store(vec_normalize(vec_load(vertex->normal), old_normal), vertex->normal);
}

void lod_quadrics_prefetch(const lod_quadrics *quadrics, uint32_t point, uint32_t wedge) {
    const void *const starts[] = {&quadrics->points[point], &quadrics->wedges[wedge], fields_of(quadrics, wedge)};
    for (int i = 0; i < 3; i++) {
        LOD_PREFETCH(starts[i]);
        LOD_PREFETCH((const char *)starts[i] + 80);
    }
}
