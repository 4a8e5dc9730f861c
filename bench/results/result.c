#include "results/result.h"

#include <stdlib.h>
#include <string.h>

void result_destroy(result *r) {
    json_decref(r->machine);
    json_decref(r->settings);
    json_decref(r->scene);
    json_decref(r->notes);
    for (uint32_t i = 0; i < r->method_count; i++) {
        json_decref(r->methods[i].options);
        free(r->methods[i].samples);
    }
    *r = (result){0};
}

bool result_reserve_lap(result *r, problem *p) {
    for (uint32_t i = 0; i < r->method_count; i++) {
        sample *samples = realloc(r->methods[i].samples, (r->frame_count + r->lap_frames) * sizeof *samples);
        if (!samples)
            return FAIL_MEMORY(p);
        memset(samples + r->frame_count, 0, r->lap_frames * sizeof *samples);
        r->methods[i].samples = samples;
    }
    return true;
}

double *result_frame_ms(const result *r, const method_result *m) {
    double *ms = calloc(r->frame_count + 1, sizeof *ms);
    for (size_t i = 0; ms && i < r->frame_count; i++)
        ms[i] = (double)m->samples[i].frame_ns / 1e6;
    return ms;
}
