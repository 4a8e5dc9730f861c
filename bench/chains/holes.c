#include "chains/holes.h"

#include "base/kd_tree.h"
#include "base/list.h"
#include "core/union_find.h"
#include "mesh/mesh.h"

typedef struct edge {
    uint32_t ends[2]; /* Each the first vertex at its position. */
    uint32_t triangle;
} edge;

typedef LIST(edge) edge_list;

static uint64_t key_of(const edge *e) {
    const bool rises = e->ends[0] < e->ends[1];
    return (uint64_t)e->ends[!rises] << 32 | e->ends[rises];
}

static int compare_edges(const void *a, const void *b) {
    return (key_of(a) > key_of(b)) - (key_of(a) < key_of(b));
}

/* Those with one triangle. The caller frees them. */
static bool find_open_edges(const lod_mesh *mesh, edge_list *open) {
    uint32_t *points = calloc(mesh->vertex_count, sizeof *points);
    const bool ok =
        points && lod_mesh_find_points(NULL, mesh, points) == LOD_OK && LIST_RESERVE(*open, mesh->index_count);
    size_t count = 0;
    for (uint32_t i = 0; ok && i < mesh->index_count; i++) {
        open->items[count] = (edge){{points[mesh->indices[i]], points[mesh->indices[i - i % 3 + (i + 1) % 3]]}, i / 3};
        count += open->items[count].ends[0] != open->items[count].ends[1];
    }
    free(points);
    if (count)
        qsort(open->items, count, sizeof(edge), compare_edges);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && key_of(&open->items[end]) == key_of(&open->items[first]))
            end++;
        if (end == first + 1)
            open->items[open->count++] = open->items[first];
    }
    return ok;
}

static kd_point point_of(vec at) {
    return (kd_point){.at = {at.x, at.y, at.z}};
}

typedef struct edge_loop {
    vec sum, area; /* The second is about the loop's first vertex, and points out of a hole. */
    vec facing;    /* Of the triangles along it. */
    double edges, old_edges;
} edge_loop;

static vec position_of(const lod_mesh *mesh, uint32_t vertex) {
    return vec_load(mesh->vertices[vertex].position);
}

static void measure_loops(const lod_mesh *level, const edge_list *open, uint32_t *roots, edge_loop *loops) {
    for (uint32_t v = 0; v < level->vertex_count; v++)
        roots[v] = v;
    for (size_t i = 0; i < open->count; i++)
        lod_union_find_join(roots, open->items[i].ends[0], open->items[i].ends[1]);
    for (size_t i = 0; i < open->count; i++) {
        const edge *e = &open->items[i];
        const uint32_t root = lod_union_find_root(roots, e->ends[0]);
        const vec fan[3] = {position_of(level, root), position_of(level, e->ends[1]), position_of(level, e->ends[0])};
        edge_loop *own = &loops[root];
        own->sum = vec_add(own->sum, fan[2]);
        own->area = vec_add(own->area, vec_scale(triangle_normal(fan), 0.5));
        own->facing = vec_add(own->facing, vec_normalize(lod_mesh_normal(level, e->triangle), (vec){0}));
        own->edges++;
    }
}

static void add_hole(hole_list *holes, hole own) {
    for (uint32_t i = 0; i < MAX_HOLES; i++) {
        const hole other = holes->largest[i];
        if (own.area > other.area) {
            holes->largest[i] = own;
            own = other;
        }
    }
    holes->count++;
}

bool holes_find(const lod_mesh *full, const lod_mesh *level, double tolerance, hole_list *holes, problem *p) {
    *holes = (hole_list){0};
    edge_list open = {0}, borders = {0};
    bool ok = find_open_edges(level, &open) && (!open.count || find_open_edges(full, &borders));
    kd_point *old = calloc(borders.count + 1, sizeof *old);
    uint32_t *roots = calloc(level->vertex_count, sizeof *roots);
    edge_loop *loops = calloc(level->vertex_count, sizeof *loops);
    ok = ok && old && roots && loops;
    for (size_t i = 0; ok && i < borders.count; i++)
        old[i] = point_of(position_of(full, borders.items[i].ends[0]));
    if (ok) {
        kd_tree_sort(old, borders.count);
        measure_loops(level, &open, roots, loops);
    }
    for (size_t i = 0; ok && borders.count && i < open.count; i++) {
        const vec at = position_of(level, open.items[i].ends[0]);
        const double *near = kd_tree_nearest(old, borders.count, point_of(at).at)->at;
        edge_loop *own = &loops[lod_union_find_root(roots, open.items[i].ends[0])];
        own->old_edges += sqrt(vec_distance2(at, (vec){near[0], near[1], near[2]})) <=
                          greater(tolerance, sqrt(vec_length(own->area)) / 8);
    }
    for (const edge_loop *own = loops; ok && own < loops + level->vertex_count; own++)
        if (4 * own->old_edges < own->edges && vec_length(own->area) > 0 &&
            vec_dot(vec_normalize(own->area, (vec){0}), own->facing) > -0.8 * own->edges)
            add_hole(holes, (hole){vec_scale(own->sum, 1 / own->edges), vec_normalize(own->area, (vec){0}),
                                   vec_length(own->area)});
    free(open.items);
    free(borders.items);
    free(old);
    free(roots);
    free(loops);
    return ok || FAIL_MEMORY(p);
}
