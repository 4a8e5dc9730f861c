#include "world/collision.h"

#include "mesh/mesh.h"

typedef struct query {
    collision_world *collision;
    vec from, travel; /* In the world. */
    double distance;
    bool (*test)(struct query *q, const vec corners[3]); /* False ends the search. The corners wind as drawn. */
    affine world;                                        /* Of the object in hand. */
    const lod_mesh *mesh;
    int exits;      /* Surfaces crossed from behind, less those crossed from in front. */
    double nearest; /* The share of the travel at which the first was crossed, */
    bool from_behind;
} query;

box world_object_box(const world *w, uint32_t object) {
    const lod_object *own = &w->layout.objects[object];
    const affine world_transform = affine_from_rows(own->transform);
    lod_bounds bounds = lod_model_bounds(w->models[own->model]);
    return affine_box(&world_transform, (box){vec_load(bounds.min), vec_load(bounds.max)});
}

static box object_box(const void *w, uint32_t object) {
    return world_object_box(w, object);
}

static box triangle_box(const void *mesh, uint32_t triangle) {
    vec corner[3];
    lod_mesh_corners(mesh, triangle, corner);
    return (box){vec_min(corner[0], vec_min(corner[1], corner[2])), vec_max(corner[0], vec_max(corner[1], corner[2]))};
}

bool collision_create(const world *w, collision_world *c, problem *p) {
    *c = (collision_world){.world = w, .triangles = calloc(w->scene->mesh_count, sizeof(box_tree))};
    return (c->triangles && box_tree_create(w->layout.count, object_box, w, &c->objects)) || FAIL_MEMORY(p);
}

void collision_destroy(collision_world *c) {
    for (uint32_t i = 0; c->triangles && i < c->world->scene->mesh_count; i++)
        box_tree_destroy(&c->triangles[i]);
    free(c->triangles);
    box_tree_destroy(&c->objects);
    *c = (collision_world){0};
}

static swept_box swept_of(const query *q) {
    return (swept_box){box_grown((box){q->from, q->from}, q->distance), q->travel};
}

static bool visit_triangle(void *context, uint32_t triangle) {
    query *q = context;
    vec own[3], corners[3];
    lod_mesh_corners(q->mesh, triangle, own);
    for (int i = 0, mirrored = affine_determinant(&q->world) < 0; i < 3; i++)
        corners[mirrored ? 2 - i : i] = affine_point(&q->world, own[i]);
    return q->test(q, corners);
}

/* An object that is scaled flat has no inverse, so all its triangles are tested. */
static bool visit_object(void *context, uint32_t object) {
    query *q = context;
    collision_world *c = q->collision;
    const lod_object *own = &c->world->layout.objects[object];
    const swept_box path = swept_of(q);
    box passed = box_union(path.start, (box){vec_add(path.start.min, q->travel), vec_add(path.start.max, q->travel)});
    if (!boxes_overlap(passed, world_object_box(c->world, object)))
        return true;
    box_tree *tree = &c->triangles[own->model];
    q->world = affine_from_rows(own->transform);
    q->mesh = lod_model_mesh(c->world->models[own->model]);
    c->failed =
        c->failed || (!tree->leaf_count && !box_tree_create(lod_mesh_triangles(q->mesh), triangle_box, q->mesh, tree));
    if (c->failed)
        return false;
    swept_box local = {.start = tree->nodes[1]};
    if (isnormal(affine_determinant(&q->world))) {
        const affine inverse = affine_inverse(&q->world);
        local =
            (swept_box){affine_box(&inverse, path.start),
                        vec_sub(affine_point(&inverse, vec_add(q->from, q->travel)), affine_point(&inverse, q->from))};
    }
    return box_tree_search(tree, local, visit_triangle, q);
}

/* The share of the travel at which it crosses the triangle, or a negative one. Edges count, so no ray slips between two
 * triangles. */
static double crossing(const query *q, const vec corners[3]) {
    vec normal = triangle_normal(corners);
    double toward = vec_dot(normal, q->travel),
           share = toward != 0 ? vec_dot(normal, vec_sub(corners[0], q->from)) / toward : -1;
    for (int i = 0; share >= 0 && i < 3; i++)
        if (toward *
                vec_dot(vec_cross(vec_sub(corners[i], q->from), vec_sub(corners[(i + 1) % 3], q->from)), q->travel) <
            0)
            return -1;
    return share <= 1 ? share : -1;
}

static bool is_missed(query *q, const vec corners[3]) {
    return crossing(q, corners) < 0;
}

static bool is_far(query *q, const vec corners[3]) {
    return triangle_distance2(q->from, corners) > q->distance * q->distance;
}

static bool count_crossing(query *q, const vec corners[3]) {
    double share = crossing(q, corners);
    bool from_behind = vec_dot(triangle_normal(corners), q->travel) > 0;
    q->exits += share < 0 ? 0 : from_behind ? 1 : -1;
    q->from_behind = share >= 0 && share < q->nearest ? from_behind : q->from_behind;
    q->nearest = share >= 0 ? lesser(q->nearest, share) : q->nearest;
    return true;
}

static bool search(query *q) {
    return box_tree_search(&q->collision->objects, swept_of(q), visit_object, q);
}

bool collision_blocks(collision_world *c, vec from, vec to) {
    return !search(&(query){.collision = c, .from = from, .travel = vec_sub(to, from), .test = is_missed});
}

bool collision_is_near(collision_world *c, vec point, double distance) {
    return !search(&(query){.collision = c, .from = point, .distance = distance, .test = is_far});
}

/* A little off the axes, along which levels' edges lie. */
static query ray_out(collision_world *c, vec point, int axis, double sign) {
    static const vec ways[3] = {{1, 0.0131, 0.0073}, {0.0117, 1, 0.0059}, {0.0091, 0.0043, 1}};
    box all = c->objects.nodes[1];
    double length = box_diagonal(all) + sqrt(vec_distance2(point, all.min));
    return (query){.collision = c,
                   .from = point,
                   .travel = vec_scale(ways[axis], sign * length),
                   .test = count_crossing,
                   .nearest = INFINITY};
}

/* Game meshes often lack a face that is never seen, so four ways out of six are enough. */
static bool is_outside(void *context, uint32_t object) {
    const query *at = context;
    if (!boxes_overlap(world_object_box(at->collision->world, object), (box){at->from, at->from}))
        return true;
    int enclosed = 0;
    for (int way = 0; way < 6; way++) {
        query q = ray_out(at->collision, at->from, way / 2, way % 2 ? -1 : 1);
        visit_object(&q, object);
        enclosed += q.exits > 0;
    }
    return enclosed < 4;
}

bool collision_is_buried(collision_world *c, vec point) {
    query up = ray_out(c, point, 1, 1), down = ray_out(c, point, 1, -1), at = {.collision = c, .from = point};
    search(&up);
    search(&down);
    return (up.from_behind && down.nearest > 1) || !box_tree_search(&c->objects, swept_of(&at), is_outside, &at);
}
