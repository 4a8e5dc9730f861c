/* An octahedron with N more points along each edge, pushed out to the unit sphere. It is rings of points from one pole
 * to the other, so no vertex is doubled. */
#include "kinds.h"

uint64_t octasphere_triangles(const shape *s, uint32_t n) {
    (void)s;
    return 8 * (uint64_t)(n + 1) * (n + 1);
}

/* Ring r of the 2m + 1 has this many points in each quarter turn. */
static uint32_t quarter_of(uint32_t ring, uint32_t m) {
    return ring <= m ? ring : 2 * m - ring;
}

/* Spacing by the sine of the way along an edge keeps the triangles within a factor of two in area. */
static lod_vertex make_vertex(uint32_t ring, uint32_t m, uint32_t quarter, uint32_t step) {
    const double right_angle = 1.5707963267948966;
    uint32_t k = quarter_of(ring, m);
    double a = sin(right_angle * (k - step) / m), b = sin(right_angle * step / m), y = sin(right_angle * (m - k) / m);
    double length = sqrt(a * a + b * b + y * y);
    const double xs[4] = {a, -b, -a, b}, zs[4] = {-b, -a, b, a};
    const float p[3] = {(float)(xs[quarter] / length), (float)((ring <= m ? y : -y) / length),
                        (float)(zs[quarter] / length)};
    return white_vertex(p, p);
}

/* The strip between a ring with k points to the quarter and one with k + 1, from the numbers of their first points. */
static uint32_t *join_rings(uint32_t *indices, uint32_t small, uint32_t large, uint32_t k, bool southern) {
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        for (uint32_t i = 0; i <= k; i++) {
            uint32_t a = small + (k ? (quarter * k + i) % (4 * k) : 0),
                     next = small + (k ? (quarter * k + i + 1) % (4 * k) : 0);
            uint32_t b = large + quarter * (k + 1) + i, c = large + (quarter * (k + 1) + i + 1) % (4 * k + 4);
            indices = southern ? put_triangle(indices, a, c, b) : put_triangle(indices, a, b, c);
            if (i < k)
                indices = southern ? put_triangle(indices, a, next, c) : put_triangle(indices, a, c, next);
        }
    }
    return indices;
}

lod_status octasphere_build(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    uint32_t m = n + 1, count = 0, previous = 0;
    lod_status status = lod_mesh_create(allocator, 4 * m * m + 2, 3 * (uint32_t)octasphere_triangles(s, n), mesh);
    uint32_t *indices = mesh->indices;
    for (uint32_t ring = 0; status == LOD_OK && ring <= 2 * m; ring++) {
        uint32_t k = quarter_of(ring, m), first = count;
        for (uint32_t i = 0; i < (k ? 4 * k : 1); i++)
            mesh->vertices[count++] = make_vertex(ring, m, k ? i / k : 0, k ? i % k : 0);
        if (ring > m)
            indices = join_rings(indices, first, previous, k, true);
        else if (ring > 0)
            indices = join_rings(indices, previous, first, k - 1, false);
        previous = first;
    }
    return status;
}

const shape_kind shape_octasphere = {
    .name = "octasphere",
    .help = "an octahedron with N more points on each edge, normalised: 8(N+1)^2 triangles",
    .count_triangles = octasphere_triangles,
    .build = octasphere_build,
    .octaves = 4};
