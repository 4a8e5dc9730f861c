#include "mesh/charts.h"

#include "core/union_find.h"

typedef struct chart {
    box bounds;
    double area;
} chart;

/* Returns the highest number. A set's root is its first vertex. */
static uint32_t number_vertices(lod_mesh *mesh, const uint32_t *charts) {
    bool several = false;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        several = several || charts[v] != 0;
    uint32_t count = 0;
    for (uint32_t v = 0; several && v < mesh->vertex_count; v++)
        mesh->vertices[v].chart =
            charts[v] == v ? (uint16_t)(count++ % UINT16_MAX + 1) : mesh->vertices[charts[v]].chart;
    return count < UINT16_MAX ? count : UINT16_MAX;
}

static void find_widths(const lod_mesh *mesh, uint32_t last, chart *charts, float *widths) {
    for (uint32_t i = 0; i <= last; i++)
        charts[i] = (chart){.bounds = BOX_EMPTY};
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        chart *own = &charts[lod_chart_of(mesh, t)];
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        own->area += vec_length(triangle_normal(corner)) / 2;
        for (int i = 0; i < 3; i++)
            box_add(&own->bounds, corner[i]);
    }
    for (uint32_t i = 1; i <= last; i++)
        widths[i] = (float)(charts[i].area / greater(box_diagonal(charts[i].bounds), 1e-30));
}

lod_status lod_charts_number(const lod_allocator *allocator, lod_mesh *mesh, float **widths) {
    lod_pool pool = lod_pool_create(allocator);
    uint32_t *charts = lod_pool_take(&pool, mesh->vertex_count, sizeof *charts), last = 0;
    bool ok = charts && lod_mesh_weld_remap(allocator, mesh, LOD_WELD_IGNORE_NORMAL, charts) == LOD_OK;
    if (ok) {
        lod_union_find_join_triangles(charts, mesh->vertex_count, mesh->indices, mesh->index_count);
        last = number_vertices(mesh, charts);
    }
    if (last) {
        chart *extents = lod_pool_take(&pool, last + 1, sizeof *extents);
        *widths = extents ? lod_allocate(allocator, last + 1, sizeof **widths) : NULL;
        ok = *widths != NULL;
        if (ok)
            find_widths(mesh, last, extents, *widths);
    }
    return lod_pool_finish(&pool, ok ? LOD_OK : LOD_NO_MEMORY);
}
