/* The built-in methods, and the few rules that they share. */
#ifndef LOD_METHODS_H
#define LOD_METHODS_H

#include <lod/lod.h>

extern const lod_method lod_method_full, lod_method_fixed, lod_method_dlod, lod_method_remesh, lod_method_collapse,
    lod_method_cluster;

/* "off" and "on". */
extern const char *const lod_switch_names[];

/* Every simplifier gets the same weight unless it is told otherwise. */
#define LOD_NORMAL_WEIGHT 0.05
#define LOD_NORMAL_WEIGHT_OPTION                                                                                       \
    {                                                                                                                  \
        .name = "normal-weight", .initial = LOD_NORMAL_WEIGHT, .min = 0, .max = 10,                                    \
        .help = "how much the simplifier protects shading; 0 is geometry alone"                                        \
    }

/* The last of `count` errors, which never fall, that is within max_error. A max_error of 0 gives the first. */
static inline uint32_t lod_coarsest_within(const float *errors, uint32_t count, float max_error) {
    uint32_t level = 0;
    for (uint32_t span = max_error > 0 ? count : 1; span > 1; span -= span / 2)
        level += errors[level + span / 2] <= max_error ? span / 2 : 0;
    return level;
}

/* Notes in the report if a simplifier that was asked to go all the way stopped early. */
void lod_report_coarsest(lod_report *report, const lod_setup *setup, uint32_t model, uint32_t triangles);

#endif
