#include "bake/plain_parts.h"

#include "core/union_find.h"
#include "mesh/model.h"
#include "mesh/surface.h"

#define OPEN_SHARE 0.08 /* Of a part's area. With holes that could be no larger, its back is hardly ever seen. */

typedef struct part_facts {
    double area, volume, border;
    vec origin;
    uint8_t kinds; /* A bit for each kind of material that it has. */
} part_facts;

enum {
    DOUBLE_SIDED = 1,
    UNLIT = 2,
    KINDS = 4 /* And the kind that cannot be baked. */
};

static void gather_facts(const lod_model *model, const lod_surface *surface, const uint32_t *parts, part_facts *facts) {
    const lod_mesh *mesh = &model->mesh;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        const uint32_t first = mesh->indices[3 * (size_t)t];
        const lod_material *material = &model->materials[mesh->vertices[first].material];
        part_facts *own = &facts[parts[first]];
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        own->origin = own->kinds ? own->origin : corner[0];
        own->kinds |= (uint8_t)(1 << (material->no_bake ? KINDS : UNLIT * material->unlit + material->double_sided));
        own->area += vec_length(triangle_normal(corner)) / 2;
        own->volume += vec_dot(triangle_normal(corner), vec_sub(corner[0], own->origin));
        for (int edge = 0; edge < 3; edge++)
            if (surface->faces[t].neighbours[edge] == LOD_NONE)
                own->border += sqrt(vec_distance2(corner[(edge + 1) % 3], corner[(edge + 2) % 3]));
    }
}

/* A solid looks the same with one side or two. */
static bool suits(const part_facts *part, uint32_t kind) {
    const bool solid = part->volume > 0 && part->border * part->border <= 4 * 3.14159 * OPEN_SHARE * part->area;
    return !(part->kinds & ~(1u << kind | (solid ? 1u << (kind ^ DOUBLE_SIDED) : 0)));
}

static uint32_t best_kind(const part_facts *facts, uint32_t count) {
    double areas[KINDS] = {0};
    uint32_t best = 0;
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        for (const part_facts *own = facts; own < facts + count; own++)
            areas[kind] += suits(own, kind) ? own->area : 0;
        best = areas[kind] > areas[best] ? kind : best;
    }
    return best;
}

lod_status lod_bake_split_create(const lod_allocator *allocator, const lod_model *model, lod_bake_split *split) {
    *split = (lod_bake_split){.has_baked = !model->materials, .double_sided = !model->one_sided};
    if (!model->materials)
        return LOD_OK;
    const lod_mesh *mesh = &model->mesh;
    lod_pool pool = lod_pool_create(allocator);
    lod_surface surface;
    uint32_t *indices = lod_pool_take(&pool, mesh->index_count, sizeof *indices);
    part_facts *facts = lod_pool_take(&pool, mesh->vertex_count, sizeof *facts);
    if (pool.failed || lod_surface_connect(&pool, mesh, &surface) != LOD_OK)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    uint32_t *parts = surface.points;
    lod_union_find_join_triangles(parts, mesh->vertex_count, mesh->indices, mesh->index_count);
    gather_facts(model, &surface, parts, facts);
    const uint32_t kind = best_kind(facts, mesh->vertex_count);
    split->double_sided = kind & DOUBLE_SIDED;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        *(suits(&facts[parts[v]], kind) ? &split->has_baked : &split->has_plain) = true;
    lod_status status = LOD_OK;
    for (int stays = 0; split->has_plain && split->has_baked && status == LOD_OK && stays < 2; stays++) {
        lod_mesh subset = {mesh->vertices, indices, mesh->vertex_count, 0};
        for (uint32_t i = 0; i < mesh->index_count; i++)
            if (suits(&facts[parts[mesh->indices[i]]], kind) != stays)
                indices[subset.index_count++] = mesh->indices[i];
        status = lod_model_create_part(allocator, model, &subset, stays ? &split->plain : &split->baked);
    }
    return lod_pool_finish(&pool, status);
}

void lod_bake_split_destroy(lod_bake_split *split) {
    lod_model_destroy(split->plain);
    lod_model_destroy(split->baked);
    *split = (lod_bake_split){0};
}
