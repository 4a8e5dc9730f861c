#include "foliage/cards.h"

#include "mesh/components.h"
#include "mesh/mesh.h"
#include "mesh/model.h"

#define MOST_TRIANGLES 64u
#define FLATNESS 0.75     /* The share of a card's area that faces one way or its opposite. A tube has at most 2/3. */
#define LARGEST_AREA 0.25 /* Over the model's squared radius. */

typedef struct part_facts {
    uint32_t triangles;
    double area;
    vec facing; /* The sum of its triangles' areas, each turned to agree with those before. */
    bool is_card;
} part_facts;

static uint32_t mark_cards(const lod_model *model, const lod_parts *parts, part_facts *facts) {
    const lod_mesh *mesh = &model->mesh;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        part_facts *own = &facts[parts->of_vertex[mesh->indices[3 * (size_t)t]]];
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        vec normal = triangle_normal(corner);
        own->triangles++;
        own->area += vec_length(normal) / 2;
        own->facing = vec_add(own->facing, vec_scale(normal, vec_dot(normal, own->facing) < 0 ? -0.5 : 0.5));
    }
    uint32_t count = 0;
    for (part_facts *own = facts; own < facts + parts->count; own++) {
        own->is_card = own->triangles <= MOST_TRIANGLES && vec_length(own->facing) > FLATNESS * own->area &&
                       own->area <= LARGEST_AREA * model->bounds.radius * model->bounds.radius;
        count += own->is_card;
    }
    return count;
}

lod_status lod_crown_create(const lod_allocator *allocator, const lod_model *model, lod_crown *crown) {
    *crown = (lod_crown){0};
    if (model->part_count < LOD_FEWEST_CARDS || model->keeps_border)
        return LOD_OK;
    lod_pool pool = lod_pool_create(allocator);
    lod_parts parts;
    lod_status status = lod_parts_find(&pool, &model->mesh, &parts);
    part_facts *facts = lod_pool_take(&pool, parts.count, sizeof *facts);
    lod_mesh piece = model->mesh;
    piece.indices = lod_pool_take(&pool, piece.index_count, sizeof(uint32_t));
    status = pool.failed ? LOD_NO_MEMORY : status;
    bool has_crown = status == LOD_OK && mark_cards(model, &parts, facts) >= LOD_FEWEST_CARDS;
    for (int cards = 0; has_crown && status == LOD_OK && cards < 2; cards++) {
        piece.index_count = 0;
        for (const uint32_t *index = model->mesh.indices; index < model->mesh.indices + model->mesh.index_count;
             index++)
            if (facts[parts.of_vertex[*index]].is_card == cards)
                piece.indices[piece.index_count++] = *index;
        lod_model_def def = {
            .mesh = &piece, .material = model->material, .allocator = *allocator, .one_sided = model->one_sided};
        status = piece.index_count ? lod_model_create(&def, cards ? &crown->cards : &crown->body, NULL) : LOD_OK;
    }
    if (crown->cards) { /* A card is meant to stand for others, so it is not held to its own chart. */
        lod_release(allocator, crown->cards->chart_widths);
        crown->cards->chart_widths = NULL;
        for (uint32_t v = 0; v < crown->cards->mesh.vertex_count; v++)
            crown->cards->mesh.vertices[v].chart = 0;
    }
    lod_pool_destroy(&pool);
    return status;
}

void lod_crown_destroy(lod_crown *crown) {
    lod_model_destroy(crown->cards);
    lod_model_destroy(crown->body);
    *crown = (lod_crown){0};
}
