#include "cli/generate_terrain.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "import/height_map_file.h"
#include "scene/parts/outlines.h"
#include "terrain.h"
#include "tile_refine.h"

#define NOISE_RESOLUTION 513u

static bool refuse_any(const arguments *a, const char *const *names, const char *reason, problem *p) {
    for (; *names; names++)
        if (arguments_given(a, *names))
            return FAIL(p, STATUS_BAD_INPUT, "%s %s", *names, reason);
    return true;
}

static bool check_flags(const arguments *a, problem *p) {
    if (!arguments_given(a, "--error") && !arguments_given(a, "--resolution") && !a->height_map)
        return FAIL(p, STATUS_BAD_INPUT, "give --error E for a refined terrain, or --resolution N for a grid");
    return refuse_any(a, KEYS("--roughness"), "is not for terrain; use --height", p) &&
           (!a->height_map ||
            refuse_any(a, KEYS("--frequency", "--octaves", "--seed"), "is for noise, not for --height-map", p)) &&
           (arguments_given(a, "--error") ||
            refuse_any(a, KEYS("--min-angle", "--shore", "--outlines"), "is for refinement, so it needs --error", p)) &&
           (!arguments_given(a, "--resolution") ||
            range_check((range){TILE_MIN_RESOLUTION, TILE_MAX_RESOLUTION, true}, a->resolution, "--resolution", p));
}

/* A map keeps its proportions, and unless it is too large or a resolution is given, has a vertex for each pixel. */
static bool choose_grid(const arguments *a, relief *r, tile_def *def, problem *p) {
    const double spans[2] = {r->map.samples ? r->map.columns - 1 : NOISE_RESOLUTION - 1,
                             r->map.samples ? r->map.rows - 1 : NOISE_RESOLUTION - 1},
                 longer = fmax(spans[0], spans[1]);
    double along = arguments_given(a, "--resolution") ? a->resolution - 1 : fmin(longer, TILE_MAX_RESOLUTION - 1);
    if (!arguments_given(a, "--resolution") && along < longer)
        inform("warning: the height map is read at %u points along its longer side, which is the most",
               TILE_MAX_RESOLUTION);
    double size[2];
    uint32_t cells[2];
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = r->map_size[axis] = (float)(a->extent * spans[axis] / longer);
        cells[axis] = (uint32_t)fmax(1, round(along * spans[axis] / longer));
    }
    *def = tile_def_centered(r, size, cells);
    return fmax(def->cell[0], def->cell[1]) < TILE_MAX_ASPECT * fmin(def->cell[0], def->cell[1]) ||
           FAIL(p, STATUS_BAD_INPUT, "--resolution %u is too low for so narrow a height map", a->resolution);
}

/* In degrees, seen from above. */
static double least_angle(const lod_mesh *mesh) {
    double least_tangent = INFINITY;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        const uint32_t *corners = &mesh->indices[i - i % 3];
        const float *at = mesh->vertices[corners[i % 3]].position, *b = mesh->vertices[corners[(i + 1) % 3]].position,
                    *c = mesh->vertices[corners[(i + 2) % 3]].position;
        double ux = (double)b[0] - at[0], uz = (double)b[2] - at[2], vx = (double)c[0] - at[0],
               vz = (double)c[2] - at[2], dot = ux * vx + uz * vz;
        if (dot > 0)
            least_tangent = fmin(least_tangent, fabs(ux * vz - uz * vx) / dot);
    }
    return atan(least_tangent) * 180 / PI;
}

static bool make_mesh(const arguments *a, const tile_def *def, lod_mesh *mesh, json_t *facts, problem *p) {
    tile t;
    double error = 0;
    lod_status status = tile_create(def, NULL, &t);
    if (status == LOD_OK)
        status = arguments_given(a, "--error") ? tile_refine_to_error(&t, a->error, NULL, mesh, &error)
                                               : tile_grid(&t, NULL, mesh);
    tile_destroy(&t);
    return check_lod(status, NULL, p) &&
           (json_object_update_new(facts, json_pack("{sI sf sf}", "grid_triangles",
                                                    2 * (json_int_t)def->cells[0] * def->cells[1], "max_error", error,
                                                    "min_angle", least_angle(mesh))) == 0 ||
            FAIL_MEMORY(p));
}

bool generate_terrain(const arguments *a, lod_mesh *mesh, json_t *facts, problem *p) {
    relief r = relief_default();
    r.height = (float)a->height;
    r.frequency = arguments_given(a, "--frequency") ? (float)a->frequency : r.frequency;
    r.octaves = a->octaves ? a->octaves : r.octaves;
    r.seed = a->run.settings.seed;
    outline_list outlines = {0};
    tile_def def;
    bool ok = check_flags(a, p) && (!a->outlines || outlines_load(a->outlines, &outlines, p)) &&
              (!a->height_map || height_map_load(a->height_map, NULL, &r.map, p)) && choose_grid(a, &r, &def, p);
    def.rules = (tile_rules){outlines.lines, outlines.count, arguments_given(a, "--shore"), (float)a->shore,
                             (float)a->min_angle};
    ok = ok && make_mesh(a, &def, mesh, facts, p);
    outlines_destroy(&outlines);
    free(r.map.samples);
    return ok;
}
