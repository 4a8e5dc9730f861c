/* One group of clusters is simplified, with its outline locked. */
#include "cluster/dag_builder.h"
#include "mesh/model.h"
#include "qem/fitted_step.h"

/* A group halves. But the last group of a model in one piece is small, and closer steps there cost little. Many parts
 * are ranked anew at each step, so they would thin out less evenly. */
#define LAST_SHARE 0.75
#define STUCK_SHARE 0.85 /* A group that keeps more of its triangles is regrouped in the next round. */

/* The arrays are for each vertex. */
typedef struct piece {
    lod_mesh mesh;
    uint32_t *points;
    uint8_t *locked;
    lod_clearance *clearances;
} piece;

/* As one welded mesh, in the pool. */
static bool gather(const lod_dag_builder *b, const uint32_t *nodes, uint32_t count, lod_pool *pool, piece *whole) {
    size_t corners = 0;
    for (uint32_t i = 0; i < count; i++)
        corners += b->nodes.items[nodes[i]].cluster.index_count;
    size_t size = lod_hash_table_size(corners);
    const lod_vertex **seen = lod_pool_take(pool, corners, sizeof(const lod_vertex *));
    uint32_t *slots = lod_pool_take(pool, size, sizeof *slots);
    lod_mesh *mesh = &whole->mesh;
    mesh->indices = lod_pool_take(pool, corners, sizeof(uint32_t));
    whole->points = lod_pool_take(pool, corners, sizeof(uint32_t));
    for (uint32_t i = 0; !pool->failed && i < count; i++) {
        const lod_node *node = &b->nodes.items[nodes[i]];
        const lod_submesh *submesh = &b->submeshes.items[node->submesh];
        for (uint32_t corner = 0; corner < node->cluster.index_count; corner++) {
            uint32_t v = submesh->meshlets.mesh.indices[node->cluster.first_index + corner], point = submesh->points[v];
            const lod_vertex *vertex = &submesh->meshlets.mesh.vertices[v];
            size_t slot = (size_t)lod_hash_word(0, point) & (size - 1);
            while (slots[slot] && seen[slots[slot] - 1] != vertex &&
                   !lod_vertices_are_equal(seen[slots[slot] - 1], vertex))
                slot = (slot + 1) & (size - 1);
            if (!slots[slot]) {
                whole->points[mesh->vertex_count] = point;
                seen[mesh->vertex_count] = vertex;
                slots[slot] = ++mesh->vertex_count;
            }
            mesh->indices[mesh->index_count++] = slots[slot] - 1;
        }
    }
    mesh->vertices = lod_pool_take(pool, mesh->vertex_count, sizeof(lod_vertex));
    for (uint32_t v = 0; !pool->failed && v < mesh->vertex_count; v++)
        mesh->vertices[v] = *seen[v];
    return !pool->failed;
}

/* Returns whether any point is locked. */
static bool constrain(const lod_dag_builder *b, uint32_t shared, lod_pool *pool, piece *whole) {
    whole->locked = lod_pool_take(pool, whole->mesh.vertex_count, 1);
    whole->clearances = b->clearances ? lod_pool_take(pool, whole->mesh.vertex_count, sizeof *whole->clearances) : NULL;
    bool any = false;
    for (uint32_t v = 0; !pool->failed && v < whole->mesh.vertex_count; v++) {
        whole->locked[v] = b->owners[whole->points[v]] == shared;
        any = any || whole->locked[v];
        if (whole->clearances)
            whole->clearances[v] = b->clearances[whole->points[v]];
    }
    return any;
}

/* Gives each vertex of the simplification its point, and writes back the clearances. At a locked position it is the
 * locked point, whichever was kept, or the next round would not know that it is shared. */
static lod_status find_points(const lod_dag_builder *b, const piece *whole, const uint32_t *origins, lod_pool *pool,
                              piece *left) {
    lod_point_table table;
    left->points = lod_pool_take(pool, left->mesh.vertex_count, sizeof *left->points);
    left->locked = lod_pool_take(pool, left->mesh.vertex_count, 1);
    if (lod_point_table_create(pool, &whole->mesh, &table) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < whole->mesh.vertex_count; v++)
        if (whole->locked[v])
            *lod_point_slot(&table, whole->mesh.vertices[v].position) = v + 1;
    for (uint32_t v = 0; v < left->mesh.vertex_count; v++) {
        uint32_t there = *lod_point_slot(&table, left->mesh.vertices[v].position);
        left->locked[v] = there && whole->locked[there - 1];
        left->points[v] = whole->points[left->locked[v] ? there - 1 : origins[v]];
        if (whole->clearances && !left->locked[v])
            b->clearances[left->points[v]] = whole->clearances[origins[v]];
    }
    return LOD_OK;
}

static lod_status finish(const lod_dag_builder *b, const piece *whole, const lod_step_source *source, lod_pool *pool,
                         lod_submesh *made) {
    const lod_progressive *progressive = source->progressive;
    lod_step_mesh last;
    lod_point_table table;
    lod_status status = lod_fit_step(source, progressive->last_step, &last);
    piece left = {.mesh = last.mesh};
    if (status == LOD_OK)
        status = lod_progressive_find_origins(progressive, &last);
    if (status == LOD_OK)
        status = find_points(b, whole, last.sources, pool, &left);
    if (status == LOD_OK)
        status = lod_point_table_create(pool, &left.mesh, &table);
    if (status == LOD_OK)
        lod_submesh_fill(b, &left.mesh, &table, left.points, made);
    made->error = progressive->steps[progressive->last_step].estimate;
    lod_step_mesh_destroy(b->allocator, &last);
    return status == LOD_OK ? made->status : status;
}

void lod_dag_simplify_group(const lod_dag_builder *b, const uint32_t *nodes, uint32_t count, uint32_t shared,
                            lod_submesh *made) {
    const lod_model *model = b->def->model;
    lod_pool pool = lod_pool_create(b->allocator);
    piece whole = {0};
    lod_progressive progressive = {0};
    bool has_locks = gather(b, nodes, count, &pool, &whole) && constrain(b, shared, &pool, &whole);
    uint32_t triangles = lod_mesh_triangles(&whole.mesh);
    const lod_qem_def def = {
        model,
        b->def->normal_weight,
        &whole.mesh,
        (uint32_t)greater((has_locks || model->component_count > 1 ? 0.5 : LAST_SHARE) * triangles, LOD_MIN_TRIANGLES),
        has_locks ? whole.locked : NULL,
        whole.clearances};
    lod_status status = pool.failed ? LOD_NO_MEMORY : lod_qem_simplify(&def, b->allocator, &progressive);
    uint32_t left = status == LOD_OK ? progressive.steps[progressive.last_step].triangle_count : 0;
    /* The last group cannot be regrouped, and the triangles that a kept border needs do not count against it. */
    double floor = has_locks ? 0 : lesser(model->border.floor, left);
    if (left && left < triangles && left - floor <= STUCK_SHARE * (triangles - floor)) {
        lod_step_source source;
        status = lod_step_source_create(&pool, &def, &progressive, b->def->preserves_area, &source);
        status = status == LOD_OK ? finish(b, &whole, &source, &pool, made) : status;
    }
    lod_progressive_destroy(&progressive);
    made->status = lod_pool_finish(&pool, status);
}
