#include "mesh/border.h"

#define MIN_RISE_COSINE 1e-3  /* With the axis of a height field: anything steeper is a wall but for rounding. */
#define MIN_SPAN_COSINE 0.7   /* Without an axis, a triangle of three border points may lean by 45 degrees. */
#define IN_PLANE_COSINE 0.999 /* Of the angle between a triangle and a plane of the border that it lies in. */
#define MIN_PLANE_COSINE 0.98 /* Such a triangle may lean by 11 degrees: any more and it is a wall. */
#define MIN_BEND_SINE 1e-3    /* A straighter border has no reliable plane. */
#define MIN_CORNER_SINE 0.5   /* Sides that meet at under 30 degrees give no reliable axis. */
#define MIN_THICKNESS 1e-6    /* Height over longest edge: anything thinner is a line but for rounding. */

static double shortfall(const vec p[3], vec direction, double cosine) {
    vec normal = triangle_normal(p);
    double longest2 = greater(vec_distance2(p[0], p[1]), greater(vec_distance2(p[1], p[2]), vec_distance2(p[2], p[0])));
    return greater(cosine * vec_length(normal) + MIN_THICKNESS * longest2 - vec_dot(normal, direction), 0);
}

static vec *plane_at(const lod_border *border, const float position[3]) {
    return &border->planes[lod_point_slot(&border->points, position) - border->points.slots];
}

/* The sides of a tile are cut by planes, however it is turned. A triangle across a corner lies in one plane of the
 * border at most, that of the corner itself. */
static bool lies_in_side(const lod_border *border, const vec corners[3]) {
    vec normal = vec_normalize(triangle_normal(corners), (vec){0});
    uint32_t count = 0;
    for (int i = 0; i < 3; i++) {
        float position[3];
        vec_store(corners[i], position);
        count += fabs(vec_dot(normal, *plane_at(border, position))) > IN_PLANE_COSINE;
    }
    return count >= 2;
}

double lod_border_defect(const lod_border *border, const lod_border_face *face) {
    bool has_up = vec_dot(border->up, border->up) > 0;
    double defect = has_up ? shortfall(face->corners, border->up, MIN_RISE_COSINE) : 0, cosine;
    if (face->on_border == 3 && lies_in_side(border, face->corners))
        cosine = MIN_PLANE_COSINE;
    else if (face->on_border && !has_up)
        cosine = face->on_border == 3 ? MIN_SPAN_COSINE : 0;
    else
        return defect;
    return defect + shortfall(face->corners, vec_normalize(face->facing, (vec){0}), cosine);
}

static bool is_height_field(const lod_mesh *mesh, vec up) {
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        if (shortfall(corner, up, MIN_RISE_COSINE) > 0)
            return false;
    }
    return true;
}

/* A hillside can be a height field over several axes. That of its sides comes first, if it has one, and then the axis
 * of the coordinates that sees the most of it. */
static vec find_up(const lod_mesh *mesh, vec of_sides) {
    vec sum = {0}, up = {0};
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        sum = vec_add(sum, lod_mesh_normal(mesh, t));
    of_sides = vec_scale(of_sides, copysign(1, vec_dot(sum, of_sides)));
    if (is_height_field(mesh, of_sides))
        return of_sides;
    const vec axes[3] = {{0, copysign(1, sum.y), 0}, {0, 0, copysign(1, sum.z)}, {copysign(1, sum.x), 0, 0}};
    for (int i = 0; i < 3; i++)
        if (vec_dot(sum, axes[i]) > vec_dot(sum, up) && is_height_field(mesh, axes[i]))
            up = axes[i];
    return up;
}

typedef struct border_point {
    uint32_t point, edge_count; /* Its edges that have one triangle. */
    uint32_t neighbours[2];     /* Along the first two. */
    vec bend;                   /* Square to both, and as long as the sine between them. */
} border_point;

/* `faces`, for each point, comes in as zeros and is left so. */
static border_point examine_point(const lod_topology *topology, uint32_t point, uint32_t *faces) {
    border_point found = {.point = point, .neighbours = {point, point}};
    LOD_EACH_CORNER (corner, topology, point)
        for (uint32_t turn = 1; turn <= 2; turn++)
            faces[lod_topology_neighbour(topology, corner, turn)]++;
    vec directions[2] = {{0}};
    LOD_EACH_CORNER (corner, topology, point) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t other = lod_topology_neighbour(topology, corner, turn);
            if (faces[other] == 1 && found.edge_count < 2) {
                vec step =
                    vec_sub(vec_load(topology->points[other].position), vec_load(topology->points[point].position));
                directions[found.edge_count] = vec_normalize(step, (vec){0});
                found.neighbours[found.edge_count] = other;
            }
            found.edge_count += faces[other] == 1;
            faces[other] = 0;
        }
    }
    found.bend = vec_cross(directions[0], directions[1]);
    return found;
}

typedef LOD_LIST(border_point) point_list;

/* For each point, whether it is among the def's shared ones. NULL if the pool has failed. */
static bool *mark_shared(lod_pool *pool, const lod_model_def *def, const lod_topology *topology, const lod_mesh *mesh) {
    bool *shared = lod_pool_take(pool, mesh->vertex_count, sizeof *shared);
    lod_point_table table;
    if (lod_point_table_create(pool, mesh, &table) != LOD_OK)
        return NULL;
    for (uint32_t i = 0; i < def->shared_point_count; i++) {
        uint32_t slot = *lod_point_slot(&table, def->shared_points[i]);
        if (slot)
            shared[slot - 1] = true;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        if (topology->points[v].corner_count)
            shared[v] = shared[*lod_point_slot(&table, mesh->vertices[v].position) - 1];
    return shared;
}

static lod_status list_points(const lod_model_def *def, const lod_mesh *mesh, point_list *list) {
    const lod_allocator *allocator = &def->allocator;
    lod_pool pool = lod_pool_create(allocator);
    uint32_t *faces = lod_pool_take(&pool, mesh->vertex_count, sizeof *faces);
    lod_topology topology;
    lod_status status = lod_topology_create(&pool, mesh, NULL, &topology);
    const bool *shared = status == LOD_OK && def->shared_points ? mark_shared(&pool, def, &topology, mesh) : NULL;
    for (uint32_t point = 0; status == LOD_OK && !pool.failed && point < mesh->vertex_count; point++) {
        border_point found = examine_point(&topology, point, faces);
        if (found.edge_count && (!shared || shared[point]) && !LOD_LIST_ADD(allocator, list, found))
            status = LOD_NO_MEMORY;
    }
    return lod_pool_finish(&pool, status);
}

/* Whether the border goes on in this point's plane on both sides, as it does not at a corner. */
static bool is_in_side(const lod_border *border, const border_point *p) {
    const lod_vertex *vertices = border->points.mesh->vertices;
    vec own = *plane_at(border, vertices[p->point].position);
    return fabs(vec_dot(own, *plane_at(border, vertices[p->neighbours[0]].position))) > IN_PLANE_COSINE &&
           fabs(vec_dot(own, *plane_at(border, vertices[p->neighbours[1]].position))) > IN_PLANE_COSINE;
}

/* The direction of the line where two sides meet, from their sharpest bends, which rounding disturbs least; or 0. */
static vec axis_of_sides(const lod_border *border, const point_list *list) {
    vec first = {0}, axis = {0};
    for (size_t i = 0; i < list->count; i++)
        if (vec_length(list->items[i].bend) > vec_length(first) && is_in_side(border, &list->items[i]))
            first = list->items[i].bend;
    for (size_t i = 0; i < list->count; i++) {
        vec bend = list->items[i].bend, line = vec_cross(first, bend);
        if (vec_length(line) > greater(vec_length(axis), MIN_CORNER_SINE * vec_length(first) * vec_length(bend)) &&
            is_in_side(border, &list->items[i]))
            axis = line;
    }
    return vec_normalize(axis, (vec){0});
}

static lod_status file_points(const lod_allocator *allocator, const lod_mesh *mesh, const point_list *list,
                              lod_border *border) {
    size_t size = lod_hash_table_size(list->count);
    border->points = (lod_point_table){mesh, lod_allocate(allocator, size, sizeof(uint32_t)), size - 1};
    border->planes = lod_allocate(allocator, size, sizeof *border->planes);
    if (!border->points.slots || !border->planes)
        return LOD_NO_MEMORY;
    for (size_t i = 0; i < list->count; i++) {
        const border_point *p = &list->items[i];
        *lod_point_slot(&border->points, mesh->vertices[p->point].position) = p->point + 1;
        if (vec_length(p->bend) > MIN_BEND_SINE)
            *plane_at(border, mesh->vertices[p->point].position) = vec_normalize(p->bend, (vec){0});
    }
    return LOD_OK;
}

lod_status lod_border_create(const lod_model_def *def, const lod_mesh *mesh, uint32_t component_count,
                             lod_border *border) {
    *border = (lod_border){0};
    const lod_allocator *allocator = &def->allocator;
    point_list list = {0};
    lod_status status = list_points(def, mesh, &list);
    if (status == LOD_OK)
        status = file_points(allocator, mesh, &list, border);
    if (status == LOD_OK) {
        double edges = 0;
        for (size_t i = 0; i < list.count; i++)
            edges += 0.5 * list.items[i].edge_count;
        border->floor = (uint32_t)greater(edges - 2.0 * component_count, 0); /* A polygon has two triangles fewer. */
        border->up = find_up(mesh, axis_of_sides(border, &list));
    }
    lod_release(allocator, list.items);
    return status;
}

void lod_border_destroy(const lod_allocator *allocator, lod_border *border) {
    lod_release(allocator, border->points.slots);
    lod_release(allocator, border->planes);
    *border = (lod_border){0};
}
