#include "import/level.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/srgb.h"
#include "import/level_assignment.h"
#include "import/normals.h"
#include "import/tangents.h"
#include "import/watertight.h"
#include "import/weld_cracks.h"

#define MAX_COORDINATE 1e37 /* So that the difference of two fits a float. */

typedef struct extent {
    double min[3], max[3], longest;
    size_t index_count;
    bool in_floats; /* The file's coordinates have been rounded to floats already. */
    bool has_smoothing;
} extent;

/* The last vertex that was made from a raw one. */
typedef struct vertex_copy {
    uint32_t vertex, material, stamp;
} vertex_copy;

typedef struct builder {
    level_source *source;
    const instance_list *instances;
    const chain *chain;
    uint32_t level; /* In that chain. */
    material_table *materials;
    asset *asset;
    LIST(lod_vertex) vertices;
    uint32_t *indices, *smoothing;
    uint32_t index_count;
} builder;

bool level_source_create(raw_mesh *d, asset_up up, level_source *source) {
    *source = (level_source){d,
                             up,
                             calloc(d->materials.count, sizeof(material_entry)),
                             calloc(d->vertices.count, sizeof(vertex_copy)),
                             0,
                             NULL,
                             NULL,
                             1};
    return (source->entries && source->copies) || FAIL_MEMORY(d->problem);
}

void level_source_destroy(level_source *source) {
    free(source->entries);
    free(source->copies);
    *source = (level_source){0};
}

/* A scale of 0 hides a part. Its point would count in the model's bounds, and as an error in every level. */
static bool is_in_level(const builder *b, size_t instance) {
    const raw_instance *own = &b->instances->items[instance];
    return (!b->chain->levels || b->chain->levels[instance] >> b->level & 1) &&
           (b->instances->count == 1 || own->carrier || own->skin || affine_largest_scale(&own->world) > 0);
}

static void stand_up(asset_up up, const double from[3], double to[3]) {
    to[0] = from[0];
    to[1] = up == ASSET_UP_Z ? from[2] : from[1];
    to[2] = up == ASSET_UP_Z ? 0 - from[1] : from[2];
}

affine level_upright(asset_up up) {
    return up == ASSET_UP_Z ? (affine){{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}} : AFFINE_IDENTITY;
}

static bool measure_instance(const level_source *source, const raw_instance *instance, extent *e) {
    raw_mesh *d = source->raw;
    for (size_t i = raw_run_start(d, instance->runs.first); i < raw_run_start(d, instance->runs.end);
         i++, e->index_count++) {
        double placed[3], at[3];
        affine_apply(&instance->world, d->vertices.items[d->indices.items[i]].position, placed);
        stand_up(source->up, placed, at);
        for (int axis = 0; axis < 3; axis++) {
            if (!(fabs(at[axis]) <= MAX_COORDINATE))
                return RAW_FAIL(d, "a coordinate is %s",
                                isfinite(at[axis]) ? "beyond 1e37" : "infinite or not a number");
            e->min[axis] = at[axis] < e->min[axis] ? at[axis] : e->min[axis];
            e->max[axis] = at[axis] > e->max[axis] ? at[axis] : e->max[axis];
            e->in_floats = e->in_floats && at[axis] == (float)at[axis];
        }
    }
    for (size_t run = instance->runs.first; run < instance->runs.end; run++)
        e->has_smoothing = e->has_smoothing || d->runs.items[run].style.smoothing;
    return true;
}

static bool measure(const builder *b, extent *e) {
    *e = (extent){.min = {INFINITY, INFINITY, INFINITY}, .max = {-INFINITY, -INFINITY, -INFINITY}, .in_floats = true};
    for (size_t i = 0; i < b->instances->count; i++)
        if (is_in_level(b, i) && (!measure_instance(b->source, &b->instances->items[i], e) ||
                                  !raw_mesh_allow_triangles(b->source->raw, (double)e->index_count / 3)))
            return false;
    for (int axis = 0; axis < 3; axis++)
        e->longest = fmax(e->longest, e->max[axis] - e->min[axis]);
    return e->index_count || RAW_FAIL(b->source->raw, "it has no triangles");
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
    return unorm8(linear ? srgb_from_linear(value) : value);
}

/* What the material does not use stays 0, so that it makes no seam and takes no room on the GPU. */
static void convert_mapping(asset_up up, const raw_vertex *from, const asset_material *look, lod_vertex *vertex) {
    for (map_slot slot = 0; slot < MAP_SLOTS; slot++)
        if (material_has(look, slot) && look->maps[slot].uv_set)
            memcpy(vertex->uv1, from->uv1, sizeof vertex->uv1);
    if (!material_has(look, MAP_NORMAL) || (!vertex->normal[0] && !vertex->normal[1] && !vertex->normal[2]))
        return;
    double tangent[4] = {[3] = from->tangent[3]};
    stand_up(up, (const double[]){from->tangent[0], from->tangent[1], from->tangent[2]}, tangent);
    for (int i = 0; i < 4; i++)
        vertex->tangent[i] = (int8_t)lround(INT8_MAX * fmax(tangent[i] / INT16_MAX, -1));
}

static lod_vertex convert(const builder *b, const raw_vertex *from, const material_entry *entry) {
    const level_source *source = b->source;
    lod_vertex vertex = {.uv = {finite_float(from->uv[0]), finite_float(from->uv[1])}};
    double at[3], n[3];
    stand_up(source->up, from->position, at);
    stand_up(source->up, (const double[]){from->normal[0], from->normal[1], from->normal[2]}, n);
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int axis = 0; axis < 3; axis++) {
        vertex.position[axis] = (float)(at[axis] - b->asset->origin[axis]);
        vertex.normal[axis] = isnormal(length) ? (float)(n[axis] / length) : 0;
    }
    for (int i = 0; i < 4; i++)
        vertex.color[i] = color_byte(from->color[i] * entry->color[i], i < 3 && source->raw->linear_colors);
    convert_mapping(source->up, from, &entry->look, &vertex);
    if (source->provenance)
        memcpy(vertex.uv1, from->uv1, sizeof vertex.uv1);
    return vertex;
}

/* A mirror would turn the triangles inside out, so it reverses them. */
static bool add_run(builder *b, source_part part) {
    level_source *source = b->source;
    provenance *from = source->provenance;
    const affine *world = &b->instances->items[part.instance].world;
    const size_t run = part.run;
    raw_mesh *d = source->raw;
    raw_style style = d->runs.items[run].style;
    material_entry *entry = &source->entries[style.material];
    uint32_t material;
    const uint32_t user[] = {b->instances->items[part.instance].node, style.primitive, style.material};
    b->materials->user = from ? hash_bytes(0, user, sizeof user) : 0;
    if (!material_table_add(b->materials, d, style.material, entry, &material))
        return false;
    if (from && material == from->parts.count && !LIST_ADD(from->parts, part))
        return FAIL_MEMORY(d->problem);
    const affine for_normals = affine_for_normals(world);
    bool mirrors = affine_determinant(world) < 0, moves = !affine_equal(world, &AFFINE_IDENTITY);
    for (size_t i = raw_run_start(d, run); i < d->runs.items[run].end; i++) {
        uint32_t index = d->indices.items[mirrors && i % 3 ? i + 3 - 2 * (i % 3) : i];
        vertex_copy *copy = &source->copies[index];
        if (copy->stamp != source->stamp || copy->material != material) {
            const raw_vertex *own = &d->vertices.items[index],
                             placed = moves ? raw_vertex_placed(own, world, &for_normals) : *own;
            lod_vertex vertex = convert(b, &placed, entry);
            vertex.material = (uint16_t)material;
            if (source->rig && !rig_builder_bind(source->rig, index, &vertex.binding))
                return false;
            *copy = (vertex_copy){(uint32_t)b->vertices.count, material, source->stamp};
            if (!LIST_ADD(b->vertices, vertex) ||
                (from && !LIST_ADD(from->vertices, ((source_vertex){vertex, own->element}))))
                return FAIL_MEMORY(d->problem);
            b->asset->has_colors = b->asset->has_colors || (vertex.color[0] & vertex.color[1] & vertex.color[2]) != 255;
        }
        if (b->smoothing)
            b->smoothing[b->index_count / 3] = style.smoothing;
        b->indices[b->index_count++] = copy->vertex;
    }
    return true;
}

static bool add_instances(builder *b) {
    const affine *last = NULL;
    for (size_t i = 0; i < b->instances->count; i++) {
        const raw_instance *instance = &b->instances->items[i];
        if (!is_in_level(b, i))
            continue;
        b->source->stamp += !last || b->source->rig || !affine_equal(last, &instance->world);
        last = &instance->world;
        affine to_model = instance->world;
        affine_then(&to_model, level_upright(b->source->up));
        if (b->source->rig && !rig_builder_start(b->source->rig, b->source->raw, instance, &to_model))
            return false;
        for (uint32_t run = instance->runs.first; run < instance->runs.end; run++)
            if (!add_run(b, (source_part){(uint32_t)i, run}))
                return false;
    }
    return true;
}

static lod_status finish(const builder *b, lod_mesh *raw, double tolerance, lod_mesh *welded) {
    if (b->source->rig && !rig_builder_finish_level(b->source->rig, raw))
        return LOD_NO_MEMORY;
    for (uint32_t v = 0; b->source->provenance && v < raw->vertex_count; v++)
        b->source->provenance->vertices.items[v].vertex.binding = raw->vertices[v].binding;
    uint32_t *points = calloc(raw->vertex_count + (size_t)1, sizeof *points);
    lod_status status = points ? lod_mesh_find_points(NULL, raw, points) : LOD_NO_MEMORY;
    status = status == LOD_OK ? mesh_weld_cracks(raw, points, tolerance) : status;
    status = status == LOD_OK ? mesh_fill_normals(raw, &(normals_def){points, b->smoothing, b->source->raw->faceted})
                              : status;
    free(points);
    status = status == LOD_OK ? lod_mesh_weld(NULL, raw, welded) : status;
    status = status == LOD_OK ? mesh_fill_tangents(welded, b->materials->materials.items) : status;
    if (status != LOD_OK)
        lod_mesh_destroy(NULL, welded);
    return status;
}

static bool add_level(builder *b) {
    asset *a = b->asset;
    problem *p = b->source->raw->problem;
    extent e;
    if (!measure(b, &e))
        return false;
    if (!a->level_count)
        choose_origin(&e, a->origin);
    if (!a->level_count && a->rig) {
        affine_then(&a->rig->placement, level_upright(b->source->up));
        rig_place(a->rig, (vec){a->origin[0], a->origin[1], a->origin[2]}, 1);
    }
    b->indices = calloc(e.index_count, sizeof(uint32_t));
    b->smoothing = e.has_smoothing ? calloc(e.index_count / 3 + 1, sizeof(uint32_t)) : NULL;
    bool ok = ((b->indices && (b->smoothing || !e.has_smoothing)) || FAIL_MEMORY(p)) && add_instances(b);
    lod_mesh raw = {b->vertices.items, b->indices, (uint32_t)b->vertices.count, b->index_count};
    ok = ok && check_lod(finish(b, &raw, snap_tolerance(&e, a->origin), &a->levels[a->level_count]), NULL, p);
    a->switches[a->level_count] =
        chain_stated_switch(b->source->raw, b->instances, b->chain, b->level, b->source->world_scale);
    a->level_count += ok;
    lod_mesh_destroy(NULL, &raw);
    free(b->smoothing);
    return ok;
}

bool levels_add(level_source *source, const instance_list *instances, bool whole_chain, material_table *materials,
                asset *a) {
    chain c = {.level_count = 1};
    bool ok = source->provenance || chain_find(source->raw, instances, &c);
    for (uint32_t level = 0; ok && level < (whole_chain ? c.level_count : 1); level++)
        ok = add_level(&(builder){
            .source = source, .instances = instances, .chain = &c, .level = level, .materials = materials, .asset = a});
    free(c.levels);
    return ok;
}

void levels_finish(material_table *materials, bool knows_sides, asset *a) {
    a->materials = materials->materials.items;
    a->material_count = (uint32_t)materials->materials.count;
    json_decref(materials->places);
    *materials = (material_table){0};
    bool open = false;
    for (uint32_t level = 0; !knows_sides && !open && level < a->level_count; level++)
        open = !mesh_is_watertight(&a->levels[level]);
    for (uint32_t i = 0; open && i < a->material_count; i++)
        a->materials[i].double_sided = true;
}
