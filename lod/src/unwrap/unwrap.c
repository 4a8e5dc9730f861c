#include "unwrap/unwrap.h"

#include <string.h>

#include "mesh/topology.h"
#include "unwrap/segmentation.h"

#define THINNEST 0.02 /* Texels. A triangle that is any less high could turn over as its UVs are rounded. */
#define CREASE 0.5    /* A cosine. Charts that meet at a sharper edge keep their own normals there. */

typedef struct unwrapper {
    const lod_mesh *mesh;
    lod_surface surface;
    lod_unwrapped *made;
    lod_vertex *vertices; /* The room that is left, of one for each corner. */
    uint32_t *indices;
    uint32_t *sources; /* For each of those vertices, the mesh's. */
    uint32_t *numbers; /* For each of the mesh's vertices: its number in the chart being made, plus 1; or 0. */
    double texel;
} unwrapper;

/* In the room that is left, which it does not take yet. */
static lod_uv_chart gather(const unwrapper *u, const uint32_t *triangles, uint32_t count) {
    lod_uv_chart chart = {u->vertices, u->indices, 0, count};
    uint32_t *sources = u->sources + u->made->vertex_count;
    for (uint32_t i = 0; i < 3 * count; i++) {
        const uint32_t v = u->mesh->indices[3 * triangles[i / 3] + i % 3];
        if (!u->numbers[v]) {
            sources[chart.vertex_count] = v;
            chart.vertices[chart.vertex_count] = u->mesh->vertices[v];
            u->numbers[v] = ++chart.vertex_count;
        }
        chart.indices[i] = u->numbers[v] - 1;
    }
    for (uint32_t v = 0; v < chart.vertex_count; v++)
        u->numbers[sources[v]] = 0;
    return chart;
}

static void keep(unwrapper *u, const lod_uv_chart *chart) {
    lod_atlas_chart *kept = &u->made->charts[u->made->chart_count++];
    for (lod_vertex *v = chart->vertices; v < chart->vertices + chart->vertex_count; v++)
        for (int axis = 0; axis < 2; axis++)
            v->uv[axis] = (float)(v->uv[axis] / u->texel);
    kept->uvs = *chart;
    lod_chart_align(chart, kept->size);
    u->made->vertex_count += chart->vertex_count;
    u->vertices += chart->vertex_count;
    u->indices += 3 * (size_t)chart->triangle_count;
}

/* Where a patch winds over itself, like a screw, the triangles on top go on to another chart. */
static lod_status add_patch(unwrapper *u, const lod_allocator *allocator, uint32_t *triangles, uint32_t count,
                            vec axis) {
    while (count) {
        bool marks[LOD_MAX_PATCH_TRIANGLES], overlaps = false;
        memset(marks, 0, count);
        lod_uv_chart chart = gather(u, triangles, count);
        lod_chart_project(&chart, axis);
        if (count > 1 && lod_chart_find_overlaps(allocator, &chart, marks, &overlaps) != LOD_OK)
            return LOD_NO_MEMORY;
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t triangle = triangles[i];
            triangles[i] = marks[i] ? triangles[left] : triangle;
            if (marks[i])
                triangles[left++] = triangle;
        }
        chart = gather(u, triangles + left, count - left);
        lod_chart_project(&chart, axis);
        if (chart.triangle_count == 1)
            lod_chart_lay_triangle(&chart, THINNEST * u->texel);
        else if (lod_chart_relax(allocator, &chart) != LOD_OK)
            return LOD_NO_MEMORY;
        keep(u, &chart);
        count = left;
    }
    return LOD_OK;
}

/* Its face's normal, as long as its angle there. */
static vec corner_normal(const lod_vertex *vertices, const uint32_t *indices, uint32_t corner) {
    const vec at = vec_load(vertices[indices[corner]].position),
              a = vec_sub(vec_load(vertices[indices[lod_corner_turn(corner, 1)]].position), at),
              b = vec_sub(vec_load(vertices[indices[lod_corner_turn(corner, 2)]].position), at),
              normal = vec_cross(a, b);
    return vec_scale(vec_normalize(normal, (vec){0}), atan2(vec_length(normal), vec_dot(a, b)));
}

/* Smooth across the seams between charts, except at creases. */
static lod_status set_normals(lod_pool *scratch, const unwrapper *u, lod_vertex *vertices) {
    const lod_unwrapped *made = u->made;
    vec *own = lod_pool_take(scratch, made->vertex_count, sizeof *own),
        *shared = lod_pool_take(scratch, u->mesh->vertex_count, sizeof *shared);
    if (scratch->failed)
        return LOD_NO_MEMORY;
    for (const lod_atlas_chart *chart = made->charts; chart < made->charts + made->chart_count; chart++) {
        for (uint32_t i = 0; i < 3 * chart->uvs.triangle_count; i++) {
            const size_t v = (size_t)(chart->uvs.vertices - vertices) + chart->uvs.indices[i];
            const vec normal = corner_normal(chart->uvs.vertices, chart->uvs.indices, i);
            own[v] = vec_add(own[v], normal);
            shared[u->sources[v]] = vec_add(shared[u->sources[v]], normal);
        }
    }
    for (uint32_t v = 0; v < made->vertex_count; v++) {
        const vec alone = vec_normalize(own[v], (vec){0, 1, 0}), all = vec_normalize(shared[u->sources[v]], (vec){0});
        vec_store(vec_dot(alone, all) > sqrt((1 + CREASE) / 2) ? all : alone, vertices[v].normal);
    }
    return LOD_OK;
}

lod_status lod_unwrap(lod_pool *pool, const lod_mesh *mesh, double texel, lod_unwrapped *made) {
    const uint32_t count = lod_mesh_triangles(mesh);
    lod_pool scratch = lod_pool_create(&pool->allocator);
    *made = (lod_unwrapped){.charts = lod_pool_take(pool, count, sizeof *made->charts)};
    unwrapper u = {.mesh = mesh, .made = made, .texel = texel};
    lod_vertex *vertices = u.vertices = lod_pool_take(pool, mesh->index_count, sizeof *vertices);
    u.indices = lod_pool_take(pool, mesh->index_count, sizeof *u.indices);
    u.sources = lod_pool_take(&scratch, mesh->index_count, sizeof *u.sources);
    u.numbers = lod_pool_take(&scratch, mesh->vertex_count, sizeof *u.numbers);
    uint32_t *triangles = lod_pool_take(&scratch, count, sizeof *triangles);
    lod_segmentation parts;
    lod_status status =
        pool->failed || scratch.failed ? LOD_NO_MEMORY : lod_surface_connect(&scratch, mesh, &u.surface);
    if (status == LOD_OK)
        status = lod_segment(&scratch, &u.surface, THINNEST * texel, &parts);
    for (uint32_t first = 0; status == LOD_OK && first < count; first++) {
        const lod_patch *patch = &parts.patches[first];
        for (uint32_t i = 0, t = first; i < patch->count; t = parts.next[t])
            triangles[i++] = t;
        status = add_patch(&u, &pool->allocator, triangles, patch->count, vec_normalize(patch->facing, (vec){0, 0, 1}));
    }
    return lod_pool_finish(&scratch, status == LOD_OK ? set_normals(&scratch, &u, vertices) : status);
}

lod_status lod_chart_set_tangents(const lod_allocator *allocator, const lod_uv_chart *chart) {
    vec *sums = lod_allocate(allocator, chart->vertex_count, sizeof *sums);
    if (!sums)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < 3 * chart->triangle_count; i++) {
        const lod_vertex *at = &chart->vertices[chart->indices[i]],
                         *a = &chart->vertices[chart->indices[lod_corner_turn(i, 1)]],
                         *b = &chart->vertices[chart->indices[lod_corner_turn(i, 2)]];
        const vec along_u =
            vec_sub(vec_scale(vec_sub(vec_load(b->position), vec_load(at->position)), a->uv[1] - at->uv[1]),
                    vec_scale(vec_sub(vec_load(a->position), vec_load(at->position)), b->uv[1] - at->uv[1]));
        const double angle = vec_length(corner_normal(chart->vertices, chart->indices, i));
        sums[chart->indices[i]] = vec_add(sums[chart->indices[i]], vec_scale(vec_normalize(along_u, (vec){0}), angle));
    }
    for (uint32_t v = 0; v < chart->vertex_count; v++) {
        lod_vertex *own = &chart->vertices[v];
        const vec normal = vec_load(own->normal),
                  any = vec_cross(normal, fabs(normal.x) < 0.7 ? (vec){1, 0, 0} : (vec){0, 1, 0}),
                  across = vec_sub(sums[v], vec_scale(normal, vec_dot(sums[v], normal)));
        lod_vertex_set_tangent(own, vec_length(across) > 1e-6 ? across : any);
        own->tangent[3] = INT8_MAX;
    }
    lod_release(allocator, sums);
    return LOD_OK;
}
