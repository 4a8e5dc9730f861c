#include "export/glb/vertices.h"

#include "base/srgb.h"
#include "mesh/mesh.h"

static void put(vec v, double *values) {
    memcpy(values, (const double[]){v.x, v.y, v.z}, 3 * sizeof *values);
}

static void describe(const lod_vertex *vertex, vertex_member member, double *values) {
    const int8_t *t = vertex->tangent;
    switch (member) {
    case VERTEX_POSITION:
        put(vec_load(vertex->position), values);
        break;
    case VERTEX_NORMAL:
        put(vec_normalize(vec_load(vertex->normal), (vec){0, 1, 0}), values);
        break;
    case VERTEX_TANGENT:
        put(vec_normalize((vec){t[0], t[1], t[2]}, (vec){1, 0, 0}), values);
        values[3] = t[3] < 0 ? -1 : 1;
        break;
    case VERTEX_COLOR:
        for (int i = 0; i < 4; i++)
            values[i] = i < 3 ? srgb_to_linear((float)vertex->color[i] / 255) : vertex->color[i] / 255.0;
        break;
    default:
        for (int i = 0; i < 2; i++)
            values[i] = member == VERTEX_UV ? vertex->uv[i] : vertex->uv1[i];
    }
}

glb_array glb_vertex_array(const lod_mesh *mesh, vertex_member member) {
    static const uint32_t widths[] = {3, 3, 4, 2, 2, 4};
    glb_array array =
        glb_array_create(mesh->vertex_count, widths[member], member == VERTEX_POSITION ? GLB_POSITIONS : GLB_ATTRIBUTE);
    for (size_t v = 0; array.values && v < array.count; v++)
        describe(&mesh->vertices[v], member, array.values + v * array.width);
    return array;
}

bool mesh_split_by_material(const lod_mesh *mesh, uint32_t material_count, lod_mesh *parts) {
    memset(parts, 0, material_count * sizeof *parts);
    uint32_t *numbers = calloc(mesh->vertex_count + (size_t)1, sizeof *numbers); /* In its part, plus 1. */
    if (!numbers)
        return false;
    for (const uint32_t *index = mesh->indices; index < mesh->indices + mesh->index_count; index++) {
        assert(mesh->vertices[*index].material < material_count);
        lod_mesh *part = &parts[mesh->vertices[*index].material];
        part->index_count++;
        numbers[*index] = numbers[*index] ? numbers[*index] : ++part->vertex_count;
    }
    bool ok = true;
    for (lod_mesh *part = parts; part < parts + material_count; part++) {
        ok = ok && (!part->index_count || lod_mesh_create(NULL, part->vertex_count, part->index_count, part) == LOD_OK);
        part->index_count = 0;
    }
    for (const uint32_t *index = mesh->indices; ok && index < mesh->indices + mesh->index_count; index++) {
        lod_mesh *part = &parts[mesh->vertices[*index].material];
        part->vertices[numbers[*index] - 1] = mesh->vertices[*index];
        part->indices[part->index_count++] = numbers[*index] - 1;
    }
    free(numbers);
    return ok;
}
