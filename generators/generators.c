#include "generators.h"

#include <stb_perlin.h>

#include "figure.h"
#include "kinds.h"
#include "terrain.h"
#include "tree.h"

const shape_kind *shape_kind_at(uint32_t index) {
    static const shape_kind *const kinds[] = {&shape_cube,       &shape_sphere,  &shape_cone,
                                              &shape_octasphere, &shape_planet,  &shape_asteroid,
                                              &shape_tree,       &shape_terrain, &shape_figure};
    return index < sizeof kinds / sizeof(const shape_kind *) ? kinds[index] : NULL;
}

shape shape_default(const shape_kind *kind) {
    return kind ? (shape){kind, kind->roughness, 1.5f, kind->octaves, 1, kind->craters, TREE_BROADLEAF} : (shape){0};
}

uint32_t shape_max_resolution(const shape *s) {
    uint32_t low = s->kind->min_resolution, high = SHAPE_MAX_RESOLUTION;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (s->kind->count_triangles(s, middle) <= SHAPE_MAX_TRIANGLES)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Perlin noise repeats every 256 units and takes 8 bits of seed, so the seed also picks where each octave is read. */
typedef struct octave {
    float offset[3], frequency, amplitude;
    int table;
} octave;

static void plan_octaves(const shape *s, octave *octaves) {
    assert(s->octaves <= SHAPE_MAX_OCTAVES);
    uint64_t state = s->seed;
    float total = 2 - ldexpf(2, -(int)s->octaves);
    for (uint32_t i = 0; i < s->octaves; i++) {
        state = (state + 1) * 0x9e3779b97f4a7c15u;
        state ^= state >> 29;
        octaves[i] = (octave){.frequency = ldexpf(s->frequency, (int)i),
                              .amplitude = ldexpf(1 / total, -(int)i),
                              .table = (int)(state >> 56)};
        for (int axis = 0; axis < 3; axis++)
            octaves[i].offset[axis] = (float)(state >> 16 * axis & 0xffff) / 2048;
    }
}

/* Moves each vertex along the ray from the origin, by an amount that depends on its position alone. Vertices that
 * coincide stay together, and since every shape surrounds the origin, no face can turn inwards or cross another. */
static lod_status add_perlin_noise(const shape *s, const lod_allocator *allocator, lod_mesh *mesh) {
    (void)allocator;
    octave octaves[SHAPE_MAX_OCTAVES];
    plan_octaves(s, octaves);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        float *p = mesh->vertices[v].position, noise = 0;
        for (const octave *o = octaves; o < octaves + s->octaves; o++)
            noise += o->amplitude * stb_perlin_noise3_seed(p[0] * o->frequency + o->offset[0],
                                                           p[1] * o->frequency + o->offset[1],
                                                           p[2] * o->frequency + o->offset[2], 0, 0, 0, o->table);
        float stretch = 1 + s->roughness * fmaxf(-1, fminf(noise, 1));
        for (int axis = 0; axis < 3; axis++)
            p[axis] *= stretch;
    }
    return LOD_OK;
}

lod_status shape_generate(const shape *s, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh) {
    *mesh = (lod_mesh){0};
    if (resolution < s->kind->min_resolution || resolution > SHAPE_MAX_RESOLUTION || s->species >= TREE_SPECIES_COUNT ||
        s->octaves < 1 || s->octaves > SHAPE_MAX_OCTAVES || s->craters > (s->kind->craters ? SHAPE_MAX_CRATERS : 0) ||
        s->kind->count_triangles(s, resolution) > SHAPE_MAX_TRIANGLES)
        return LOD_INVALID;
    lod_status status = s->kind->build(s, resolution, allocator, mesh);
    assert(status != LOD_OK || mesh->index_count / 3 == s->kind->count_triangles(s, resolution));
    if (status != LOD_OK || (s->roughness == 0 && !s->craters))
        return status;
    status = (s->kind->roughen ? s->kind->roughen : add_perlin_noise)(s, allocator, mesh);
    if (status == LOD_OK)
        lod_mesh_compute_normals(mesh);
    else
        lod_mesh_destroy(allocator, mesh);
    return status;
}

static lod_status generate(const void *user, uint32_t resolution, const lod_allocator *allocator, lod_mesh *mesh) {
    return shape_generate(user, resolution, allocator, mesh);
}

static uint32_t count_triangles(const void *user, uint32_t resolution) {
    const shape *s = user;
    return (uint32_t)s->kind->count_triangles(s, resolution);
}

lod_generator shape_generator(const shape *s, uint32_t min_resolution, uint32_t max_resolution) {
    return (lod_generator){generate, count_triangles, s, min_resolution ? min_resolution : 1, max_resolution};
}
