#include "bake/bare_levels.h"

#include <string.h>

#include "mesh/doubled_faces.h"
#include "mesh/model.h"

static lod_status create_bare_model(const lod_allocator *allocator, const lod_model *model, lod_model **bare) {
    lod_mesh mesh;
    if (lod_mesh_copy(allocator, &model->mesh, &mesh) != LOD_OK)
        return LOD_NO_MEMORY;
    for (lod_vertex *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++)
        *v = (lod_vertex){.position = {v->position[0], v->position[1], v->position[2]},
                          .normal = {0, 1, 0},
                          .material = model->mesh.vertices[0].material,
                          .binding = v->binding};
    lod_status status = lod_model_create_part(allocator, model, &mesh, bare);
    lod_mesh_destroy(allocator, &mesh);
    return status;
}

/* Thin parts collapse into piles of triangles on the same three points. One for each side that is drawn is enough. */
static lod_status drop_repeats(const lod_allocator *allocator, bool double_sided, lod_mesh *mesh) {
    const uint32_t count = lod_mesh_triangles(mesh);
    lod_pool pool = lod_pool_create(allocator);
    uint32_t *firsts = lod_pool_take(&pool, count, sizeof *firsts), kept = 0;
    bool *dropped = lod_pool_take(&pool, count, 2);
    if (pool.failed || !lod_group_triangles(&pool, mesh, firsts))
        return lod_pool_finish(&pool, LOD_OK);
    bool *has_back = dropped + count;
    for (uint32_t t = 0; t < count; t++) {
        const bool is_back = !double_sided && !has_back[firsts[t]] &&
                             vec_dot(lod_mesh_normal(mesh, t), lod_mesh_normal(mesh, firsts[t])) < 0;
        has_back[firsts[t]] |= is_back;
        dropped[t] = firsts[t] != t && !is_back;
    }
    for (size_t t = 0; t < count; t++)
        if (!dropped[t])
            memmove(&mesh->indices[3 * (size_t)kept++], &mesh->indices[3 * t], 3 * sizeof(uint32_t));
    mesh->index_count = 3 * kept;
    return lod_pool_finish(&pool, LOD_OK);
}

lod_status lod_bare_levels_build(const lod_chain_def *def, bool double_sided, lod_levels *levels) {
    const lod_model *model = def->setup->models[def->model];
    lod_model *bare = NULL;
    lod_setup setup = *def->setup;
    setup.models = (const lod_model *const *)&bare;
    setup.model_count = 1;
    setup.policy = LOD_POLICY_DISTANCE;
    lod_chain_def own = *def;
    own.setup = &setup;
    own.model = 0;
    own.normal_weight = 0;
    lod_status status = create_bare_model(&setup.allocator, model, &bare);
    if (status == LOD_OK)
        status = lod_progressive_chain_build(&own, levels, &(lod_report){0});
    /* A pose may part triangles that lie on each other. */
    for (uint32_t i = 1; status == LOD_OK && !model->poses && i < levels->count; i++)
        status = drop_repeats(&setup.allocator, double_sided, &levels->meshes[i]);
    lod_model_destroy(bare);
    return status;
}
