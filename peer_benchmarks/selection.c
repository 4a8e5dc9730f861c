/* Culling and selection for a million objects on one thread, over a memcpy of 64 MB. The objects are in no order, and
 * the camera turns, so that no branch and no level is the same from frame to frame. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "peers.h"
#include "platform/clock.h"
#include "scene/scene.h"

enum {
    OBJECTS = 1000000,
    COPY_BYTES = 64000000,
    FRAMES = 61,
    MODELS = 4
};

/* 90 degrees wide, in the middle of a square field: a quarter of it. */
static lod_view view_at(size_t frame) {
    float angle = 0.01f * (float)frame;
    camera c = {.eye = {0, 2, 0},
                .right = {cosf(angle), 0, -sinf(angle)},
                .up = {0, 1, 0},
                .forward = {-sinf(angle), 0, -cosf(angle)},
                .fov_y = 2 * atanf(0.5625f),
                .near_distance = 0.1f};
    return camera_view(&c, 1280, 720, 1);
}

static json_t *time_method(lod_selector_def def, char *buffer) {
    memory_sink geometry = {0};
    def.setup.sink = memory_sink_interface(&geometry);
    lod_selector *selector;
    lod_draw_list list = {0};
    must_succeed(lod_selector_create(&def, &selector, NULL));
    double ratios[FRAMES], ms[FRAMES];
    for (size_t frame = 0; frame < FRAMES; frame++) {
        lod_view view = view_at(frame);
        int64_t start = clock_ns();
        memcpy(buffer + frame % 2 * COPY_BYTES, buffer + (frame + 1) % 2 * COPY_BYTES, COPY_BYTES);
        int64_t middle = clock_ns();
        must_succeed(lod_selector_select(selector, &view, &list));
        ms[frame] = 1000 * clock_seconds_since(middle);
        ratios[frame] = 1e6 * ms[frame] / (double)(middle - start);
    }
    json_t *figures = json_pack("{si sf sf}", "instances", list.instance_count, "ms", median_of(ms, FRAMES),
                                "over_memcpy", median_of(ratios, FRAMES));
    lod_selector_destroy(selector);
    memory_sink_destroy(&geometry);
    return figures;
}

json_t *measure_selection(void) {
    static const char *const methods[] = {"dlod", "collapse", "cluster"};
    problem p;
    shape shapes[MODELS];
    lod_model *models[MODELS];
    for (uint32_t i = 0; i < MODELS; i++) {
        shapes[i] = shape_default(shape_kind_choose("asteroid", "shape", &p));
        shapes[i].seed = i;
        lod_generator generator = shape_generator(&shapes[i], 1, 31);
        must_succeed(lod_model_create(&(lod_model_def){.generator = &generator, .one_sided = true}, &models[i], NULL));
    }
    lod_object *objects = calloc(OBJECTS, sizeof *objects);
    char *buffer = malloc((size_t)2 * COPY_BYTES);
    must_succeed(objects && buffer ? LOD_OK : LOD_NO_MEMORY);
    memset(buffer, 1, (size_t)2 * COPY_BYTES);
    uint64_t random = 1;
    for (lod_object *o = objects; o < objects + OBJECTS; o++) {
        float scale = 1 + random_signed(&random) / 2, x = 1000 * random_signed(&random),
              z = 1000 * random_signed(&random);
        *o = (lod_object){{{scale, 0, 0, x}, {0, scale, 0, 1}, {0, 0, scale, z}}, (uint32_t)(random % MODELS)};
    }
    json_t *figures = json_object();
    for (size_t m = 0; m < 2 * COUNT_OF(methods); m++) {
        lod_selector_def def = define(methods[m / 2], models);
        def.setup.model_count = MODELS;
        def.setup.objects = objects;
        def.setup.object_count = OBJECTS;
        def.plain_instructions = m % 2;
        char name[32];
        snprintf(name, sizeof name, "%s%s", methods[m / 2], m % 2 ? ", plain" : "");
        json_object_set_new(figures, name, time_method(def, buffer));
    }
    for (uint32_t i = 0; i < MODELS; i++)
        lod_model_destroy(models[i]);
    free(objects);
    free(buffer);
    return figures;
}
