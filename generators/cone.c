/* The cone: two discs of rings, the side about the apex and the base about its centre, with a hard edge at the rim.
 * The apex is one vertex. With a normal for each segment it would be many, and simplifiers could not remove them. */
#include "kinds.h"

#define TAU 6.283185307179586

typedef struct disc {
    bool is_side;
    uint32_t rim;   /* Vertices on the outer ring. */
    uint32_t rings; /* When rough, enough to make the triangles about as long as they are wide. */
} disc;

static disc plan_disc(const shape *s, uint32_t n, bool is_side) {
    uint32_t rings = s->roughness > 0 ? n / (is_side ? 3 : 6) : 1;
    return (disc){is_side, n, rings > 0 ? rings : 1};
}

/* Ring 0 is the centre. */
static uint32_t ring_size(const disc *d, uint32_t ring) {
    return ring == 0 ? 1 : (uint32_t)((uint64_t)d->rim * ring / d->rings);
}

static uint64_t disc_vertices(const disc *d) {
    uint64_t count = 0;
    for (uint32_t ring = 0; ring <= d->rings; ring++)
        count += ring_size(d, ring);
    return count;
}

/* Euler's formula for a disc: two triangles for each inner vertex and one for each on the rim, less two. */
static uint64_t count_triangles(const shape *s, uint32_t n) {
    disc side = plan_disc(s, n, true), base = plan_disc(s, n, false);
    return 2 * (disc_vertices(&side) + disc_vertices(&base)) - 2 * (uint64_t)n - 4;
}

static lod_vertex ring_vertex(const disc *d, uint32_t ring, uint32_t index) {
    double radius = (double)ring / d->rings, angle = TAU * index / ring_size(d, ring);
    float x = (float)cos(angle), z = (float)sin(angle), slope = sqrtf(0.2f);
    const float position[3] = {(float)radius * x, d->is_side ? (float)(1 - 2 * radius) : -1, (float)radius * z};
    if (d->is_side && ring > 0)
        return white_vertex(position, (const float[]){2 * slope * x, slope, 2 * slope * z});
    return white_vertex(position, (const float[]){0, d->is_side ? 1 : -1, 0});
}

/* Fills the band inside a ring, whose first vertex is `outer`, stepping along whichever ring is behind. */
static uint32_t *stitch(const disc *d, uint32_t ring, uint32_t outer, uint32_t *indices) {
    uint32_t inner_size = ring_size(d, ring - 1), outer_size = ring_size(d, ring), inner = outer - inner_size;
    for (uint32_t i = ring == 1, o = 0; i < inner_size || o < outer_size;) {
        uint32_t a = inner + i % inner_size, b = outer + o % outer_size, c;
        if (i == inner_size ||
            (o < outer_size && (uint64_t)(2 * o + 1) * inner_size <= (uint64_t)(2 * i + 1) * outer_size))
            c = outer + ++o % outer_size;
        else
            c = inner + ++i % inner_size;
        indices = d->is_side ? put_triangle(indices, a, c, b) : put_triangle(indices, a, b, c);
    }
    return indices;
}

static lod_status build_cone(const shape *s, uint32_t n, const lod_allocator *allocator, lod_mesh *mesh) {
    const disc discs[2] = {plan_disc(s, n, true), plan_disc(s, n, false)};
    uint64_t vertex_count = disc_vertices(&discs[0]) + disc_vertices(&discs[1]);
    lod_status status = lod_mesh_create(allocator, (uint32_t)vertex_count, 3 * (uint32_t)count_triangles(s, n), mesh);
    uint32_t next = 0, *indices = mesh->indices;
    for (const disc *d = discs; status == LOD_OK && d < discs + 2; d++) {
        for (uint32_t ring = 0; ring <= d->rings; ring++) {
            if (ring > 0)
                indices = stitch(d, ring, next, indices);
            for (uint32_t i = 0; i < ring_size(d, ring); i++)
                mesh->vertices[next++] = ring_vertex(d, ring, i);
        }
    }
    return status;
}

const shape_kind shape_cone = {.name = "cone",
                               .help = "N rim vertices and one apex: 2N triangles, and more rings when rough",
                               .min_resolution = 3,
                               .count_triangles = count_triangles,
                               .build = build_cone,
                               .octaves = 4};
