#include "stage/verify_error.h"

#include <math.h>

#define ZERO_SHARE 1e-5 /* Of the radius: less than this is no error to the Hausdorff distance. */
enum {
    FRAMES = 8,
    MAX_SAMPLES = 32,
    SAMPLES_A_FRAME = MAX_SAMPLES / FRAMES
};

typedef struct claim {
    uint32_t model, triangles;
    float error;
} claim;

typedef struct verifier {
    stage *stage;
    claim seen[MAX_SAMPLES];
} verifier;

static claim claim_for(const stage *s, uint32_t object) {
    claim c = {.model = s->def.world->layout.objects[object].model};
    for (const lod_draw *draw = s->list.draws; draw < s->list.draws + s->list.draw_count; draw++) {
        for (uint32_t i = 0; i < draw->instance_count; i++) {
            const lod_instance *instance = &s->list.instances[draw->first_instance + i];
            if (instance->object == object && instance->fade >= 0) {
                c.error = fmaxf(c.error, instance->error);
                c.triangles += draw->index_count / 3;
            }
        }
    }
    return c;
}

static bool check_object(verifier *a, uint32_t object, problem *p) {
    stage *s = a->stage;
    error_check *found = &s->error_check;
    claim c = claim_for(s, object);
    for (uint32_t i = 0; i < found->samples; i++)
        if (a->seen[i].model == c.model && a->seen[i].triangles == c.triangles && a->seen[i].error == c.error)
            return true;
    if (!c.triangles)
        return true;
    a->seen[found->samples++] = c;
    const lod_model *model = s->def.world->models[c.model];
    lod_mesh drawn = {0};
    float measured = 0;
    bool ok = check_lod(memory_sink_mesh(&s->copies, &s->list, object, &drawn), NULL, p) &&
              check_lod(lod_model_measure(model, &drawn, &measured), NULL, p);
    lod_mesh_destroy(NULL, &drawn);
    double ratio = measured / fmax(c.error, ZERO_SHARE * lod_model_bounds(model).radius);
    if (ratio > found->worst_ratio)
        *found = (error_check){found->samples, ratio, c.error, measured};
    return ok;
}

/* A different few of each frame's instances, so that lists in order of level show all their levels. */
static bool check_frame(verifier *a, uint32_t step, problem *p) {
    const lod_draw_list *list = &a->stage->list;
    bool ok = true;
    for (uint32_t i = 0; ok && list->draw_count && i < SAMPLES_A_FRAME; i++) {
        const lod_draw *draw = &list->draws[(uint64_t)(i * FRAMES + step) * (list->draw_count - 1) / (MAX_SAMPLES - 1)];
        ok = !draw->instance_count ||
             check_object(a, list->instances[draw->first_instance + step % draw->instance_count].object, p);
    }
    return ok;
}

bool verify_claimed_error(stage *s, problem *p) {
    verifier a = {.stage = s};
    s->whole_objects = true;
    bool ok = stage_rewind(s, p);
    for (uint32_t step = 0; ok && s->def.policy == LOD_POLICY_ERROR && step < FRAMES; step++)
        ok = stage_seek(s, (uint32_t)((uint64_t)step * s->frames / FRAMES), p) && check_frame(&a, step, p);
    s->whole_objects = false;
    stage_drop_copies(s);
    return ok;
}
