#include "import/surface_tools.h"

#include <math.h>
#include <stdlib.h>

#include <cglm/cglm.h>

#include "base/hash.h"

typedef struct half_edge {
    uint32_t points[2];  /* The lower first. */
    uint32_t corners[2]; /* At those points. */
} half_edge;

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static int compare_edges(const void *a, const void *b) {
    const half_edge *x = a, *y = b;
    for (int i = 0; i < 2; i++)
        if (x->points[i] != y->points[i])
            return x->points[i] < y->points[i] ? -1 : 1;
    return (x->corners[0] > y->corners[0]) - (x->corners[0] < y->corners[0]);
}

static uint32_t find_group(uint32_t *groups, uint32_t corner) {
    while (groups[corner] != corner)
        corner = groups[corner] = groups[groups[corner]];
    return corner;
}

/* Groups the corners at each point that gentle edges join. Here `groups` comes in as each corner's point, and every
 * vertex of `flat` has its face's normal. */
static lod_status split_at_creases(const lod_mesh *flat, float crease_degrees, uint32_t *groups) {
    uint32_t count = flat->index_count;
    half_edge *edges = calloc(count, sizeof *edges);
    if (!edges)
        return LOD_NO_MEMORY;
    for (uint32_t a = 0; a < count; a++) {
        uint32_t b = next_corner(a);
        edges[a] = groups[a] < groups[b] ? (half_edge){{groups[a], groups[b]}, {a, b}}
                                         : (half_edge){{groups[b], groups[a]}, {b, a}};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (uint32_t corner = 0; corner < count; corner++)
        groups[corner] = corner;
    float min_cosine = cosf(glm_rad(crease_degrees));
    for (const half_edge *e = edges; e + 1 < edges + count; e++) {
        if (e[0].points[0] != e[1].points[0] || e[0].points[1] != e[1].points[1] ||
            glm_vec3_dot(flat->vertices[e[0].corners[0]].normal, flat->vertices[e[1].corners[0]].normal) < min_cosine)
            continue;
        for (int end = 0; end < 2; end++) {
            uint32_t group = find_group(groups, e[0].corners[end]);
            groups[group] = find_group(groups, e[1].corners[end]);
        }
    }
    for (uint32_t corner = 0; corner < count; corner++)
        groups[corner] = find_group(groups, corner);
    free(edges);
    return LOD_OK;
}

static bool lacks_normal(const lod_vertex *vertex) {
    return vertex->normal[0] == 0 && vertex->normal[1] == 0 && vertex->normal[2] == 0;
}

/* `split` has a vertex for each corner of the mesh. Its indices are used to say which corners share a normal. */
static lod_status smooth_corners(lod_mesh *split, float crease_degrees) {
    lod_mesh_compute_normals(split);
    lod_status status = lod_mesh_find_points(NULL, split, split->indices);
    if (status == LOD_OK && crease_degrees < 180)
        status = split_at_creases(split, crease_degrees, split->indices);
    if (status != LOD_OK)
        return status;
    lod_mesh_compute_normals(split);
    for (uint32_t corner = 0; corner < split->index_count; corner++) {
        glm_vec3_copy(split->vertices[split->indices[corner]].normal, split->vertices[corner].normal);
        split->indices[corner] = corner;
    }
    return LOD_OK;
}

lod_status mesh_fill_normals(lod_mesh *mesh, float crease_degrees) {
    uint32_t first = 0;
    while (first < mesh->index_count && !lacks_normal(&mesh->vertices[mesh->indices[first]]))
        first++;
    if (first == mesh->index_count)
        return LOD_OK;
    lod_mesh split;
    if (lod_mesh_create(NULL, mesh->index_count, mesh->index_count, &split) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t corner = 0; corner < mesh->index_count; corner++) {
        split.vertices[corner] = mesh->vertices[mesh->indices[corner]];
        split.indices[corner] = corner;
    }
    lod_status status = smooth_corners(&split, crease_degrees);
    for (uint32_t corner = 0; corner < mesh->index_count; corner++)
        if (!lacks_normal(&mesh->vertices[mesh->indices[corner]]))
            split.vertices[corner] = mesh->vertices[mesh->indices[corner]];
    lod_mesh_destroy(NULL, status == LOD_OK ? mesh : &split);
    if (status == LOD_OK)
        *mesh = split;
    return status;
}

static uint64_t hash_position(const float position[3]) {
    const float unsigned_zeros[3] = {position[0] + 0.0f, position[1] + 0.0f, position[2] + 0.0f};
    return hash_bytes(0, unsigned_zeros, sizeof unsigned_zeros);
}

bool mesh_is_solid(const lod_mesh *mesh) {
    const float *origin = mesh->vertices[mesh->indices[0]].position;
    uint64_t unmatched = 0; /* Each edge's hash cancels against the same edge run backwards. */
    double volume = 0;
    for (uint32_t first = 0; first < mesh->index_count; first += 3) {
        double p[3][3];
        uint64_t hashes[3];
        for (uint32_t i = 0; i < 3; i++) {
            const float *position = mesh->vertices[mesh->indices[first + i]].position;
            hashes[i] = hash_position(position);
            for (int axis = 0; axis < 3; axis++)
                p[i][axis] = (double)position[axis] - origin[axis];
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3, k = (i + 2) % 3;
            unmatched += hash_word(3 * hashes[i], hashes[j]) - hash_word(3 * hashes[j], hashes[i]);
            volume += p[0][i] * (p[1][j] * p[2][k] - p[1][k] * p[2][j]);
        }
    }
    return unmatched == 0 && volume > 0;
}

void mesh_fit_to_box(lod_mesh *mesh) {
    lod_bounds bounds = lod_mesh_bounds(mesh);
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, (double)bounds.max[axis] - bounds.min[axis]);
    const double foot[3] = {bounds.center[0], bounds.min[1], bounds.center[2]};
    for (uint32_t v = 0; longest > 0 && v < mesh->vertex_count; v++) {
        float *position = mesh->vertices[v].position;
        for (int axis = 0; axis < 3; axis++)
            position[axis] = (float)((position[axis] - foot[axis]) * 2 / longest - (axis == 1));
    }
}
