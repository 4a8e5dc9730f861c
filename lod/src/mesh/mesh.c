#include "mesh/mesh.h"

#include <string.h>

#include "mesh/point_table.h"
#include "meshopt/meshopt.h"

_Static_assert(sizeof(lod_vertex) == 56, "vertices are compared and hashed as words, so they must have no padding");

lod_status lod_mesh_create(const lod_allocator *allocator, uint32_t vertex_count, uint32_t index_count,
                           lod_mesh *mesh) {
    *mesh = (lod_mesh){.vertices = lod_allocate(allocator, vertex_count, sizeof(lod_vertex)),
                       .indices = lod_allocate(allocator, index_count, sizeof(uint32_t)),
                       .vertex_count = vertex_count,
                       .index_count = index_count};
    if (mesh->vertices && mesh->indices)
        return LOD_OK;
    lod_mesh_destroy(allocator, mesh);
    return LOD_NO_MEMORY;
}

void lod_mesh_destroy(const lod_allocator *allocator, lod_mesh *mesh) {
    lod_release(allocator, mesh->vertices);
    lod_release(allocator, mesh->indices);
    *mesh = (lod_mesh){0};
}

lod_status lod_mesh_copy(const lod_allocator *allocator, const lod_mesh *mesh, lod_mesh *copy) {
    if (lod_mesh_create(allocator, mesh->vertex_count, mesh->index_count, copy) != LOD_OK)
        return LOD_NO_MEMORY;
    memcpy(copy->vertices, mesh->vertices, mesh->vertex_count * sizeof(lod_vertex));
    memcpy(copy->indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    return LOD_OK;
}

lod_bounds lod_mesh_bounds(const lod_mesh *mesh) {
    lod_bounds bounds = {.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const float *position = mesh->vertices[mesh->indices[i]].position;
        for (int axis = 0; axis < 3; axis++) {
            bounds.min[axis] = (float)lesser(bounds.min[axis], position[axis]);
            bounds.max[axis] = (float)greater(bounds.max[axis], position[axis]);
        }
    }
    vec_store(vec_middle(vec_load(bounds.min), vec_load(bounds.max)), bounds.center);
    double radius2 = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        vec position = vec_load(mesh->vertices[mesh->indices[i]].position);
        radius2 = greater(radius2, vec_distance2(position, vec_load(bounds.center)));
    }
    bounds.radius = (float)sqrt(radius2);
    return bounds;
}

enum {
    POSITION_WORDS = 3,
    BASIC_WORDS = offsetof(lod_vertex, uv1) / 4,
    VERTEX_WORDS = sizeof(lod_vertex) / 4
};

enum {
    UV_FORWARDS = 1,
    UV_BACKWARDS = 2
};

/* 0 for a triangle whose UVs are so nearly in a line that rounding decides. */
static uint32_t uv_winding(const lod_mesh *mesh, uint32_t first) {
    vec uv[3];
    for (uint32_t i = 0; i < 3; i++) {
        const lod_vertex *vertex = &mesh->vertices[mesh->indices[first + i]];
        uv[i] = (vec){vertex->uv[0], vertex->uv[1], 0};
    }
    double area = triangle_normal(uv).z, least = 1e-3 * (vec_distance2(uv[0], uv[1]) + vec_distance2(uv[0], uv[2]));
    return (area > least ? UV_FORWARDS : 0u) | (area < -least ? UV_BACKWARDS : 0u);
}

/* For each vertex, the windings of its triangles. The caller releases them. */
static uint32_t *find_windings(const lod_allocator *allocator, const lod_mesh *mesh) {
    uint32_t *windings = lod_allocate(allocator, mesh->vertex_count, sizeof *windings);
    for (uint32_t first = 0; windings && first < mesh->index_count; first += 3)
        for (uint32_t i = 0, winding = uv_winding(mesh, first); i < 3; i++)
            windings[mesh->indices[first + i]] |= winding;
    return windings;
}

/* The vertex's bits, with -0 written as 0. With `windings`, its side of a mirror takes the place of its shading. */
static void vertex_key(const lod_mesh *mesh, uint32_t v, const uint32_t *windings, uint32_t key[VERTEX_WORDS]) {
    lod_vertex vertex = mesh->vertices[v];
    for (int i = 0; i < 3; i++) {
        vertex.position[i] += 0.0f;
        vertex.normal[i] = windings ? (float)(windings[v] & UV_BACKWARDS) : vertex.normal[i] + 0.0f;
    }
    for (int i = 0; i < 2; i++) {
        vertex.uv[i] += 0.0f;
        vertex.uv1[i] += 0.0f;
    }
    if (windings)
        memset(vertex.tangent, 0, 3);
    memcpy(key, &vertex, sizeof vertex);
}

static bool have_one_chart(const lod_vertex *a, const lod_vertex *b) {
    return a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] && a->uv1[0] == b->uv1[0] && a->uv1[1] == b->uv1[1] &&
           a->material == b->material && a->chart == b->chart && a->tangent[3] == b->tangent[3] &&
           a->binding == b->binding && memcmp(a->color, b->color, sizeof a->color) == 0;
}

static bool shade_alike(const lod_vertex *a, const lod_vertex *b) {
    return vec_distance2(vec_load(a->normal), vec_load(b->normal)) == 0 && memcmp(a->tangent, b->tangent, 3) == 0;
}

bool lod_vertices_are_equal(const lod_vertex *a, const lod_vertex *b) {
    return vec_distance2(vec_load(a->position), vec_load(b->position)) == 0 && have_one_chart(a, b) &&
           shade_alike(a, b);
}

bool lod_vertices_differ_in_normal_alone(const lod_vertex *a, const lod_vertex *b) {
    return have_one_chart(a, b) && !shade_alike(a, b);
}

lod_status lod_mesh_weld_remap(const lod_allocator *allocator, const lod_mesh *mesh, lod_weld_mode weld_mode,
                               uint32_t *remap) {
    size_t words = weld_mode == LOD_WELD_POSITION ? POSITION_WORDS
                   : weld_mode == LOD_WELD_BASIC  ? BASIC_WORDS
                                                  : VERTEX_WORDS;
    size_t size = lod_hash_table_size(mesh->vertex_count);
    uint32_t *table = lod_allocate(allocator, size, sizeof *table); /* Vertex number + 1; 0 is empty. */
    uint32_t *windings = table && weld_mode == LOD_WELD_IGNORE_NORMAL ? find_windings(allocator, mesh) : NULL;
    if (!table || (!windings && weld_mode == LOD_WELD_IGNORE_NORMAL)) {
        lod_release(allocator, table);
        return LOD_NO_MEMORY;
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t key[VERTEX_WORDS], other[VERTEX_WORDS];
        vertex_key(mesh, v, windings, key);
        uint64_t hash = lod_hash_position(mesh->vertices[v].position);
        for (size_t i = POSITION_WORDS; i < words; i++)
            hash = lod_hash_word(hash, key[i]);
        size_t slot = (size_t)hash & (size - 1);
        for (; table[slot]; slot = (slot + 1) & (size - 1)) {
            vertex_key(mesh, table[slot] - 1, windings, other);
            if (memcmp(key, other, words * sizeof *key) == 0)
                break;
        }
        if (!table[slot])
            table[slot] = v + 1;
        remap[v] = table[slot] - 1;
    }
    lod_release(allocator, windings);
    lod_release(allocator, table);
    return LOD_OK;
}

lod_status lod_mesh_find_points(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t *points) {
    size_t size = lod_hash_table_size(mesh->vertex_count);
    const lod_point_table table = {mesh, lod_allocate(allocator, size, sizeof(uint32_t)), size - 1};
    for (uint32_t v = 0; table.slots && v < mesh->vertex_count; v++) {
        uint32_t *slot = lod_point_slot(&table, mesh->vertices[v].position);
        *slot = *slot ? *slot : v + 1;
        points[v] = *slot - 1;
    }
    lod_release(allocator, table.slots);
    return table.slots ? LOD_OK : LOD_NO_MEMORY;
}

lod_status lod_mesh_weld(const lod_allocator *allocator, const lod_mesh *mesh, lod_mesh *welded) {
    return lod_mesh_weld_by(allocator, mesh, LOD_WELD_EXACT, welded);
}

lod_status lod_mesh_weld_by(const lod_allocator *allocator, const lod_mesh *mesh, lod_weld_mode weld_mode,
                            lod_mesh *welded) {
    *welded = (lod_mesh){0};
    lod_pool pool = lod_pool_create(allocator);
    uint32_t *first = lod_pool_take(&pool, mesh->vertex_count, sizeof *first);
    lod_mesh joined = *mesh;
    joined.indices = lod_pool_take(&pool, mesh->index_count, sizeof(uint32_t));
    lod_status status = pool.failed ? LOD_NO_MEMORY : lod_mesh_weld_remap(allocator, mesh, weld_mode, first);
    if (status == LOD_OK) {
        for (uint32_t i = 0; i < mesh->index_count; i++)
            joined.indices[i] = first[mesh->indices[i]];
        status = lod_mesh_compact(allocator, &joined, welded, NULL);
    }
    return lod_pool_finish(&pool, status);
}

lod_status lod_mesh_compact(const lod_allocator *allocator, const lod_mesh *mesh, lod_mesh *compact,
                            uint32_t *sources) {
    *compact = (lod_mesh){0};
    uint32_t *numbers = lod_allocate(allocator, mesh->vertex_count, sizeof *numbers); /* New number + 1. */
    if (!numbers)
        return LOD_NO_MEMORY;
    uint32_t used = 0;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (!numbers[mesh->indices[i]])
            numbers[mesh->indices[i]] = ++used;
    lod_status status = lod_mesh_create(allocator, used, mesh->index_count, compact);
    for (uint32_t i = 0; status == LOD_OK && i < mesh->index_count; i++) {
        uint32_t old = mesh->indices[i], number = numbers[old] - 1;
        assert(old < mesh->vertex_count);
        compact->indices[i] = number;
        compact->vertices[number] = mesh->vertices[old];
        if (sources)
            sources[number] = old;
    }
    lod_release(allocator, numbers);
    return status;
}

static uint32_t material_at(const lod_mesh *mesh, uint32_t index) {
    return mesh->vertices[mesh->indices[index]].material;
}

uint32_t lod_mesh_material_run(const lod_mesh *mesh, uint32_t first) {
    assert(first % 3 == 0 && first <= mesh->index_count);
    uint32_t end = first;
    while (end < mesh->index_count && material_at(mesh, end) == material_at(mesh, first))
        end += 3;
    return end - first;
}

/* Materials share no vertex, so a stable sort costs the cache nothing. */
lod_status lod_mesh_sort_by_material(const lod_allocator *allocator, lod_mesh *mesh) {
    if (lod_mesh_material_run(mesh, 0) == mesh->index_count)
        return LOD_OK;
    uint32_t last = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3)
        last = material_at(mesh, i) > last ? material_at(mesh, i) : last;
    uint32_t *sorted = lod_allocate(allocator, (size_t)mesh->index_count + last + 2, sizeof *sorted);
    if (!sorted)
        return LOD_NO_MEMORY;
    uint32_t *starts = sorted + mesh->index_count;
    for (uint32_t i = 0; i < mesh->index_count; i++)
        starts[material_at(mesh, i) + 1]++;
    for (uint32_t material = 0; material < last; material++)
        starts[material + 1] += starts[material];
    for (uint32_t i = 0; i < mesh->index_count; i++)
        sorted[starts[material_at(mesh, i)]++] = mesh->indices[i];
    memcpy(mesh->indices, sorted, mesh->index_count * sizeof *sorted);
    lod_release(allocator, sorted);
    return LOD_OK;
}

lod_status lod_mesh_optimize(const lod_allocator *allocator, lod_mesh *mesh, lod_mesh *optimized, uint32_t *sources) {
    *optimized = (lod_mesh){0};
    lod_meshopt_order_for_cache(mesh, false);
    return lod_mesh_sort_by_material(allocator, mesh) == LOD_OK ? lod_mesh_compact(allocator, mesh, optimized, sources)
                                                                : LOD_NO_MEMORY;
}

lod_status lod_mesh_split_mirrors(const lod_allocator *allocator, lod_mesh *mesh) {
    uint32_t *twins = find_windings(allocator, mesh), count = mesh->vertex_count;
    if (!twins)
        return LOD_NO_MEMORY;

    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        twins[v] = twins[v] == (UV_FORWARDS | UV_BACKWARDS) ? count++ : v;
    lod_vertex *vertices = count > mesh->vertex_count ? lod_allocate(allocator, count, sizeof *vertices) : NULL;
    if (vertices) {
        for (uint32_t v = 0; v < mesh->vertex_count; v++)
            vertices[v] = vertices[twins[v]] = mesh->vertices[v];
        for (uint32_t first = 0; first < mesh->index_count; first += 3)
            for (uint32_t i = 0, winding = uv_winding(mesh, first); winding == UV_BACKWARDS && i < 3; i++)
                mesh->indices[first + i] = twins[mesh->indices[first + i]];
        lod_release(allocator, mesh->vertices);
        mesh->vertices = vertices;
        mesh->vertex_count = count;
    }
    lod_release(allocator, twins);
    return mesh->vertex_count == count ? LOD_OK : LOD_NO_MEMORY;
}

void lod_mesh_compute_normals(lod_mesh *mesh) {
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        memset(mesh->vertices[v].normal, 0, sizeof mesh->vertices[v].normal);
    /* Areas are summed in floats, so they are taken relative to the mesh's size. */
    double radius = lod_mesh_bounds(mesh).radius, unit = radius > 0 ? 1 / (radius * radius) : 1;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++) {
        vec normal = vec_scale(lod_mesh_normal(mesh, t), unit);
        for (uint32_t i = 0; i < 3; i++) {
            float *sum = mesh->vertices[mesh->indices[3 * t + i]].normal;
            vec_store(vec_add(vec_load(sum), normal), sum);
        }
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        vec_store(vec_normalize(vec_load(mesh->vertices[v].normal), (vec){0, 1, 0}), mesh->vertices[v].normal);
}

static double blend(double from, double to, double share) {
    return from + (to - from) * share;
}

lod_vertex lod_vertex_morph(const lod_vertex *vertex, const lod_vertex *target, float morph) {
    lod_vertex result = {.material = vertex->material,
                         .chart = vertex->chart,
                         .binding = morph < 0.5f ? vertex->binding : target->binding};
    for (int i = 0; i < 3; i++) {
        result.position[i] = (float)blend(vertex->position[i], target->position[i], morph);
        result.normal[i] = (float)blend(vertex->normal[i], target->normal[i], morph);
    }
    vec_store(vec_normalize(vec_load(result.normal), vec_load(vertex->normal)), result.normal);
    for (int i = 0; i < 2; i++) {
        result.uv[i] = (float)blend(vertex->uv[i], target->uv[i], morph);
        result.uv1[i] = (float)blend(vertex->uv1[i], target->uv1[i], morph);
    }
    for (int i = 0; i < 3; i++)
        result.tangent[i] = (int8_t)lround(blend(vertex->tangent[i], target->tangent[i], morph));
    result.tangent[3] = vertex->tangent[3];
    for (int i = 0; i < 4; i++)
        result.color[i] = (uint8_t)lround(blend(vertex->color[i], target->color[i], morph));
    return result;
}
