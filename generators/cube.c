/* The cube, six grids with hard edges between them, and the sphere that it becomes when normalised. */
#include "kinds.h"

static uint64_t count_triangles(const shape *s, uint32_t n) {
    (void)s;
    return 12 * (uint64_t)(n - 1) * (n - 1);
}

/* Exactly antisymmetric, so that faces which meet agree to the last bit. */
static float grid_line(uint32_t i, uint32_t n) {
    return (2 * (float)i - (float)(n - 1)) / (float)(n - 1);
}

static void build_face(uint32_t face, uint32_t n, lod_mesh *mesh) {
    uint32_t axis = face / 2, first = face * n * n;
    /* Swapping the grid's axes on the far side keeps its triangles counter-clockwise from outside. */
    uint32_t across = (axis + 1 + face % 2) % 3, up = (axis + 2 - face % 2) % 3;
    float normal[3] = {0}, position[3];
    position[axis] = normal[axis] = face % 2 ? -1 : 1;
    uint32_t *indices = mesh->indices + (size_t)face * 6 * (n - 1) * (n - 1);
    for (uint32_t row = 0; row < n; row++) {
        for (uint32_t column = 0; column < n; column++) {
            uint32_t v = first + row * n + column;
            position[across] = grid_line(column, n);
            position[up] = grid_line(row, n);
            mesh->vertices[v] = white_vertex(position, normal);
            if (row + 1 == n || column + 1 == n)
                continue;
            /* Diagonals point to the face's corners: on the sphere those are the shorter ones. */
            if ((2 * row + 1 < n) == (2 * column + 1 < n))
                indices = put_triangle(put_triangle(indices, v, v + 1, v + n + 1), v, v + n + 1, v + n);
            else
                indices = put_triangle(put_triangle(indices, v, v + 1, v + n), v + 1, v + n + 1, v + n);
        }
    }
}

static lod_status build_cube(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    lod_status status = lod_mesh_create(allocator, 6 * n * n, 3 * (uint32_t)count_triangles(s, n), mesh);
    for (uint32_t face = 0; status == LOD_OK && face < 6; face++)
        build_face(face, n, mesh);
    return status;
}

static lod_status build_sphere(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    lod_mesh cube;
    lod_status status = build_cube(s, n, allocator, &cube);
    if (status != LOD_OK)
        return status;
    for (lod_vertex *vertex = cube.vertices; vertex < cube.vertices + cube.vertex_count; vertex++) {
        float *p = vertex->position, length = sqrtf(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
        for (int axis = 0; axis < 3; axis++)
            vertex->normal[axis] = p[axis] /= length;
    }
    /* Seams left along the cube's edges would hold back every simplifier. */
    status = lod_mesh_weld(allocator, &cube, mesh);
    lod_mesh_destroy(allocator, &cube);
    return status;
}

const shape_kind shape_cube = {.name = "cube",
                               .help = "six N x N grids: 12(N-1)^2 triangles",
                               .min_resolution = 2,
                               .count_triangles = count_triangles,
                               .build = build_cube,
                               .octaves = 4};
const shape_kind shape_sphere = {.name = "sphere",
                                 .help = "the cube, normalised",
                                 .min_resolution = 2,
                                 .count_triangles = count_triangles,
                                 .build = build_sphere,
                                 .octaves = 4};
