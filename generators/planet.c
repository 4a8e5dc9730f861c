/* Continents, mountain ranges and a sea floor on the octasphere. Sea level is the radius 1. */
#include "kinds.h"
#include "simplex.h"

/* -1 to 1. */
static double height_at(const shape *s, const float p[3]) {
    double land = simplex_fractal(p, (fractal){0.6 * s->frequency, s->octaves, mix_bits(s->seed, 1)});
    /* A shelf, then a slope down to a floor that keeps a little of the relief. */
    if (land <= 0)
        return fmax(0.35 * land - 0.4 * smooth_step((-land - 0.04) / (0.2 - 0.04)), -1);
    double ranges =
        smooth_step((simplex_fractal(p, (fractal){s->frequency, 2, mix_bits(s->seed, 2)}) + 0.25) / (0.35 + 0.25));
    double mask = ranges * smooth_step(land / 0.22);
    double crests = mask > 0 ? simplex_ridged(p, (fractal){2.4 * s->frequency, s->octaves, mix_bits(s->seed, 3)}) : 0;
    return fmin(0.35 * land + 0.8 * mask * crests, 1);
}

static lod_status roughen(const shape *s, const lod_allocator *allocator, lod_mesh *mesh) {
    (void)allocator;
    for (lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        stretch_vertex(v, 1 + s->roughness * height_at(s, v->position));
    return LOD_OK;
}

const shape_kind shape_planet = {.name = "planet",
                                 .help = "the octasphere with continents, mountains and a sea floor; sea level is 1",
                                 .count_triangles = octasphere_triangles,
                                 .build = octasphere_build,
                                 .roughen = roughen,
                                 .roughness = 0.05f,
                                 .octaves = 6};
