/* Builds a model of a hill, selects its detail for a camera that backs away, and prints the draws. */
#include <lod/lod.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define SIDE 48 /* Vertices along the hill's edge. */

static void *allocate(void *live_blocks, size_t bytes) {
    void *memory = malloc(bytes);
    *(int *)live_blocks += memory != NULL;
    return memory;
}
static void release(void *live_blocks, void *memory) {
    --*(int *)live_blocks;
    free(memory);
}
/* An engine copies the geometry into its GPU buffers here, and frees them in retire. */
static lod_status add(void *count, const lod_geometry *geometry, uint32_t *handle) {
    *handle = (*(uint32_t *)count)++;
    printf("geometry %u: %u vertices\n", *handle, geometry->mesh.vertex_count);
    return LOD_OK;
}
static void retire(void *count, uint32_t handle) {
    (void)count, (void)handle;
}

int main(void) {
    lod_vertex vertices[SIDE * SIDE];
    uint32_t indices[6 * SIDE * SIDE], geometries = 0;
    lod_mesh mesh = {vertices, indices, SIDE * SIDE, 0};
    for (uint32_t v = 0; v < SIDE * SIDE; v++) {
        uint32_t column = v % SIDE, row = v / SIDE, quad[6] = {v, v + SIDE, v + 1, v + 1, v + SIDE, v + SIDE + 1};
        float x = (float)column / SIDE * 4 - 2, z = (float)row / SIDE * 4 - 2;
        vertices[v] = (lod_vertex){.position = {x, expf(-x * x - z * z), z}, .color = {90, 160, 70, 255}};
        for (int i = 0; i < 6 && column < SIDE - 1 && row < SIDE - 1; i++)
            indices[mesh.index_count++] = quad[i];
    }
    lod_mesh_compute_normals(&mesh);

    int live_blocks = 0;
    lod_model *model = NULL;
    lod_selector *selector = NULL;
    lod_error error = {"out of memory"};
    lod_model_def model_def = lod_model_def_default();
    lod_selector_def def = lod_selector_def_default(lod_method_find("collapse"));
    model_def.mesh = &mesh;
    model_def.allocator = def.setup.allocator = (lod_allocator){allocate, release, &live_blocks};
    def.setup.models = (const lod_model *const *)&model;
    def.setup.objects = &(lod_object){.transform = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}, .model = 0};
    def.setup.model_count = def.setup.object_count = 1;
    def.setup.sink = (lod_sink){add, retire, &geometries};
    bool ok = !lod_model_create(&model_def, &model, &error) && !lod_selector_create(&def, &selector, &error);

    for (int distance = 4; ok && distance <= 256; distance *= 4) {
        lod_view view = {{0, 1, (float)distance}, .fov_y = 1, .height_px = 720, .near_distance = 1, .max_error_px = 1};
        lod_draw_list list;
        ok = lod_selector_select(selector, &view, &list) == LOD_OK;
        for (uint32_t i = 0; ok && i < list.draw_count; i++)
            printf("distance %d: %u triangles of geometry %u, morph %.2f\n", distance, list.draws[i].index_count / 3,
                   list.draws[i].geometry, list.instances[list.draws[i].first_instance].morph);
    }
    printf("%s: %d blocks in use", ok ? "done" : error.message, live_blocks);
    lod_selector_destroy(selector);
    lod_model_destroy(model);
    printf(", then %d\n", live_blocks);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
