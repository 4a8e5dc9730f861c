#include "error/looks.h"

#include <string.h>

#include "core/sort.h"
#include "mesh/charts.h"
#include "mesh/model.h"

#define SAME_COLOR 0.06  /* A sample is typical of a cell whose mean colour is this close, */
#define SAME_NORMAL 0.15 /* or whose mean normal is. */
#define CHART_SHARE 0.5  /* Of a chart's width: the most that losing it can matter. */
#define UV_SHARE 0.5     /* Of how far a texture has slid. */
/* Where UVs hardly vary they pick a colour, and a change of one over this loses the chart. */
#define PALETTE_CELLS 32.0

enum {
    TARGET_SAMPLES = 4000, /* A mesh with fewer triangles has several samples in each, as any has in its large ones. */
    MAX_DIVISIONS = 4,
    OCTAVES = 16,                /* Cells are 2^-16 of the model's diameter at the least, */
    LARGEST_OCTAVE = OCTAVES - 2 /* and a quarter of it at the most. */
};

/* A sample's position and attributes, without a tangent. */
static lod_vertex look_vertex(const lod_looks *looks, const lod_look *look) {
    const uint32_t *indices = &looks->mesh.indices[3 * (size_t)look->triangle];
    const lod_vertex *a = &looks->mesh.vertices[indices[0]], *b = &looks->mesh.vertices[indices[1]],
                     *c = &looks->mesh.vertices[indices[2]];
    const double u = look->weights[0], v = look->weights[1];
#define MIXED(member) (a->member + u * (b->member - a->member) + v * (c->member - a->member))
    lod_vertex made = {.material = a->material, .chart = a->chart};
    for (int i = 0; i < 3; i++)
        made.position[i] = (float)MIXED(position[i]);
    vec_store(vec_normalize((vec){MIXED(normal[0]), MIXED(normal[1]), MIXED(normal[2])}, (vec){0}), made.normal);
    for (int i = 0; i < 4; i++)
        made.color[i] = (uint8_t)(MIXED(color[i]) + 0.5);
    for (int i = 0; i < 2; i++) {
        made.uv[i] = (float)MIXED(uv[i]);
        made.uv1[i] = (float)MIXED(uv1[i]);
    }
#undef MIXED
    return made;
}

/* By the direction in which they change fastest. */
static float length_per_uv(const lod_mesh *mesh, uint32_t triangle, int set, double width) {
    double least = PALETTE_CELLS * width;
    for (size_t first = 3 * (size_t)triangle, i = 0; i < 3; i++) {
        const lod_vertex *a = &mesh->vertices[mesh->indices[first + i]],
                         *b = &mesh->vertices[mesh->indices[first + (i + 1) % 3]];
        const float *from = set ? a->uv1 : a->uv, *to = set ? b->uv1 : b->uv;
        double change2 = vec_distance2((vec){from[0], from[1], 0}, (vec){to[0], to[1], 0});
        if (change2 > 0)
            least = lesser(least, sqrt(vec_distance2(vec_load(a->position), vec_load(b->position)) / change2));
    }
    return (float)(UV_SHARE * least);
}

static lod_paint paint_at(const lod_looks *looks, uint32_t triangle, const lod_vertex *v) {
    double width = looks->model->chart_widths ? looks->model->chart_widths[v->chart] : looks->model->bounds.radius;
    return (lod_paint){
        {{v->uv[0], v->uv[1]}, {v->uv1[0], v->uv1[1]}},
        {length_per_uv(&looks->mesh, triangle, 0, width), length_per_uv(&looks->mesh, triangle, 1, width)},
        {v->color[0], v->color[1], v->color[2], v->color[3]},
        v->material,
        v->chart};
}

bool lod_mesh_is_painted_like(const lod_mesh *mesh, const lod_vertex *vertex) {
    for (const lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        if (v->material != vertex->material || memcmp(v->color, vertex->color, sizeof v->color) != 0 ||
            v->uv[0] != vertex->uv[0] || v->uv[1] != vertex->uv[1] || v->uv1[0] != vertex->uv1[0] ||
            v->uv1[1] != vertex->uv1[1])
            return false;
    return true;
}

/* The middles of each triangle's upright sub-triangles, and the area that each stands for in each triangle. Without
 * items, it only counts them. */
static uint32_t scatter(const lod_mesh *mesh, lod_look *items, float *areas) {
    uint32_t triangles = lod_mesh_triangles(mesh), count = 0;
    double mean_area = 1e-300;
    for (uint32_t t = 0; t < triangles; t++)
        mean_area += vec_length(lod_mesh_normal(mesh, t)) / triangles;
    for (uint32_t t = 0; t < triangles; t++) {
        double wanted = greater((double)TARGET_SAMPLES / triangles, vec_length(lod_mesh_normal(mesh, t)) / mean_area);
        uint32_t divisions = (uint32_t)clamp(sqrt(2 * wanted), 1, MAX_DIVISIONS);
        if (items)
            areas[t] = (float)(vec_length(lod_mesh_normal(mesh, t)) / (divisions * (divisions + 1)));
        for (uint32_t i = 0; i < divisions; i++)
            for (uint32_t j = 0; i + j < divisions; j++, count++)
                if (items)
                    items[count] =
                        (lod_look){.triangle = t,
                                   .weights = {(float)((i + 1.0 / 3) / divisions), (float)((j + 1.0 / 3) / divisions)}};
    }
    return count;
}

typedef struct shade {
    float color[4], normal[3], area;
    bool typical[2];    /* Of every cell so far, in colour and in normal. */
    uint8_t meets_next; /* The first octave in which the next sample is in the same cell. */
} shade;

/* Of samples that make one cell. */
static void grow_sizes(lod_look *items, shade *shades, uint32_t count, float cell, bool plain) {
    double areas[2] = {0};
    double color[4] = {0};
    vec normal = {0};
    for (const shade *own = shades; own < shades + count; own++) {
        normal = vec_add(normal, vec_load(own->normal));
        for (int i = 0; !plain && i < 4; i++)
            color[i] += own->color[i];
    }
    normal = vec_normalize(normal, (vec){0});
    for (uint32_t at = 0; at < count; at++) {
        shade *own = &shades[at];
        for (int i = 0; !plain && i < 4; i++)
            own->typical[0] &= fabs(own->color[i] * (double)count - color[i]) <= SAME_COLOR * count;
        own->typical[1] &= vec_distance2(vec_load(own->normal), normal) <= SAME_NORMAL * SAME_NORMAL;
        for (int i = 0; i < 2; i++)
            areas[i] += own->typical[i] ? own->area : 0;
    }
    const float sizes[2] = {(float)lesser(sqrt(areas[0]), cell), (float)lesser(sqrt(areas[1]), cell)};
    for (uint32_t at = 0; at < count; at++) {
        items[at].color_size = shades[at].typical[0] ? sizes[0] : items[at].color_size;
        items[at].normal_size = shades[at].typical[1] ? sizes[1] : items[at].normal_size;
    }
}

/* The samples are sorted by chart and Morton code, so each cell of each size is a run. A cell's first sample stands for
 * it, so the samples that matter at a large error are few. */
static void find_sizes(lod_looks *looks, const lod_keyed *order, shade *shades) {
    /* Up to the octave at which it meets a neighbour, a sample is a cell by itself. */
    uint32_t meetings[OCTAVES + 2] = {0};
    for (uint32_t i = 0; i < looks->count; i++) {
        uint64_t apart = i + 1 < looks->count ? order[i].key ^ order[i + 1].key : UINT64_MAX;
        uint8_t octave = 0;
        while (octave <= OCTAVES && apart >> 3 * octave)
            octave++;
        shades[i].meets_next = octave;
        meetings[octave]++;
    }
    int first_octave = 0;
    while (first_octave < LARGEST_OCTAVE && !meetings[first_octave] && !meetings[first_octave + 1])
        first_octave++;
    for (int octave = first_octave; octave <= OCTAVES; octave++) {
        float cell = ldexpf(2 * looks->model->bounds.radius, octave - OCTAVES);
        for (uint32_t first = 0, end = 0; first < looks->count; first = end) {
            while (shades[end++].meets_next <= octave)
                continue;
            lod_look *own = &looks->items[first];
            own->limit = cell;
            if (octave <= LARGEST_OCTAVE && end == first + 1)
                own->color_size = own->normal_size = (float)lesser(sqrtf(shades[first].area), cell);
            else if (octave <= LARGEST_OCTAVE)
                grow_sizes(own, &shades[first], end - first, cell, looks->plain);
        }
    }
}

static void limit_by_charts(lod_looks *looks) {
    for (lod_look *own = looks->items; looks->model->chart_widths && own < looks->items + looks->count; own++) {
        float width = looks->model->chart_widths[lod_chart_of(&looks->mesh, own->triangle)];
        own->limit = (float)lesser(own->limit, CHART_SHARE * width);
        own->color_size = (float)lesser(own->color_size, width);
        own->normal_size = (float)lesser(own->normal_size, width);
    }
}

static lod_status sort_and_size(const lod_allocator *allocator, lod_looks *looks) {
    const lod_bounds *bounds = &looks->model->bounds;
    lod_pool pool = lod_pool_create(allocator);
    lod_look *unsorted = lod_pool_take(&pool, looks->count, sizeof *unsorted);
    lod_keyed *order = lod_pool_take(&pool, looks->count, 2 * sizeof *order);
    shade *shades = lod_pool_take(&pool, looks->count, sizeof *shades);
    float *areas = lod_pool_take(&pool, lod_mesh_triangles(&looks->mesh), sizeof *areas);
    if (pool.failed)
        return lod_pool_finish(&pool, LOD_NO_MEMORY);
    scatter(&looks->mesh, unsorted, areas);
    for (uint32_t i = 0; i < looks->count; i++) {
        const lod_look *own = &unsorted[i];
        vec corner[3];
        lod_mesh_corners(&looks->mesh, own->triangle, corner);
        vec position = vec_add(vec_scale(corner[0], 1.0 - own->weights[0] - own->weights[1]),
                               vec_add(vec_scale(corner[1], own->weights[0]), vec_scale(corner[2], own->weights[1])));
        vec place = vec_scale(vec_sub(position, vec_load(bounds->min)), 0.5 / bounds->radius);
        order[i] = (lod_keyed){
            (uint64_t)lod_chart_of(&looks->mesh, own->triangle) << 3 * OCTAVES | vec_morton(place, OCTAVES), {i}};
    }
    order = lod_sort(order, order + looks->count, looks->count);
    for (uint32_t i = 0; i < looks->count; i++) {
        looks->items[i] = unsorted[order[i].values[0]];
        lod_vertex v = look_vertex(looks, &looks->items[i]);
        memcpy(looks->items[i].position, v.position, sizeof v.position);
        memcpy(looks->items[i].normal, v.normal, sizeof v.normal);
        if (!looks->plain || i == 0)
            looks->paints[i] = paint_at(looks, looks->items[i].triangle, &v);
        shades[i] = (shade){.normal = {v.normal[0], v.normal[1], v.normal[2]},
                            .area = areas[looks->items[i].triangle],
                            .typical = {true, true}};
        for (int channel = 0; channel < 4; channel++)
            shades[i].color[channel] = (float)v.color[channel] / 255;
    }
    find_sizes(looks, order, shades);
    limit_by_charts(looks);
    return lod_pool_finish(&pool, LOD_OK);
}

lod_status lod_looks_create(lod_pool *pool, const lod_model *model, const lod_mesh *mesh, const lod_bvh *bvh,
                            lod_looks *looks) {
    *looks = (lod_looks){.model = model, .mesh = *mesh, .count = scatter(mesh, NULL, NULL)};
    looks->items = lod_pool_take(pool, looks->count, sizeof *looks->items);
    looks->plain = lod_mesh_is_painted_like(&model->mesh, model->mesh.vertices);
    looks->paints = lod_pool_take(pool, looks->plain ? 1 : looks->count, sizeof *looks->paints);
    looks->layers = model->clearances ? lod_pool_take(pool, looks->count, sizeof *looks->layers) : NULL;
    if (pool->failed || sort_and_size(&pool->allocator, looks) != LOD_OK)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; looks->layers && i < looks->count; i++) {
        uint32_t triangle = looks->items[i].triangle;
        lod_vertex point = look_vertex(looks, &looks->items[i]);
        lod_layers_at(model, bvh, &point, vec_normalize(lod_mesh_normal(mesh, triangle), (vec){1, 0, 0}),
                      looks->layers[i]);
    }
    return LOD_OK;
}
