/* What a model is made of, and how far a simplifier that gives nothing up can take it. */
#include "mesh/model.h"
#include "mesh/topology.h"
#include "meshopt/meshopt.h"
#include "simplify/simplify.h"

/* What a point knows of the edge to one neighbour. */
typedef struct ring_edge {
    uint32_t point; /* The point in hand + 1; older entries are stale. */
    uint32_t faces;
    uint32_t vertices[2]; /* At the two ends, in the first face. */
    bool seam, hard;
} ring_edge;

static void add_face(const lod_mesh *mesh, uint32_t point, const uint32_t vertices[2], ring_edge *s) {
    if (s->point != point + 1)
        *s = (ring_edge){.point = point + 1, .vertices = {vertices[0], vertices[1]}};
    s->faces++;
    for (int end = 0; end < 2; end++) {
        const lod_vertex *a = &mesh->vertices[vertices[end]], *b = &mesh->vertices[s->vertices[end]];
        bool hard = a != b && lod_vertices_differ_in_normal_alone(a, b);
        s->hard |= hard;
        s->seam |= a != b && !hard;
    }
}

static void describe_point(const lod_mesh *mesh, const lod_topology *topology, uint32_t point, ring_edge *ring,
                           lod_description *d) {
    LOD_EACH_CORNER (corner, topology, point)
        for (uint32_t turn = 1; turn <= 2; turn++)
            add_face(mesh, point,
                     (const uint32_t[]){mesh->indices[corner], mesh->indices[lod_corner_turn(corner, turn)]},
                     &ring[lod_topology_neighbour(topology, corner, turn)]);
    uint32_t lines = 0;
    LOD_EACH_CORNER (corner, topology, point) {
        for (uint32_t turn = 1; turn <= 2; turn++) {
            uint32_t other = lod_topology_neighbour(topology, corner, turn);
            ring_edge s = ring[other];
            ring[other].faces = 0;
            lines += s.faces && (s.faces != 2 || s.seam || s.hard);
            if (other < point)
                continue;
            d->border_edges += s.faces == 1;
            d->non_manifold_edges += s.faces > 2;
            d->seam_edges += s.faces == 2 && s.seam;
            d->hard_edges += s.faces == 2 && s.hard && !s.seam;
        }
    }
    d->junctions += lines != 0 && lines != 2;
}

static lod_status count_edges(const lod_model *model, lod_description *d) {
    lod_pool pool = lod_pool_create(&model->allocator);
    ring_edge *ring = lod_pool_take(&pool, model->mesh.vertex_count, sizeof *ring);
    lod_topology topology;
    lod_status status = lod_topology_create(&pool, &model->mesh, model->poses, &topology);
    for (uint32_t point = 0; status == LOD_OK && point < model->mesh.vertex_count; point++)
        describe_point(&model->mesh, &topology, point, ring, d);
    return lod_pool_finish(&pool, status);
}

static lod_status find_floors(const lod_model *model, lod_description *d) {
    const lod_allocator *allocator = &model->allocator;
    lod_mesh plain, level = {0};
    lod_status status = lod_mesh_copy(allocator, &model->mesh, &plain);
    if (status != LOD_OK)
        return status;
    /* In halves, as a chain is made: asked for almost nothing at once, meshoptimizer may give nothing. */
    for (uint32_t before = LOD_NONE; status == LOD_OK && plain.index_count && lod_mesh_triangles(&plain) < before;) {
        d->plain_floor = before = lod_mesh_triangles(&plain);
        status = lod_meshopt_simplify(
            allocator, &(lod_meshopt_target){.triangles = (uint32_t)greater(0.5 * before, LOD_MIN_TRIANGLES)}, &plain,
            &(double){0});
    }
    d->floor = d->plain_floor;
    if (status == LOD_OK && model->keeps_border) /* The plain floor has moved the border. */
        status = lod_mesh_copy(allocator, &model->mesh, &level);
    else if (status == LOD_OK && d->floor > LOD_COARSE_ENOUGH && plain.index_count)
        status = lod_mesh_compact(allocator, &plain, &level, NULL);
    while (status == LOD_OK && level.index_count) {
        lod_mesh coarser;
        d->floor = lod_mesh_triangles(&level);
        status = lod_simplify(
            allocator,
            &(lod_simplify_def){model, &level, (uint32_t)greater(0.5 * d->floor, LOD_MIN_TRIANGLES), 0, NULL},
            &coarser);
        lod_mesh_destroy(allocator, &level);
        level = coarser;
        if (lod_mesh_triangles(&level) >= d->floor)
            lod_mesh_destroy(allocator, &level);
    }
    lod_mesh_destroy(allocator, &plain);
    return status;
}

lod_status lod_model_describe(const lod_model *model, lod_description *description) {
    *description = (lod_description){.parts = model->component_count};
    lod_status status = count_edges(model, description);
    return status == LOD_OK ? find_floors(model, description) : status;
}
