#include "export/obj_writer.h"

#include <stdlib.h>

#include "platform/files.h"

/* `numbers` comes in as each vertex's point, and leaves as the number of that point's "v" line. */
static void write_lines(FILE *file, const lod_mesh *mesh, const double origin[3], uint32_t *numbers) {
    /* Nine digits give back the same float. */
    int digits = origin[0] != 0 || origin[1] != 0 || origin[2] != 0 ? 17 : 9;
    const lod_vertex *end = mesh->vertices + mesh->vertex_count;
    bool has_uv = false;
    for (uint32_t v = 0, written = 0; v < mesh->vertex_count; v++) {
        const lod_vertex *vertex = &mesh->vertices[v];
        has_uv = has_uv || vertex->uv[0] != 0 || vertex->uv[1] != 0;
        if (numbers[v] == v)
            fprintf(file, "v %.*g %.*g %.*g\n", digits, vertex->position[0] + origin[0], digits,
                    vertex->position[1] + origin[1], digits, vertex->position[2] + origin[2]);
        numbers[v] = numbers[v] == v ? ++written : numbers[numbers[v]];
    }
    for (const lod_vertex *vertex = mesh->vertices; has_uv && vertex < end; vertex++)
        fprintf(file, "vt %.9g %.9g\n", vertex->uv[0], 1.0 - vertex->uv[1]); /* OBJ counts v from the bottom. */
    for (const lod_vertex *vertex = mesh->vertices; vertex < end; vertex++)
        fprintf(file, "vn %.6f %.6f %.6f\n", vertex->normal[0], vertex->normal[1], vertex->normal[2]);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        uint32_t v = mesh->indices[i], material = mesh->vertices[v].material;
        if (material != (i ? mesh->vertices[mesh->indices[i - 1]].material : 0))
            fprintf(file, "g material_%u\n", material);
        fprintf(file, "%s %u/", i % 3 == 0 ? "f" : "", numbers[v]);
        if (has_uv)
            fprintf(file, "%u", v + 1);
        fprintf(file, "/%u%s", v + 1, i % 3 == 2 ? "\n" : "");
    }
}

bool obj_write(const char *path, const lod_mesh *mesh, const double origin[3], problem *p) {
    uint32_t *numbers = calloc(mesh->vertex_count, sizeof *numbers);
    output out;
    bool opened =
        numbers && lod_mesh_find_points(NULL, mesh, numbers) == LOD_OK ? output_open(path, &out, p) : FAIL_MEMORY(p);
    if (opened)
        write_lines(out.file, mesh, origin, numbers);
    free(numbers);
    return opened && output_commit(&out, p);
}
