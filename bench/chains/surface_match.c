#include "chains/surface_match.h"

#include "base/hash.h"
#include "mesh/mesh.h"

#define ASTRAY_COSINE 0.87 /* 30 degrees. */
#define FLAT_COSINE 0.9999
#define BENT_COSINE 0.9986 /* 3 degrees. */
#define LEAST_UV_MOVE 0.004
/* Radii that a triangle counts as further away. */
#define OTHER_SIDE 0.005
#define OTHER_MATERIAL 0.03
#define COLOR_STEPS 12 /* Of 255. */
enum {
    SAMPLES = 2048
};

bool full_surface_create(const lod_mesh *mesh, const asset_material *materials, full_surface *full, problem *p) {
    *full =
        (full_surface){mesh, materials, lod_mesh_bounds(mesh).radius, lod_pool_create(&(lod_allocator){0}), {0}, NULL};
    full->uses = lod_pool_take(&full->pool, ASSET_MAX_MATERIALS, sizeof *full->uses);
    for (uint32_t v = 0; full->uses && v < mesh->vertex_count; v++)
        full->uses[mesh->vertices[v].material] = true;
    return check_lod(full->uses ? lod_bvh_create(&full->pool, mesh, &full->bvh) : LOD_NO_MEMORY, NULL, p);
}

void full_surface_destroy(full_surface *full) {
    if (full->mesh)
        lod_pool_finish(&full->pool, LOD_OK);
    *full = (full_surface){0};
}

typedef struct facing_search {
    const full_surface *full;
    vec point, normal;
    uint32_t material;
} facing_search;

/* A thin sheet has its other side as near as its own, and a coarse level has parts where others were. */
static double facing_distance2(const void *search, uint32_t triangle) {
    const facing_search *s = search;
    const lod_mesh *mesh = s->full->mesh;
    vec corners[3];
    lod_mesh_corners(mesh, triangle, corners);
    double distance2 = triangle_distance2(s->point, corners);
    if (vec_dot(triangle_normal(corners), s->normal) <= 0)
        distance2 = 4 * distance2 + pow(OTHER_SIDE * s->full->radius, 2);
    if (s->full->uses[s->material] && mesh->vertices[mesh->indices[3 * triangle]].material != s->material)
        distance2 = 9 * distance2 + pow(OTHER_MATERIAL * s->full->radius, 2);
    return distance2;
}

uint32_t full_surface_nearest(const full_surface *full, vec point, vec normal, uint32_t material) {
    lod_nearest nearest = {.distance2 = INFINITY};
    lod_bvh_search(&full->bvh, point, facing_distance2, &(facing_search){full, point, normal, material}, &nearest);
    return nearest.triangle;
}

typedef struct surface_point {
    vec position, normal, face, uvs[2];
    double color[4];
    double uv_density; /* Of the first set, for each unit of length. */
    bool is_flat;
    uint32_t material;
} surface_point;

static surface_point point_at(const lod_mesh *mesh, uint32_t triangle, const double weights[3]) {
    surface_point made = {.face = lod_mesh_normal(mesh, triangle), .is_flat = true};
    const double area = vec_length(made.face);
    made.face = vec_normalize(made.face, (vec){0});
    vec uvs[3];
    for (uint32_t i = 0; i < 3; i++) {
        const lod_vertex *own = &mesh->vertices[mesh->indices[3 * triangle + i]];
        uvs[i] = (vec){own->uv[0], own->uv[1], 0};
        made.position = vec_add(made.position, vec_scale(vec_load(own->position), weights[i]));
        made.normal = vec_add(made.normal, vec_scale(vec_load(own->normal), weights[i]));
        made.uvs[0] = vec_add(made.uvs[0], vec_scale(uvs[i], weights[i]));
        made.uvs[1] = vec_add(made.uvs[1], vec_scale((vec){own->uv1[0], own->uv1[1], 0}, weights[i]));
        for (int channel = 0; channel < 4; channel++)
            made.color[channel] += weights[i] * own->color[channel];
        made.is_flat = made.is_flat && vec_dot(vec_load(own->normal), made.face) > FLAT_COSINE;
        made.material = own->material;
    }
    made.normal = vec_normalize(made.normal, (vec){0});
    made.uv_density = area > 0 ? sqrt(vec_length(triangle_normal(uvs)) / area) : 0;
    return made;
}

/* Of the point's foot on the triangle's plane, pulled inside. */
static surface_point point_near(const lod_mesh *mesh, uint32_t triangle, vec point) {
    vec corners[3];
    lod_mesh_corners(mesh, triangle, corners);
    const vec normal = triangle_normal(corners);
    double weights[3], sum = 0;
    for (int i = 0; i < 3; i++) {
        const vec side[3] = {point, corners[(i + 1) % 3], corners[(i + 2) % 3]};
        sum += weights[i] = greater(vec_dot(triangle_normal(side), normal), 1e-300);
    }
    return point_at(mesh, triangle, (const double[]){weights[0] / sum, weights[1] / sum, weights[2] / sum});
}

/* A whole repeat of a texture is no move. */
static bool uvs_have_moved(const asset_material *material, const surface_point *own, const surface_point *full,
                           double distance) {
    bool moved = false;
    for (const asset_map *map = material->maps; map < material->maps + MAP_SLOTS; map++) {
        vec by = vec_sub(own->uvs[map->uv_set], full->uvs[map->uv_set]);
        by.x = map->sampler.wrap[0] == ASSET_REPEAT ? remainder(by.x, 1) : by.x;
        by.y = map->sampler.wrap[1] == ASSET_REPEAT ? remainder(by.y, 1) : by.y;
        moved =
            moved || (map->texture != ASSET_NONE && vec_length(by) > LEAST_UV_MOVE + 4 * distance * full->uv_density);
    }
    return moved;
}

static void compare_points(const full_surface *full, const surface_point *own, const surface_point *near,
                           double distance, surface_match *m) {
    const double share = 1.0 / SAMPLES, agreement = vec_dot(own->normal, near->normal);
    const asset_material *material = &full->materials[own->material];
    m->inverted += !material->double_sided && vec_dot(own->face, near->face) < -0.5 ? share : 0;
    m->astray_normals += agreement < ASTRAY_COSINE && vec_dot(own->normal, own->face) < ASTRAY_COSINE ? share : 0;
    m->opposed_normals += agreement < -0.5 && vec_dot(own->normal, own->face) < -0.5 ? share : 0;
    m->faceted += own->is_flat && !near->is_flat && agreement < BENT_COSINE ? share : 0;
    double color_change = 0;
    for (int channel = 0; channel < 4; channel++)
        color_change = greater(color_change, fabs(own->color[channel] - near->color[channel]));
    m->other_colors += color_change > COLOR_STEPS ? share : 0;
    if (hash_bytes(0, material, sizeof *material) ==
        hash_bytes(0, &full->materials[near->material], sizeof *material)) {
        m->moved_uvs += uvs_have_moved(material, own, near, distance) ? share : 0;
        return;
    }
    m->other_materials += share;
    m->own_material = own->material;
    m->full_material = near->material;
}

static int compare_doubles(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

surface_match surface_match_measure(const full_surface *full, const lod_mesh *level) {
    surface_match m = {0};
    double distances[SAMPLES] = {0}, passed = 0;
    const double spacing = lod_mesh_area(level) / SAMPLES;
    uint64_t random = 1;
    for (uint32_t t = 0, count = 0; t < lod_mesh_triangles(level); t++) {
        passed += vec_length(lod_mesh_normal(level, t)) / 2;
        for (; count < SAMPLES && (count + 0.5) * spacing < passed; count++) {
            const double root = sqrt((random_signed(&random) + 1) / 2.0), along = (random_signed(&random) + 1) / 2.0;
            const surface_point own = point_at(level, t, (const double[]){1 - root, root * along, root * (1 - along)}),
                                near = point_near(full->mesh,
                                                  full_surface_nearest(full, own.position, own.face, own.material),
                                                  own.position);
            lod_nearest plain = {.distance2 = INFINITY};
            lod_bvh_nearest(&full->bvh, own.position, &plain);
            distances[count] = sqrt(plain.distance2) / full->radius;
            m.mean_distance += distances[count] / SAMPLES;
            compare_points(full, &own, &near, sqrt(vec_distance2(own.position, near.position)), &m);
        }
    }
    qsort(distances, SAMPLES, sizeof *distances, compare_doubles);
    m.high_distance = distances[SAMPLES * 95 / 100];
    return m;
}
