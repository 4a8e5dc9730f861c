/* A plug-in that draws the full meshes shrinking, claims what it is told to, and makes the mistake that it is asked
 * for. */
#include <stdlib.h>
#include <string.h>

#include <lod/lod.h>

enum {
    MORPH,
    CLAIM,
    FAULT,
    OPTION_COUNT
};
enum {
    NONE,
    RANGE,
    GEOMETRY,
    INSTANCES,
    OBJECT,
    MATERIAL,
    INDEX
};
enum {
    MOST = 16 /* Models, and objects. */
};

static const char *const faults[] = {"none", "range", "geometry", "instances", "object", "material", "index"};
static const lod_option options[OPTION_COUNT] = {{.name = "morph", .max = 1},
                                                 {.name = "claim", .max = 1},
                                                 {.name = "fault", .max = INDEX, .whole = true, .choices = faults}};

typedef struct odd {
    const lod_setup *setup;
    uint32_t geometries[MOST];
    lod_draw draws[MOST];
    lod_instance instances[MOST];
} odd;

static lod_status create(const lod_setup *setup, void **state, lod_report *report) {
    (void)report;
    odd *self = *state = calloc(1, sizeof *self);
    if (!self)
        return LOD_NO_MEMORY;
    self->setup = setup;
    lod_status status = LOD_OK;
    for (uint32_t model = 0; status == LOD_OK && model < setup->model_count; model++) {
        lod_mesh mesh = *lod_model_mesh(setup->models[model]);
        lod_vertex *targets = calloc(mesh.vertex_count, sizeof *targets);
        for (uint32_t v = 0; targets && v < mesh.vertex_count; v++) {
            targets[v] = mesh.vertices[v];
            for (int axis = 0; axis < 3; axis++)
                targets[v].position[axis] /= 2;
        }
        mesh.vertex_count -= setup->options[FAULT] == INDEX;
        status = setup->sink.add(setup->sink.user, &(lod_geometry){.mesh = mesh, .morph_targets = targets},
                                 &self->geometries[model]);
        free(targets);
    }
    return status;
}

static lod_status select_all(void *state, const lod_frame *frame, lod_draw_list *list) {
    odd *self = state;
    const double *values = self->setup->options;
    for (uint32_t i = 0; i < frame->visible_count; i++) {
        const lod_visible *seen = &frame->visible[i];
        self->instances[i] = (lod_instance){seen->object + 99 * (values[FAULT] == OBJECT), (float)values[MORPH], 0,
                                            (float)values[CLAIM]};
        self->draws[i] = (lod_draw){.geometry = self->geometries[seen->model] + 99 * (values[FAULT] == GEOMETRY),
                                    .first_index = 3 * (values[FAULT] == RANGE),
                                    .index_count = lod_model_mesh(self->setup->models[seen->model])->index_count,
                                    .first_instance = i,
                                    .instance_count = 1 + (values[FAULT] == INSTANCES),
                                    .material = values[FAULT] == MATERIAL,
                                    .flags = LOD_DRAW_MORPH};
    }
    *list = (lod_draw_list){self->draws, self->instances, frame->visible_count, frame->visible_count, 0};
    return LOD_OK;
}

const lod_method *lod_plugin_method(void) {
    static const lod_method tables[] = {
        {LOD_METHOD_VERSION, "odd", "", options, OPTION_COUNT, .create = create, .destroy = free, .select = select_all},
        {.version = 99},
        {LOD_METHOD_VERSION, "odd", .create = create, .destroy = free}};
    const char *table = getenv("ODD_TABLE");
    return &tables[!table ? 0 : strcmp(table, "version") == 0 ? 1 : 2];
}
