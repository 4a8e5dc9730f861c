#include "base/mesh_transform.h"

#include "mesh/mesh.h"

void mesh_transform(lod_mesh *mesh, const affine *by) {
    const affine for_normals = affine_for_normals(by);
    const bool mirrors = affine_determinant(by) < 0;
    for (lod_vertex *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++) {
        vec_store(affine_point(by, vec_load(v->position)), v->position);
        vec_store(vec_normalize(affine_direction(&for_normals, vec_load(v->normal)), (vec){0, 1, 0}), v->normal);
        lod_vertex_set_tangent(v, affine_direction(by, (vec){v->tangent[0], v->tangent[1], v->tangent[2]}));
        v->tangent[3] = (int8_t)(mirrors ? -v->tangent[3] : v->tangent[3]);
    }
    for (uint32_t *corners = mesh->indices; mirrors && corners < mesh->indices + mesh->index_count; corners += 3) {
        const uint32_t second = corners[1];
        corners[1] = corners[2];
        corners[2] = second;
    }
}
