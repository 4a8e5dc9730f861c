/* A lumpy octasphere with craters. As on real bodies, the number of craters above a size falls with its square. */
#include "kinds.h"
#include "simplex.h"

#define LARGEST_CRATER 0.4 /* In radius, on the unit sphere. */
#define REACH 1.7          /* In radii: where the rim has fallen away. */
#define DEPTH 0.22         /* Of the bowl, in radii. */
enum {
    CELLS = 24 /* Along each side of a grid over the vertices, so that a small crater visits few. */
};

typedef struct crater {
    double center[3], radius;
} crater;

/* From 0 up to 1. */
static double random_share(uint32_t seed, uint32_t index, uint32_t which) {
    return mix_bits(mix_bits(mix_bits(seed, 0x63726174u), index), which) / 0x1p32;
}

/* The nth crater is the nth largest, give or take, so asking for more adds smaller ones and moves none. */
static crater crater_at(uint32_t seed, uint32_t index) {
    double y = 2 * random_share(seed, index, 0) - 1, angle = 6.283185307179586 * random_share(seed, index, 1);
    double across = sqrt(1 - y * y);
    return (crater){{across * cos(angle), y, across * sin(angle)},
                    LARGEST_CRATER / sqrt(1 + 0.25 * (index + random_share(seed, index, 2)))};
}

/* In radii, at this many radii from the centre: a bowl with a flat floor, and a rim that dies away. */
static double crater_profile(double x) {
    double rim = 0.3 * DEPTH;
    if (x >= 1)
        return x < REACH ? rim * pow((REACH - x) / (REACH - 1), 3) : 0;
    return rim - DEPTH * (1 - x * x * x);
}

static int cell_along(double coordinate) {
    return (int)fmin(fmax((coordinate + 1) * CELLS / 2, 0), CELLS - 1);
}

/* The vertices by cell, as lists, and the heights that they have gathered. */
typedef struct grid {
    uint32_t firsts[CELLS][CELLS][CELLS]; /* Vertex number + 1. */
    struct {
        uint32_t next;
        float height;
    } vertices[];
} grid;

static void dig(const crater *c, const lod_mesh *mesh, grid *g) {
    double reach = REACH * c->radius;
    for (int x = cell_along(c->center[0] - reach); x <= cell_along(c->center[0] + reach); x++) {
        for (int y = cell_along(c->center[1] - reach); y <= cell_along(c->center[1] + reach); y++) {
            for (int z = cell_along(c->center[2] - reach); z <= cell_along(c->center[2] + reach); z++) {
                for (uint32_t link = g->firsts[x][y][z]; link; link = g->vertices[link - 1].next) {
                    const float *p = mesh->vertices[link - 1].position;
                    double dx = p[0] - c->center[0], dy = p[1] - c->center[1], dz = p[2] - c->center[2];
                    g->vertices[link - 1].height +=
                        (float)(c->radius * crater_profile(sqrt(dx * dx + dy * dy + dz * dz) / c->radius));
                }
            }
        }
    }
}

static lod_status roughen(const shape *s, const lod_allocator *allocator, lod_mesh *mesh) {
    size_t bytes = sizeof(grid) + mesh->vertex_count * sizeof(((grid *)NULL)->vertices[0]);
    grid *g = lod_allocate(allocator, 1, bytes);
    if (!g)
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        const float *p = mesh->vertices[v].position;
        uint32_t *first = &g->firsts[cell_along(p[0])][cell_along(p[1])][cell_along(p[2])];
        g->vertices[v].next = *first;
        *first = v + 1;
    }
    for (uint32_t i = 0; i < s->craters; i++) {
        crater c = crater_at(s->seed, i);
        dig(&c, mesh, g);
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        double lumps = simplex_fractal(mesh->vertices[v].position, (fractal){0.4 * s->frequency, s->octaves, s->seed});
        /* However craters pile up, the surface stays on its own side of the centre. */
        stretch_vertex(&mesh->vertices[v],
                       (1 + s->roughness * fmax(-1, fmin(lumps, 1))) * exp((double)g->vertices[v].height));
    }
    lod_release(allocator, g);
    return LOD_OK;
}

const shape_kind shape_asteroid = {.name = "asteroid",
                                   .help = "the octasphere with lumps and craters, most of them small",
                                   .count_triangles = octasphere_triangles,
                                   .build = octasphere_build,
                                   .roughen = roughen,
                                   .roughness = 0.3f,
                                   .octaves = 4,
                                   .craters = 200};
