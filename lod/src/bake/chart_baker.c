#include "bake/chart_baker.h"

#include "unwrap/raster.h"

#define LEAST_RISE                                                                                                     \
    0.02 /* Of a normal over the surface. Engines that store only two channels cannot point one into it. */

typedef struct texel_sum {
    lod_shading sum;
    float count;
} texel_sum;

typedef struct chart_baker {
    const lod_chart_bake *bake;
    const lod_atlas_chart *chart;
    lod_mesh mesh;
    texel_sum *sums; /* Over the chart's box, without the gutter. */
    uint32_t size[2], hint;
} chart_baker;

/* The frame's axes are not quite square to each other, so this solves for what a shader would make of it. */
static vec to_tangent_space(const lod_tangent_frame *frame, vec normal) {
    const vec *axes = frame->axes,
              rows[3] = {vec_cross(axes[1], axes[2]), vec_cross(axes[2], axes[0]), vec_cross(axes[0], axes[1])};
    vec solved = vec_normalize(vec_transform(rows, normal), (vec){0, 0, 1});
    solved.z = greater(solved.z, LEAST_RISE);
    return solved;
}

static void add_sample(chart_baker *b, const lod_mesh_point *point, texel_sum *texel) {
    const lod_tangent_frame frame = lod_tangent_frame_at(&b->mesh, point);
    lod_shading seen = lod_project_shading(&b->bake->projector, frame.position, frame.axes[2],
                                           b->bake->texel / b->bake->samples, &b->hint);
    vec_store(to_tangent_space(&frame, vec_load(&seen.values[LOD_AT_NORMAL])), &seen.values[LOD_AT_NORMAL]);
    for (int i = 0; i < LOD_SHADING_VALUES; i++)
        texel->sum.values[i] += seen.values[i];
    texel->count++;
}

/* From texels that count the gutter. */
static texel_sum *sum_at(const chart_baker *b, double x, double y) {
    const uint32_t gutter = b->chart->gutter;
    return &b->sums[(size_t)clamp(y - gutter, 0, b->size[1] - 1) * b->size[0] +
                    (size_t)clamp(x - gutter, 0, b->size[0] - 1)];
}

static lod_mesh_point point_at(uint32_t triangle, const float *const corners[3], double x, double y) {
    const float place[2] = {(float)x, (float)y};
    lod_mesh_point point = {triangle, {0}};
    double areas[3], sum = 0;
    for (int i = 0; i < 3; i++)
        sum += areas[i] = greater(lod_uv_area(place, corners[(i + 1) % 3], corners[(i + 2) % 3]), 1e-30);
    for (int i = 0; i < 3; i++)
        point.weights[i] = (float)(areas[i] / sum);
    return point;
}

/* The samples that lie inside a triangle. */
static void sample_inside(chart_baker *b, uint32_t triangle) {
    const float *corners[3];
    const double step = 1.0 / b->bake->samples;
    double rows[2], span[2];
    lod_uv_corners(&b->chart->uvs, triangle, corners, rows);
    for (uint32_t row = (uint32_t)(rows[0] / step + 0.5); (row + 0.5) * step <= rows[1]; row++) {
        const double y = (row + 0.5) * step;
        if (!lod_uv_span(corners, y, y, span))
            continue;
        for (uint32_t column = (uint32_t)(span[0] / step + 0.5); (column + 0.5) * step <= span[1]; column++) {
            const lod_mesh_point point = point_at(triangle, corners, (column + 0.5) * step, y);
            add_sample(b, &point, sum_at(b, (column + 0.5) * step, y));
        }
    }
}

/* Texels that a triangle meets, and that have no sample yet, take one from the triangle's nearest part in their row. */
static void sample_fringe(chart_baker *b, uint32_t triangle) {
    const float *corners[3];
    double rows[2], span[2], line[2];
    lod_uv_corners(&b->chart->uvs, triangle, corners, rows);
    for (uint32_t y = (uint32_t)rows[0]; y <= rows[1]; y++) {
        const double middle = clamp(y + 0.5, rows[0], rows[1]);
        if (!lod_uv_span(corners, y, y + 1, span) || !lod_uv_span(corners, middle, middle, line))
            continue;
        for (uint32_t x = (uint32_t)span[0]; x <= span[1]; x++) {
            texel_sum *texel = sum_at(b, x, y);
            if (texel->count > 0)
                continue;
            const bool beside =
                x + 1 < line[0] || x > line[1]; /* A shallow edge crosses it above or below the middle. */
            const lod_mesh_point point =
                point_at(triangle, corners, beside ? x + 0.5 : clamp(x + 0.5, line[0], line[1]), middle);
            add_sample(b, &point, texel);
        }
    }
}

static void write_texels(const chart_baker *b, const lod_maps *maps) {
    const uint32_t *corner = b->chart->corner, gutter = b->chart->gutter;
    for (uint32_t y = 0; y < b->size[1]; y++) {
        for (uint32_t x = 0; x < b->size[0]; x++) {
            texel_sum *own = &b->sums[(size_t)y * b->size[0] + x];
            if (own->count == 0)
                continue;
            float *values = own->sum.values;
            for (int i = 0; i < LOD_SHADING_VALUES; i++)
                values[i] /= own->count;
            vec_store(vec_normalize(vec_load(&values[LOD_AT_NORMAL]), (vec){0, 0, 1}), &values[LOD_AT_NORMAL]);
            lod_maps_write(maps, (size_t)(corner[1] + gutter + y) * maps->size[0] + corner[0] + gutter + x, &own->sum);
        }
    }
}

lod_status lod_bake_chart(const lod_allocator *allocator, const lod_chart_bake *bake, const lod_atlas_chart *chart,
                          const lod_maps *maps) {
    const lod_uv_chart *uvs = &chart->uvs;
    chart_baker b = {.bake = bake,
                     .chart = chart,
                     .mesh = {uvs->vertices, uvs->indices, uvs->vertex_count, 3 * uvs->triangle_count},
                     .size = {(uint32_t)chart->size[0] + 1, (uint32_t)chart->size[1] + 1}};
    b.sums = lod_allocate(allocator, (size_t)b.size[0] * b.size[1], sizeof *b.sums);
    if (!b.sums)
        return LOD_NO_MEMORY;
    for (uint32_t t = 0; t < uvs->triangle_count; t++)
        sample_inside(&b, t);
    for (uint32_t t = 0; t < uvs->triangle_count; t++)
        sample_fringe(&b, t);
    write_texels(&b, maps);
    lod_release(allocator, b.sums);
    return LOD_OK;
}
