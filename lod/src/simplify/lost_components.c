#include "simplify/lost_components.h"

#include <stdlib.h>

#include "mesh/components.h"

typedef struct component_state {
    float removal_error;
    uint32_t component, triangles; /* In the simplification. */
    uint32_t largest;              /* Of its triangles in the mesh. */
    double largest_area, area;
    box whole, left; /* Of the component, and of its simplification. */
    vec normal_sum;  /* 0 for a closed component. */
} component_state;

static int compare_removal_errors(const void *a, const void *b) {
    const component_state *x = a, *y = b;
    return x->removal_error != y->removal_error
               ? (x->removal_error > y->removal_error) - (x->removal_error < y->removal_error)
               : (x->component > y->component) - (x->component < y->component);
}

/* Returns the greatest removal error among the components that it brought back. */
static double restore(const lod_mesh *mesh, const lod_components *components, double error, component_state *states,
                      lod_mesh *simplified) {
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        component_state *own = &states[components->of_vertex[mesh->indices[3 * (size_t)t]]];
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        double area = vec_length(triangle_normal(corner));
        for (int i = 0; i < 3; i++)
            box_add(&own->whole, corner[i]);
        own->area += area;
        own->normal_sum = vec_add(own->normal_sum, triangle_normal(corner));
        if (area > own->largest_area) {
            own->largest_area = area;
            own->largest = t;
        }
    }
    double greatest = 0;
    for (component_state *own = states; own < states + components->count; own++) {
        uint32_t sides = vec_length(own->normal_sum) < 1e-6 * own->area ? 2 : 1;
        /* Sliding along a wire costs a quadric nothing, so one can also shrink to a stub. */
        double lost = own->triangles ? (box_diagonal(own->whole) - box_diagonal(own->left)) / 2 : own->removal_error;
        bool stub = !own->triangles ||
                    (own->removal_error < INFINITY && 2 * box_diagonal(own->left) < box_diagonal(own->whole));
        if (own->largest_area == 0 || !stub || lost <= error || simplified->index_count + 3 * sides > mesh->index_count)
            continue;
        for (uint32_t i = 0; i < 3 * sides; i++)
            simplified->indices[simplified->index_count++] = mesh->indices[3 * own->largest + (i < 3 ? i : 5 - i)];
        own->triangles += sides;
        greatest = greater(greatest, own->removal_error);
    }
    return greatest;
}

lod_status lod_restore_components(const lod_allocator *allocator, const lod_simplify_def *wanted, double error,
                                  lod_mesh *simplified) {
    assert(simplified->index_count <= wanted->mesh->index_count);
    const lod_mesh *mesh = wanted->mesh;
    lod_pool pool = lod_pool_create(allocator);
    lod_components components;
    lod_status status = lod_components_find(&pool, mesh, &components);
    component_state *states = lod_pool_take(&pool, components.count, sizeof *states);
    bool *dropped = lod_pool_take(&pool, components.count, sizeof *dropped);
    if (status != LOD_OK || pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    for (uint32_t component = 0; component < components.count; component++)
        states[component] = (component_state){.removal_error = components.removal_errors[component],
                                              .component = component,
                                              .whole = BOX_EMPTY,
                                              .left = BOX_EMPTY};
    /* What has a lock goes on beyond this submesh: it is no whole component, and is neither dropped nor brought
     * back. */
    for (uint32_t v = 0; wanted->locked && v < mesh->vertex_count; v++)
        if (wanted->locked[v])
            states[components.of_vertex[v]] =
                (component_state){.removal_error = INFINITY, .component = components.of_vertex[v], .triangles = 1};
    for (uint32_t i = 0; i < simplified->index_count; i += 3)
        states[components.of_vertex[simplified->indices[i]]].triangles++;
    for (uint32_t i = 0; i < simplified->index_count; i++)
        box_add(&states[components.of_vertex[simplified->indices[i]]].left,
                vec_load(mesh->vertices[simplified->indices[i]].position));
    double limit = greater(error, restore(mesh, &components, error, states, simplified));
    qsort(states, components.count, sizeof *states, compare_removal_errors);
    uint32_t left = lod_mesh_triangles(simplified), kept = 0;
    for (const component_state *t = states;
         t < states + components.count && left > wanted->triangles && t->removal_error <= limit; t++) {
        /* One that matters goes only if it has no shape left to simplify, and the count is well over. */
        if (t->triangles >= left ||
            (t->removal_error > error && (t->triangles > LOD_MIN_TRIANGLES || left <= 1.02 * wanted->triangles + 2)))
            continue;
        dropped[t->component] = true;
        left -= t->triangles;
    }
    for (uint32_t first = 0; first < simplified->index_count; first += 3) {
        bool stays = !dropped[components.of_vertex[simplified->indices[first]]];
        for (uint32_t i = 0; stays && i < 3; i++)
            simplified->indices[kept++] = simplified->indices[first + i];
    }
    simplified->index_count = kept;
    return lod_pool_finish(&pool, LOD_OK);
}
