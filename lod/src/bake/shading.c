#include "bake/shading.h"

enum {
    MOST_TAPS = 3 /* Each way. A texel of an atlas has several samples, and mipmaps average further. */
};

lod_shader lod_shader_create(const lod_material *materials, bool one_sided) {
    lod_shader shader = {.materials = materials, .plain = lod_material_default()};
    shader.plain.double_sided = !one_sided;
    for (int i = 0; i < 256; i++)
        shader.linear[i] = (float)(i <= 10 ? i / (255 * 12.92) : pow((i / 255.0 + 0.055) / 1.055, 2.4));
    return shader;
}

uint8_t lod_encode_srgb(double linear) {
    const float value = (float)clamp(linear, 0, 1);
    return (uint8_t)(255 * (value <= 0.0031308f ? 12.92 * value : 1.055 * powf(value, 1 / 2.4f) - 0.055) + 0.5);
}

static const lod_vertex *corner_of(const lod_mesh *mesh, const lod_mesh_point *point, size_t i) {
    return &mesh->vertices[mesh->indices[3 * (size_t)point->triangle + i]];
}

static vec normal_at(const lod_mesh *mesh, const lod_mesh_point *point) {
    vec normal = {0};
    for (size_t i = 0; i < 3; i++)
        normal = vec_add(normal, vec_scale(vec_load(corner_of(mesh, point, i)->normal), point->weights[i]));
    return vec_normalize(normal, (vec){0, 1, 0});
}

lod_tangent_frame lod_tangent_frame_at(const lod_mesh *mesh, const lod_mesh_point *point) {
    vec position = {0}, tangent = {0};
    double sign = 0;
    for (size_t i = 0; i < 3; i++) {
        const lod_vertex *v = corner_of(mesh, point, i);
        position = vec_add(position, vec_scale(vec_load(v->position), point->weights[i]));
        tangent = vec_add(tangent, vec_scale((vec){v->tangent[0], v->tangent[1], v->tangent[2]}, point->weights[i]));
        sign += point->weights[i] * v->tangent[3] * (1.0 / 127);
    }
    const vec normal = normal_at(mesh, point);
    tangent = vec_normalize(tangent, (vec){0});
    return (lod_tangent_frame){position, {tangent, vec_scale(vec_cross(normal, tangent), sign), normal}};
}

/* `place` is a whole number. */
static size_t wrap(double place, uint32_t size, lod_wrap mode) {
    if (place >= 0 && place < size)
        return (size_t)place;
    const double period = mode == LOD_WRAP_MIRROR ? 2.0 * size : size, within = place - period * floor(place / period);
    return (size_t)clamp(mode == LOD_WRAP_CLAMP ? place : within < size ? within : period - 1 - within, 0, size - 1);
}

typedef struct lookup {
    const lod_shader *shader;
    const lod_mesh *mesh;
    const lod_mesh_point *point;
    const lod_material *material;
    double footprint;
} lookup;

static inline void add_texel(const lookup *l, lod_map_slot slot, double x, double y, float weight, float sums[4]) {
    const lod_map *map = &l->material->maps[slot];
    const uint8_t *texel =
        &map->texels[4 * (wrap(y, map->height, map->wrap[1]) * map->width + wrap(x, map->width, map->wrap[0]))];
    const bool srgb = slot == LOD_MAP_BASE_COLOR || slot == LOD_MAP_EMISSIVE;
    for (int i = 0; i < 4; i++)
        sums[i] += weight * (srgb && i < 3 ? l->shader->linear[texel[i]] : (float)texel[i] * (1.0f / 255));
}

/* The point in a map's texels, with the width of the footprint there as z. */
static vec find_place(const lookup *l, const lod_map *map) {
    vec corners[3], place = {0};
    for (size_t i = 0; i < 3; i++) {
        const lod_vertex *v = corner_of(l->mesh, l->point, i);
        const vec uv = map->uv_set ? (vec){v->uv1[0], v->uv1[1], 1} : (vec){v->uv[0], v->uv[1], 1};
        corners[i] = (vec){map->width * vec_dot(vec_load(map->transform[0]), uv),
                           map->height * vec_dot(vec_load(map->transform[1]), uv), 0};
        place = vec_add(place, vec_scale(corners[i], l->point->weights[i]));
    }
    const double area = vec_length(lod_mesh_normal(l->mesh, l->point->triangle));
    place.z = area > 0 ? l->footprint * sqrt(fabs(triangle_normal(corners).z) / area) : 0;
    return place;
}

/* Without a map, all four are 1. */
static void sample(const lookup *l, lod_map_slot slot, float values[4]) {
    const lod_map *map = &l->material->maps[slot];
    for (int i = 0; i < 4; i++)
        values[i] = map->texels ? 0 : 1;
    if (!map->texels)
        return;
    const vec place = find_place(l, map);
    if (place.z < 2 && !map->nearest) {
        const double left = floor(place.x - 0.5), top = floor(place.y - 0.5);
        const float u = (float)(place.x - 0.5 - left), v = (float)(place.y - 0.5 - top);
        for (int row = 0; row < 2; row++)
            for (int column = 0; column < 2; column++)
                add_texel(l, slot, left + column, top + row, (column ? u : 1 - u) * (row ? v : 1 - v), values);
        return;
    }
    const int taps = (int)clamp(place.z, 1, MOST_TAPS);
    for (int row = 0; row < taps; row++)
        for (int column = 0; column < taps; column++)
            add_texel(l, slot, floor(place.x + place.z * ((column + 0.5) / taps - 0.5)),
                      floor(place.y + place.z * ((row + 0.5) / taps - 0.5)), 1.0f / (float)(taps * taps), values);
}

static vec shading_normal(const lookup *l) {
    if (!l->material->maps[LOD_MAP_NORMAL].texels)
        return normal_at(l->mesh, l->point);
    const lod_tangent_frame frame = lod_tangent_frame_at(l->mesh, l->point);
    float texel[4];
    sample(l, LOD_MAP_NORMAL, texel);
    vec normal = {0};
    for (int i = 0; i < 3; i++)
        normal =
            vec_add(normal, vec_scale(frame.axes[i], (2.0 * texel[i] - 1) * (i < 2 ? l->material->normal_scale : 1)));
    return vec_normalize(normal, frame.axes[2]);
}

lod_shading lod_shade(const lod_shader *shader, const lod_mesh *mesh, const lod_mesh_point *point, double footprint) {
    const lod_material *material = lod_material_of(shader, mesh, point->triangle);
    const lookup l = {shader, mesh, point, material, footprint};
    lod_shading made = {{0}};
    float *values = made.values, texel[4];
    for (size_t corner = 0; corner < 3; corner++) {
        const uint8_t *color = corner_of(mesh, point, corner)->color;
        for (int i = 0; i < 4; i++)
            values[LOD_AT_COLOR + i] +=
                point->weights[corner] * (i < 3 ? shader->linear[color[i]] : (float)color[i] / 255);
    }
    sample(&l, LOD_MAP_BASE_COLOR, texel);
    for (int i = 0; i < 4; i++)
        values[LOD_AT_COLOR + i] *= texel[i];
    values[LOD_AT_ALPHA] = values[LOD_AT_ALPHA] >= material->alpha_cutoff ? 1 : 0;
    vec_store(shading_normal(&l), &values[LOD_AT_NORMAL]);
    sample(&l, LOD_MAP_METALLIC_ROUGHNESS, texel);
    values[LOD_AT_ROUGHNESS] = material->roughness * texel[1];
    values[LOD_AT_METALLIC] = material->metallic * texel[2];
    sample(&l, LOD_MAP_OCCLUSION, texel);
    values[LOD_AT_OCCLUSION] = 1 + material->occlusion_strength * (texel[0] - 1);
    sample(&l, LOD_MAP_EMISSIVE, texel);
    for (int i = 0; i < 3; i++)
        values[LOD_AT_EMISSIVE + i] = material->emissive[i] * texel[i];
    return made;
}
