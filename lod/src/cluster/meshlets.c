#include "cluster/meshlets.h"

#include <string.h>

#include "core/sort.h"
#include "mesh/doubled_faces.h"
#include "meshopt/meshopt.h"

#define ROUNDING_ROOM 1e-6 /* Of the largest coordinate; a float's step is a tenth of that. */

static void store_sphere(vec center, double radius, lod_sphere *sphere) {
    vec_store(center, sphere->center);
    sphere->radius = (float)(radius + ROUNDING_ROOM * (radius + vec_length(center)));
}

void lod_sphere_enclose(lod_sphere *sphere, const lod_sphere *other) {
    vec center = vec_load(sphere->center), step = vec_sub(vec_load(other->center), center);
    double distance = vec_length(step), radius = (sphere->radius + distance + other->radius) / 2;
    if (sphere->radius < 0 || radius <= other->radius)
        store_sphere(vec_load(other->center), other->radius, sphere);
    else if (radius <= sphere->radius)
        store_sphere(center, sphere->radius, sphere);
    else
        store_sphere(vec_add(center, vec_scale(step, (radius - sphere->radius) / distance)), radius, sphere);
}

void lod_sphere_reach(lod_sphere *sphere, const lod_sphere *other) {
    lod_sphere grown;
    vec center = vec_load(sphere->center);
    store_sphere(center, sqrt(vec_distance2(center, vec_load(other->center))) + other->radius, &grown);
    sphere->radius = fmaxf(sphere->radius, grown.radius);
}

static void bound_cluster(const lod_mesh *mesh, lod_cluster *cluster) {
    assert(cluster->index_count > 0 && cluster->index_count <= 3 * LOD_MESHLET_TRIANGLES);
    const lod_mesh own = {mesh->vertices, mesh->indices + cluster->first_index, mesh->vertex_count,
                          cluster->index_count};
    lod_bounds bounds = lod_mesh_bounds(&own);
    store_sphere(vec_load(bounds.center), bounds.radius, &cluster->bounds);
    vec normals[LOD_MESHLET_TRIANGLES], axis = {0};
    for (uint32_t t = 0; t < lod_mesh_triangles(&own); t++) {
        normals[t] = vec_normalize(lod_mesh_normal(&own, t), (vec){0});
        axis = vec_add(axis, normals[t]);
    }
    axis = vec_normalize(axis, (vec){0});
    double cosine = 1;
    for (uint32_t t = 0; t < lod_mesh_triangles(&own); t++)
        cosine = lesser(cosine, vec_dot(normals[t], axis));
    vec_store(axis, cluster->cone_axis);
    cluster->cone_sine = cosine > 0 ? (float)(sqrt(1 - lesser(cosine * cosine, 1)) + 1e-3) : 2;
    cluster->material = own.vertices[own.indices[0]].material;
}

/* One material's triangles. meshoptimizer's time goes with the vertices that it is given, so it gets only theirs. */
static lod_status split_run(const lod_allocator *allocator, lod_mesh *run, bool alone, uint32_t *sizes,
                            uint32_t *count) {
    if (alone)
        return lod_meshopt_make_meshlets(allocator, run, sizes, count);
    lod_mesh own;
    uint32_t *sources = lod_allocate(allocator, run->index_count, sizeof *sources);
    lod_status status = sources ? lod_mesh_compact(allocator, run, &own, sources) : LOD_NO_MEMORY;
    if (status == LOD_OK) {
        status = lod_meshopt_make_meshlets(allocator, &own, sizes, count);
        for (uint32_t i = 0; i < run->index_count; i++)
            run->indices[i] = sources[own.indices[i]];
        lod_mesh_destroy(allocator, &own);
    }
    lod_release(allocator, sources);
    return status;
}

static lod_status split_mesh(const lod_allocator *allocator, lod_mesh *mesh, uint32_t *sizes, uint32_t *count) {
    lod_status status = lod_mesh_sort_by_material(allocator, mesh);
    for (uint32_t first = 0; status == LOD_OK && first < mesh->index_count;) {
        lod_mesh run = {mesh->vertices, mesh->indices + first, mesh->vertex_count, lod_mesh_material_run(mesh, first)};
        status = split_run(allocator, &run, run.index_count == mesh->index_count, sizes, count);
        first += run.index_count;
    }
    return status;
}

/* Sorts the triangles by the keys in `order`, whose first values are their numbers. Returns the sorted keys. */
static const lod_keyed *sort_triangles(lod_mesh *mesh, lod_keyed *order, uint32_t *spare) {
    const uint32_t count = lod_mesh_triangles(mesh);
    memcpy(spare, mesh->indices, mesh->index_count * sizeof *spare);
    order = lod_sort(order, order + count, count);
    for (size_t t = 0; t < count; t++)
        memcpy(&mesh->indices[3 * t], &spare[3 * (size_t)order[t].values[0]], 3 * sizeof *spare);
    return order;
}

/* The back of a doubled sheet is cut where the front is, so that the two are grouped and simplified together. */
static lod_status split_both_sides(lod_pool *pool, lod_mesh *mesh, const bool *twins, uint32_t *sizes,
                                   uint32_t *count) {
    const uint32_t all = lod_mesh_triangles(mesh);
    lod_keyed *order = lod_pool_take(pool, all, 2 * sizeof *order);
    uint32_t *spare = lod_pool_take(pool, all, 5 * sizeof *spare);
    if (!spare)
        return LOD_NO_MEMORY;
    uint32_t *firsts = spare + mesh->index_count, *meshlets = firsts + all;
    lod_mesh front = {mesh->vertices, mesh->indices, mesh->vertex_count, 0};
    for (uint32_t t = 0; t < all; t++) {
        order[t] = (lod_keyed){twins[t], {t}};
        front.index_count += twins[t] ? 0 : 3;
    }
    sort_triangles(mesh, order, spare);
    if (split_mesh(&pool->allocator, &front, sizes, count) != LOD_OK || !lod_group_triangles(pool, mesh, firsts))
        return LOD_NO_MEMORY;
    for (uint32_t meshlet = 0, t = 0; meshlet < *count; meshlet++)
        for (uint32_t end = t + sizes[meshlet] / 3; t < end; t++)
            meshlets[t] = meshlet;
    lod_mesh back = {mesh->vertices, mesh->indices + front.index_count, mesh->vertex_count,
                     mesh->index_count - front.index_count};
    for (uint32_t t = 0; t < lod_mesh_triangles(&back); t++) {
        uint64_t material = back.vertices[back.indices[3 * (size_t)t]].material;
        uint32_t first = firsts[lod_mesh_triangles(&front) + t];
        order[t] = (lod_keyed){material << 32 | first, {t, meshlets[first]}};
    }
    const lod_keyed *sorted = sort_triangles(&back, order, spare);
    for (uint32_t t = 0; t < lod_mesh_triangles(&back); t++) {
        *count += t == 0 || sorted[t].key >> 32 != sorted[t - 1].key >> 32 ||
                  sorted[t].values[1] != sorted[t - 1].values[1] || sizes[*count - 1] == 3 * LOD_MESHLET_TRIANGLES;
        sizes[*count - 1] += 3;
    }
    return LOD_OK;
}

lod_status lod_meshlets_create(const lod_allocator *allocator, lod_mesh *mesh, bool has_twins, lod_meshlets *meshlets) {
    *meshlets = (lod_meshlets){0};
    lod_pool pool = lod_pool_create(allocator);
    uint32_t *sizes = lod_pool_take(&pool, lod_mesh_triangles(mesh), sizeof *sizes), count = 0;
    bool *twins = NULL;
    lod_status status = !sizes ? LOD_NO_MEMORY : has_twins ? lod_find_twins(&pool, mesh, &twins) : LOD_OK;
    if (status == LOD_OK)
        status =
            twins ? split_both_sides(&pool, mesh, twins, sizes, &count) : split_mesh(allocator, mesh, sizes, &count);
    if (status == LOD_OK)
        status = lod_mesh_compact(allocator, mesh, &meshlets->mesh, NULL);
    meshlets->clusters = status == LOD_OK ? lod_allocate(allocator, count, sizeof *meshlets->clusters) : NULL;
    for (uint32_t first = 0; meshlets->clusters && meshlets->cluster_count < count;) {
        lod_cluster *cluster = &meshlets->clusters[meshlets->cluster_count];
        *cluster = (lod_cluster){
            .first_index = first, .index_count = sizes[meshlets->cluster_count++], .source = LOD_NO_GROUP};
        bound_cluster(&meshlets->mesh, cluster);
        first += cluster->index_count;
    }
    return lod_pool_finish(&pool, meshlets->clusters ? LOD_OK : LOD_NO_MEMORY);
}

void lod_meshlets_destroy(const lod_allocator *allocator, lod_meshlets *meshlets) {
    lod_mesh_destroy(allocator, &meshlets->mesh);
    lod_release(allocator, meshlets->clusters);
    *meshlets = (lod_meshlets){0};
}

lod_status lod_morton_sort_triangles(const lod_allocator *allocator, const lod_mesh *mesh, uint32_t size,
                                     uint32_t *indices) {
    enum {
        BITS = 10
    };
    uint32_t count = lod_mesh_triangles(mesh);
    if (count <= size) {
        memcpy(indices, mesh->indices, mesh->index_count * sizeof *indices);
        return LOD_OK;
    }
    lod_keyed *items = lod_allocate(allocator, count, 2 * sizeof *items);
    if (!items)
        return LOD_NO_MEMORY;
    lod_bounds bounds = lod_mesh_bounds(mesh);
    vec low = vec_load(bounds.min), sides = vec_sub(vec_load(bounds.max), low);
    double scale = 1 / greater(sides.x, greater(sides.y, sides.z));
    for (uint32_t t = 0; t < count; t++) {
        vec corner[3];
        lod_mesh_corners(mesh, t, corner);
        items[t] = (lod_keyed){vec_morton(vec_scale(vec_sub(triangle_centroid(corner), low), scale), BITS), {t}};
    }
    const lod_keyed *sorted = lod_sort(items, items + count, count);
    for (size_t t = 0; t < count; t++)
        memcpy(&indices[3 * t], &mesh->indices[3 * (size_t)sorted[t].values[0]], 3 * sizeof *indices);
    lod_release(allocator, items);
    return LOD_OK;
}

lod_status lod_gather_submesh(const lod_allocator *allocator, const lod_mesh *triangles, lod_mesh *submesh) {
    *submesh = (lod_mesh){0};
    uint32_t count = triangles->index_count, used = 0;
    lod_keyed *items = lod_allocate(allocator, count, 2 * sizeof *items);
    if (!items)
        return LOD_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++)
        items[i] = (lod_keyed){triangles->indices[i], {i}};
    const lod_keyed *sorted = lod_sort(items, items + count, count);
    for (uint32_t i = 0; i < count; i++)
        used += i == 0 || sorted[i].key != sorted[i - 1].key;
    lod_status status = lod_mesh_create(allocator, used, count, submesh);
    for (uint32_t i = 0, made = 0; status == LOD_OK && i < count; i++) {
        if (i == 0 || sorted[i].key != sorted[i - 1].key)
            submesh->vertices[made++] = triangles->vertices[sorted[i].key];
        submesh->indices[sorted[i].values[0]] = made - 1;
    }
    lod_release(allocator, items);
    return status;
}
