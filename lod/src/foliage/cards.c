#include "foliage/cards.h"

#include "mesh/components.h"
#include "mesh/mesh.h"
#include "mesh/model.h"

#define MOST_TRIANGLES 8u /* A card with more gains from being simplified. */
#define LEAST_SHARE                                                                                                    \
    0.2               /* Of a model's triangles. Any fewer are a building's or a ship's loose ends, and no foliage.    \
                       */
#define FLATNESS 0.75 /* The share of a card's area that faces one way or its opposite. A tube has at most 2/3. */
#define LARGEST_AREA 0.25 /* Over the model's squared radius. */

typedef struct component_shape {
    uint32_t triangles;
    double area;
    vec facing; /* The sum of its triangles' areas, each turned to agree with those before. */
    lod_clearance clearance;
    bool is_card, meets_neighbour;
} component_shape;

/* A window or a label lies close on something wider, and must stay where it is. */
static bool is_decal(const component_shape *own) {
    return own->clearance.backing > 1.5 * sqrt(own->area) && own->clearance.room[LOD_BEHIND] < 0.1 * sqrt(own->area);
}

/* Returns whether there are enough. */
static bool mark_cards(const lod_model *model, const lod_components *components, component_shape *facts) {
    const lod_mesh *mesh = &model->mesh;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        component_shape *own = &facts[components->of_vertex[mesh->indices[3 * (size_t)t]]];
        vec normal = lod_mesh_normal(mesh, t);
        own->clearance = own->triangles++ ? own->clearance : LOD_ALL_CLEAR;
        if (model->clearances)
            own->clearance = lod_clearance_join(own->clearance, model->clearances[mesh->indices[3 * (size_t)t]]);
        for (uint32_t i = 0; i < 3; i++)
            own->meets_neighbour |= lod_border_has(&model->border, mesh->vertices[mesh->indices[3 * t + i]].position);
        own->area += vec_length(normal) / 2;
        own->facing = vec_add(own->facing, vec_scale(normal, vec_dot(normal, own->facing) < 0 ? -0.5 : 0.5));
    }
    uint32_t count = 0, triangles = 0;
    for (component_shape *own = facts; own < facts + components->count; own++) {
        own->is_card = !own->meets_neighbour && !is_decal(own) && own->triangles <= MOST_TRIANGLES &&
                       vec_length(own->facing) > FLATNESS * own->area &&
                       own->area <= LARGEST_AREA * model->bounds.radius * model->bounds.radius;
        count += own->is_card;
        triangles += own->is_card ? own->triangles : 0;
    }
    return count >= LOD_FEWEST_CARDS && triangles >= LEAST_SHARE * lod_mesh_triangles(mesh);
}

/* The components and their facts live in the pool. */
static lod_status find_cards(lod_pool *pool, const lod_model *model, lod_components *components,
                             component_shape **facts, bool *enough) {
    *enough = false;
    if (model->component_count < LOD_FEWEST_CARDS)
        return LOD_OK;
    if (lod_components_find(pool, &model->mesh, components) != LOD_OK)
        return LOD_NO_MEMORY;
    *facts = lod_pool_take(pool, components->count, sizeof **facts);
    *enough = *facts && mark_cards(model, components, *facts);
    return *facts ? LOD_OK : LOD_NO_MEMORY;
}

lod_status lod_model_has_cards(const lod_allocator *allocator, const lod_model *model, bool *has_cards) {
    lod_pool pool = lod_pool_create(allocator);
    lod_status status = find_cards(&pool, model, &(lod_components){0}, &(component_shape *){NULL}, has_cards);
    return lod_pool_finish(&pool, status);
}

lod_status lod_card_split_create(const lod_allocator *allocator, const lod_model *model, lod_card_split *split) {
    *split = (lod_card_split){0};
    lod_pool pool = lod_pool_create(allocator);
    lod_components components;
    component_shape *facts = NULL;
    bool has_cards;
    lod_status status = find_cards(&pool, model, &components, &facts, &has_cards);
    lod_mesh subset = model->mesh;
    subset.indices = lod_pool_take(&pool, has_cards ? subset.index_count : 0, sizeof(uint32_t));
    status = pool.failed ? LOD_NO_MEMORY : status;
    for (int cards = 0; has_cards && status == LOD_OK && cards < 2; cards++) {
        subset.index_count = 0;
        for (const uint32_t *index = model->mesh.indices; index < model->mesh.indices + model->mesh.index_count;
             index++)
            if (facts[components.of_vertex[*index]].is_card == cards)
                subset.indices[subset.index_count++] = *index;
        status = subset.index_count
                     ? lod_model_create_part(allocator, model, &subset, cards ? &split->cards : &split->body)
                     : LOD_OK;
    }
    return lod_pool_finish(&pool, status);
}

void lod_card_split_destroy(lod_card_split *split) {
    lod_model_destroy(split->cards);
    lod_model_destroy(split->body);
    *split = (lod_card_split){0};
}
