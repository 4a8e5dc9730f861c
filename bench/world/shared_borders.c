#include "world/shared_borders.h"

#include <float.h>
#include <string.h>

#include "base/box_tree.h"
#include "import/watertight.h"

#define GAP_SHARE 1e-4 /* Of the smaller object's size: what quantised positions leave between borders that meet. */
#define ROUNDINGS 4    /* Of a float, at the objects' distance from the origin, on top of that. */
#define OVERLAP 0.25   /* Of the shorter edge. Edges that only touch or cross do not meet. */

typedef struct border_edge {
    uint32_t ends[2]; /* Points, the lower first. */
    bool shared;
} border_edge;

typedef struct mesh_border {
    const lod_mesh *mesh; /* NULL unless it is open. */
    box bounds;
    bool listed; /* The edges are found only once another object comes near. */
    LIST(border_edge) edges;
    box_tree tree;
} mesh_border;

typedef struct placed_border {
    mesh_border *border;
    affine world, inverse;
    box bounds;
} placed_border;

typedef struct finder {
    const layout *layout;
    mesh_border *borders;
    LIST(uint32_t) objects; /* Those with open meshes. */
    uint32_t first;         /* Among those: the one in hand. */
    placed_border pair[2];
    double gap;
    border_edge *edge; /* Of the pair's first, */
    vec ends[2];       /* in the world. */
} finder;

static int compare_edges(const void *a, const void *b) {
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static vec end_of(const mesh_border *border, const border_edge *edge, int end) {
    return vec_load(border->mesh->vertices[edge->ends[end]].position);
}

static box segment_box(vec a, vec b) {
    return (box){vec_min(a, b), vec_max(a, b)};
}

static box edge_box(const void *context, uint32_t index) {
    const mesh_border *border = context;
    return segment_box(end_of(border, &border->edges.items[index], 0), end_of(border, &border->edges.items[index], 1));
}

/* The edges that only one triangle has. */
static bool list_edges(mesh_border *border) {
    const lod_mesh *mesh = border->mesh;
    uint32_t *points = calloc(mesh->vertex_count, sizeof *points);
    uint64_t *keys = calloc(mesh->index_count, sizeof *keys);
    bool ok = points && keys && lod_mesh_find_points(NULL, mesh, points) == LOD_OK;
    size_t count = 0;
    for (uint32_t i = 0; ok && i < mesh->index_count; i++) {
        const uint32_t *corners = &mesh->indices[i - i % 3];
        uint64_t a = points[corners[i % 3]], b = points[corners[(i + 1) % 3]], apex = points[corners[(i + 2) % 3]];
        if (a != b && a != apex && b != apex)
            keys[count++] = a < b ? a << 32 | b : b << 32 | a;
    }
    if (ok)
        qsort(keys, count, sizeof *keys, compare_edges);
    for (size_t i = 0; ok && i < count; i++)
        if ((i == 0 || keys[i - 1] != keys[i]) && (i + 1 == count || keys[i + 1] != keys[i]))
            ok = LIST_ADD(border->edges, ((border_edge){{(uint32_t)(keys[i] >> 32), (uint32_t)keys[i]}, false}));
    free(points);
    free(keys);
    border->listed = true;
    return ok && box_tree_create((uint32_t)border->edges.count, edge_box, border, &border->tree);
}

/* Whether, over a good part of the shorter, they are within the gap of each other. */
static bool run_together(const vec a[2], const vec b[2], double gap) {
    vec way = vec_sub(a[1], a[0]), other = vec_sub(b[1], b[0]);
    double length2 = vec_dot(way, way), from = vec_dot(vec_sub(b[0], a[0]), way) / length2,
           to = vec_dot(vec_sub(b[1], a[0]), way) / length2;
    const double shares[2] = {greater(lesser(from, to), 0), lesser(greater(from, to), 1)};
    if (!(shares[1] - shares[0] >= OVERLAP * lesser(sqrt(vec_dot(other, other) / length2), 1)))
        return false;
    for (int i = 0; i < 2; i++)
        if (segment_distance2(vec_sub(vec_add(a[0], vec_scale(way, shares[i])), b[0]), other) > gap * gap)
            return false;
    return true;
}

static bool test_second_edge(void *context, uint32_t index) {
    finder *f = context;
    const placed_border *second = &f->pair[1];
    border_edge *edge = &second->border->edges.items[index];
    if (edge->shared && f->edge->shared)
        return true;
    const vec ends[2] = {affine_point(&second->world, end_of(second->border, edge, 0)),
                         affine_point(&second->world, end_of(second->border, edge, 1))};
    if (run_together(f->ends, ends, f->gap))
        edge->shared = f->edge->shared = true;
    return true;
}

static void search_near(finder *f, const placed_border *own, box place, box_visit *visit) {
    box_tree_search(&own->border->tree, (swept_box){.start = affine_box(&own->inverse, box_grown(place, f->gap))},
                    visit, f);
}

static bool test_first_edge(void *context, uint32_t index) {
    finder *f = context;
    f->edge = &f->pair[0].border->edges.items[index];
    for (int end = 0; end < 2; end++)
        f->ends[end] = affine_point(&f->pair[0].world, end_of(f->pair[0].border, f->edge, end));
    if (boxes_overlap(box_grown(f->pair[1].bounds, f->gap), segment_box(f->ends[0], f->ends[1])))
        search_near(f, &f->pair[1], segment_box(f->ends[0], f->ends[1]), test_second_edge);
    return true;
}

static double gap_for(box bounds) {
    return GAP_SHARE * box_diagonal(bounds) +
           ROUNDINGS * FLT_EPSILON * greater(vec_length(bounds.min), vec_length(bounds.max));
}

static box object_box(const void *context, uint32_t index) {
    const finder *f = context;
    const lod_object *object = &f->layout->objects[f->objects.items[index]];
    const affine world = affine_from_rows(object->transform);
    return affine_box(&world, f->borders[object->model].bounds);
}

static placed_border place(const finder *f, uint32_t index) {
    const lod_object *object = &f->layout->objects[f->objects.items[index]];
    const affine world = affine_from_rows(object->transform);
    return (placed_border){&f->borders[object->model], world, affine_inverse(&world), object_box(f, index)};
}

/* An object that is there twice does not meet itself. False without memory. */
static bool test_pair(void *context, uint32_t second) {
    finder *f = context;
    placed_border *pair = f->pair;
    if (second <= f->first || !boxes_overlap(box_grown(pair[0].bounds, gap_for(pair[0].bounds)), object_box(f, second)))
        return true;
    pair[1] = place(f, second);
    f->gap = lesser(gap_for(pair[0].bounds), gap_for(pair[1].bounds));
    if (pair[0].border == pair[1].border && affine_equal(&pair[0].world, &pair[1].world))
        return true;
    for (int i = 0; i < 2; i++)
        if (!pair[i].border->listed && !list_edges(pair[i].border))
            return false;
    search_near(f, &pair[0], pair[1].bounds, test_first_edge);
    return true;
}

static bool search_all(finder *f) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < f->layout->count; i++) {
        const lod_object *object = &f->layout->objects[i];
        const affine world = affine_from_rows(object->transform);
        ok = !f->borders[object->model].mesh || !isnormal(affine_determinant(&world)) || LIST_ADD(f->objects, i);
    }
    box_tree tree = {0};
    ok = ok && box_tree_create((uint32_t)f->objects.count, object_box, f, &tree);
    for (; ok && f->first < f->objects.count; f->first++) {
        f->pair[0] = place(f, f->first);
        ok = box_tree_search(&tree, (swept_box){.start = box_grown(f->pair[0].bounds, gap_for(f->pair[0].bounds))},
                             test_pair, f);
    }
    box_tree_destroy(&tree);
    return ok;
}

static bool gather_points(const mesh_border *border, point_set *shared) {
    for (size_t i = 0; i < border->edges.count; i++) {
        const border_edge *edge = &border->edges.items[i];
        if (edge->shared && !shared->points)
            shared->points = calloc(2 * border->edges.count, sizeof *shared->points);
        if (edge->shared && !shared->points)
            return false;
        for (int end = 0; edge->shared && end < 2; end++)
            memcpy(shared->points[shared->count++], border->mesh->vertices[edge->ends[end]].position,
                   sizeof *shared->points);
    }
    return true;
}

bool shared_borders_find(const lod_mesh *const *meshes, uint32_t mesh_count, const layout *l, point_set *shared,
                         problem *p) {
    finder f = {.layout = l, .borders = calloc(mesh_count, sizeof(mesh_border))};
    if (!f.borders)
        return FAIL_MEMORY(p);
    for (uint32_t i = 0; i < mesh_count; i++) {
        if (!meshes[i] || mesh_is_watertight(meshes[i]))
            continue;
        lod_bounds bounds = lod_mesh_bounds(meshes[i]);
        f.borders[i] = (mesh_border){.mesh = meshes[i], .bounds = {vec_load(bounds.min), vec_load(bounds.max)}};
    }
    bool ok = search_all(&f);
    for (uint32_t i = 0; i < mesh_count; i++) {
        ok = ok && gather_points(&f.borders[i], &shared[i]);
        free(f.borders[i].edges.items);
        box_tree_destroy(&f.borders[i].tree);
    }
    free(f.borders);
    free(f.objects.items);
    return ok || FAIL_MEMORY(p);
}
