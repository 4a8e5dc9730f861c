#include "import/tangents.h"

#include <stdlib.h>

#include "mesh/mesh.h"

/* For the triangles round a vertex whose UVs run one way, and the other. */
typedef struct tangent_sums {
    vec sums[2];
    bool used[2];
    uint32_t twin; /* The vertex for the second way, if it has both. */
} tangent_sums;

static bool needs_tangent(const lod_vertex *vertex, const asset_material *materials) {
    return !vertex->tangent[3] && material_has(&materials[vertex->material], MAP_NORMAL);
}

/* Gives the direction in which u grows. Returns the bitangent's sign, or 0 if the UVs have no area. */
static int triangle_tangent(const lod_mesh *mesh, const asset_material *materials, uint32_t triangle, vec *tangent) {
    vec corner[3], uv[3];
    lod_mesh_corners(mesh, triangle, corner);
    for (uint32_t i = 0; i < 3; i++) {
        const lod_vertex *vertex = &mesh->vertices[mesh->indices[3 * triangle + i]];
        const asset_map *map = &materials[vertex->material].maps[MAP_NORMAL];
        const float *own = map->uv_set ? vertex->uv1 : vertex->uv;
        const vec from = {own[0], own[1], 1};
        uv[i] = (vec){vec_dot(vec_load(map->transform[0]), from), vec_dot(vec_load(map->transform[1]), from), 0};
    }
    double area = triangle_normal(uv).z;
    vec along = vec_sub(vec_scale(vec_sub(corner[1], corner[0]), uv[2].y - uv[0].y),
                        vec_scale(vec_sub(corner[2], corner[0]), uv[1].y - uv[0].y));
    *tangent = vec_scale(along, copysign(1, area));
    return !isnormal(area) ? 0 : area < 0 ? 1 : -1; /* A map's green points up, and v down. */
}

static vec flatten(vec direction, vec normal) {
    return vec_normalize(vec_sub(direction, vec_scale(normal, vec_dot(direction, normal))), (vec){0});
}

static void add_triangle(const lod_mesh *mesh, const asset_material *materials, uint32_t triangle, tangent_sums *all) {
    vec tangent, corner[3];
    int sign = triangle_tangent(mesh, materials, triangle, &tangent);
    lod_mesh_corners(mesh, triangle, corner);
    for (uint32_t i = 0; sign && i < 3; i++) {
        uint32_t v = mesh->indices[3 * triangle + i];
        if (!needs_tangent(&mesh->vertices[v], materials))
            continue;
        vec normal = vec_load(mesh->vertices[v].normal);
        double cosine = vec_dot(flatten(vec_sub(corner[(i + 1) % 3], corner[i]), normal),
                                flatten(vec_sub(corner[(i + 2) % 3], corner[i]), normal));
        all[v].sums[sign < 0] =
            vec_add(all[v].sums[sign < 0], vec_scale(flatten(tangent, normal), acos(clamp(cosine, -1, 1))));
        all[v].used[sign < 0] = true;
    }
}

static void set_tangent(lod_vertex *vertex, const tangent_sums *own, bool mirrored) {
    lod_vertex_set_tangent(vertex, own->sums[mirrored]);
    vertex->tangent[3] = mirrored ? -INT8_MAX : INT8_MAX;
}

lod_status mesh_fill_tangents(lod_mesh *mesh, const asset_material *materials) {
    bool needed = false;
    for (uint32_t v = 0; !needed && v < mesh->vertex_count; v++)
        needed = needs_tangent(&mesh->vertices[v], materials);
    tangent_sums *all = needed ? calloc(mesh->vertex_count, sizeof *all) : NULL;
    if (!all)
        return needed ? LOD_NO_MEMORY : LOD_OK;
    for (uint32_t t = 0; t < lod_mesh_triangles(mesh); t++)
        add_triangle(mesh, materials, t, all);
    uint32_t count = mesh->vertex_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        all[v].twin = all[v].used[0] && all[v].used[1] ? count++ : v;
    lod_vertex *vertices = realloc(mesh->vertices, count * sizeof *vertices);
    mesh->vertices = vertices ? vertices : mesh->vertices;
    for (uint32_t v = 0; vertices && v < mesh->vertex_count; v++) {
        vertices[all[v].twin] = vertices[v];
        if (all[v].used[0])
            set_tangent(&vertices[v], &all[v], false);
        if (all[v].used[1])
            set_tangent(&vertices[all[v].twin], &all[v], true);
    }
    for (uint32_t t = 0; vertices && t < lod_mesh_triangles(mesh); t++)
        for (uint32_t i = 0, mirrored = triangle_tangent(mesh, materials, t, &(vec){0}) < 0; mirrored && i < 3; i++)
            mesh->indices[3 * t + i] = all[mesh->indices[3 * t + i]].twin;
    mesh->vertex_count = vertices ? count : mesh->vertex_count;
    free(all);
    return vertices ? LOD_OK : LOD_NO_MEMORY;
}
