#include "results/measurements.h"

#include <stdlib.h>
#include <string.h>

void measurements_destroy(measurements *all) {
    summary_destroy(&all->known);
    json_decref(all->notes);
    for (uint32_t i = 0; i < all->method_count; i++)
        free(all->methods[i].samples);
    *all = (measurements){0};
}

bool measurements_reserve_lap(measurements *all, problem *p) {
    for (uint32_t i = 0; i < all->method_count; i++) {
        sample *samples = realloc(all->methods[i].samples, (all->frame_count + all->lap_frames) * sizeof *samples);
        if (!samples)
            return FAIL_MEMORY(p);
        memset(samples + all->frame_count, 0, all->lap_frames * sizeof *samples);
        all->methods[i].samples = samples;
    }
    return true;
}

double *measurements_frame_ms(const measurements *all, const method_measurements *m) {
    double *ms = calloc(all->frame_count + 1, sizeof *ms);
    for (size_t i = 0; ms && i < all->frame_count; i++)
        ms[i] = (double)m->samples[i].frame_ns / 1e6;
    return ms;
}

double measurements_lod_ms(const measurements *all, const method_measurements *m) {
    double sum = 0;
    for (size_t i = 0; i < all->frame_count; i++)
        sum += (double)m->samples[i].lod_ns / 1e6;
    return sum / fmax((double)all->frame_count, 1);
}
