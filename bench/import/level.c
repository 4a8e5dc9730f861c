#include "import/level.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "import/normals.h"
#include "import/weld_cracks.h"

#define MAX_COORDINATE 1e37 /* So that the difference of two fits a float. */
#define FAR_AWAY 16         /* In model sizes. There, floats have lost 5 of their 24 bits. */

typedef struct extent {
    double min[3], max[3], longest;
    size_t index_count;
    bool in_floats; /* The file's coordinates have been rounded to floats already. */
    bool has_smoothing;
} extent;

typedef struct builder {
    const level_def *def;
    asset *asset;
    LIST(lod_vertex) vertices;
    uint32_t *indices, *smoothing;
    uint32_t index_count;
    uint32_t *made; /* For each of the raw mesh's vertices, the last made from it + 1. */
} builder;

static bool is_in_level(const level_def *def, size_t run) {
    return def->chain->run_levels[run] >> def->level & 1;
}

static size_t run_start(const raw_mesh *d, size_t run) {
    return run ? d->runs.items[run - 1].end : 0;
}

static void stand_up(asset_up up, const double from[3], double to[3]) {
    to[0] = from[0];
    to[1] = up == ASSET_UP_Z ? from[2] : from[1];
    to[2] = up == ASSET_UP_Z ? 0 - from[1] : from[2];
}

static bool measure(const level_def *def, extent *e) {
    raw_mesh *d = def->raw;
    *e = (extent){.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}, .in_floats = true};
    for (size_t run = 0; run < d->runs.count; run++) {
        for (size_t i = run_start(d, run); is_in_level(def, run) && i < d->runs.items[run].end; i++, e->index_count++) {
            double at[3];
            stand_up(def->up, d->vertices.items[d->indices.items[i]].position, at);
            for (int axis = 0; axis < 3; axis++) {
                if (!(fabs(at[axis]) <= MAX_COORDINATE))
                    return RAW_FAIL(d, "a coordinate is %s",
                                    isfinite(at[axis]) ? "beyond 1e37" : "infinite or not a number");
                e->min[axis] = at[axis] < e->min[axis] ? at[axis] : e->min[axis];
                e->max[axis] = at[axis] > e->max[axis] ? at[axis] : e->max[axis];
                e->in_floats = e->in_floats && at[axis] == (float)at[axis];
            }
        }
        e->has_smoothing = e->has_smoothing || (is_in_level(def, run) && d->runs.items[run].style.smoothing);
    }
    for (int axis = 0; axis < 3; axis++)
        e->longest = fmax(e->longest, e->max[axis] - e->min[axis]);
    return e->index_count || RAW_FAIL(d, "it has no triangles");
}

/* The largest coordinate, measured from `origin`. */
static double reach(const extent *e, const double origin[3]) {
    double largest = 0;
    for (int axis = 0; axis < 3; axis++)
        largest = fmax(largest, fmax(fabs(e->min[axis] - origin[axis]), fabs(e->max[axis] - origin[axis])));
    return largest;
}

/* The middle, rounded to a power of ten no larger than the model. */
static void choose_origin(const extent *e, double origin[3]) {
    if (e->longest < FLT_MIN || reach(e, origin) <= FAR_AWAY * e->longest)
        return;
    double step = pow(10, floor(log10(e->longest)));
    for (int axis = 0; axis < 3; axis++)
        origin[axis] = round((e->min[axis] + e->max[axis]) / 2 / step) * step + 0.0;
}

/* A few roundings of a float: here, or in a file of floats, up to a ten-thousandth of the model. */
static double snap_tolerance(const extent *e, const double origin[3]) {
    double in_file = e->in_floats ? 2 * FLT_EPSILON * reach(e, (const double[]){0, 0, 0}) : 0;
    return fmax(FLT_EPSILON * fmax(8 * e->longest, 2 * reach(e, origin)), fmin(in_file, 1e-4 * e->longest));
}

static uint8_t color_byte(float value, bool linear) {
    if (!(value > 0 && value < 1))
        return value > 0 ? 255 : 0;
    if (linear)
        value = value <= 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(255 * value);
}

static lod_vertex convert(const builder *b, const raw_vertex *from, const material_entry *entry) {
    lod_vertex vertex = {.uv = {finite_float(from->uv[0]), finite_float(from->uv[1])},
                         .material = (uint16_t)entry->material};
    double at[3], n[3];
    stand_up(b->def->up, from->position, at);
    stand_up(b->def->up, (const double[]){from->normal[0], from->normal[1], from->normal[2]}, n);
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int axis = 0; axis < 3; axis++) {
        vertex.position[axis] = (float)(at[axis] - b->asset->origin[axis]);
        vertex.normal[axis] = isnormal(length) ? (float)(n[axis] / length) : 0;
    }
    for (int i = 0; i < 4; i++)
        vertex.color[i] = color_byte(from->color[i] * entry->color[i], i < 3 && b->def->raw->linear_colors);
    return vertex;
}

/* `owners` has, for each of the raw mesh's vertices, the material that its last copy was made for. */
static bool add_run(builder *b, size_t run, uint32_t *owners) {
    raw_mesh *d = b->def->raw;
    raw_style style = d->runs.items[run].style;
    material_entry *entry = &b->def->entries[style.material];
    if (!entry->ready && !material_table_add(b->def->materials, d, style.material, entry))
        return false;
    for (size_t i = run_start(d, run); i < d->runs.items[run].end; i++) {
        uint32_t source = d->indices.items[i];
        if (!b->made[source] || owners[source] != style.material) {
            lod_vertex vertex = convert(b, &d->vertices.items[source], entry);
            if (!LIST_ADD(b->vertices, vertex))
                return FAIL_MEMORY(d->problem);
            b->asset->has_colors = b->asset->has_colors || (vertex.color[0] & vertex.color[1] & vertex.color[2]) != 255;
            b->made[source] = (uint32_t)b->vertices.count;
            owners[source] = style.material;
        }
        if (b->smoothing)
            b->smoothing[b->index_count / 3] = style.smoothing;
        b->indices[b->index_count++] = b->made[source] - 1;
    }
    return true;
}

static lod_status finish(lod_mesh *raw, normals_def normals, double tolerance, lod_mesh *welded) {
    uint32_t *points = calloc(raw->vertex_count + (size_t)1, sizeof *points);
    normals.points = points;
    lod_status status = points ? lod_mesh_find_points(NULL, raw, points) : LOD_NO_MEMORY;
    status = status == LOD_OK ? mesh_weld_cracks(raw, points, tolerance) : status;
    status = status == LOD_OK ? mesh_fill_normals(raw, &normals) : status;
    free(points);
    return status == LOD_OK ? lod_mesh_weld(NULL, raw, welded) : status;
}

bool level_add(const level_def *def, asset *a) {
    raw_mesh *d = def->raw;
    extent e;
    if (!measure(def, &e))
        return false;
    if (!a->level_count)
        choose_origin(&e, a->origin);
    builder b = {.def = def,
                 .asset = a,
                 .indices = calloc(e.index_count, sizeof(uint32_t)),
                 .smoothing = e.has_smoothing ? calloc(e.index_count / 3 + 1, sizeof(uint32_t)) : NULL,
                 .made = calloc(d->vertices.count, sizeof(uint32_t))};
    uint32_t *owners = calloc(d->vertices.count, sizeof *owners);
    bool ok = (b.indices && b.made && owners && (b.smoothing || !e.has_smoothing)) || FAIL_MEMORY(d->problem);
    for (size_t run = 0; ok && run < d->runs.count; run++)
        ok = !is_in_level(def, run) || add_run(&b, run, owners);
    free(b.made);
    free(owners);
    lod_mesh raw = {b.vertices.items, b.indices, (uint32_t)b.vertices.count, b.index_count};
    normals_def normals = {.smoothing = b.smoothing, .faceted = d->faceted};
    ok = ok &&
         check_lod(finish(&raw, normals, snap_tolerance(&e, a->origin), &a->levels[a->level_count]), NULL, d->problem);
    a->level_count += ok;
    lod_mesh_destroy(NULL, &raw);
    free(b.smoothing);
    return ok;
}
