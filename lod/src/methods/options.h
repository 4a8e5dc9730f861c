/* The built-in methods, and the few rules that they share. */
#ifndef LOD_METHODS_OPTIONS_H
#define LOD_METHODS_OPTIONS_H

#include "foliage/impostors.h"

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

#define LOD_PRESERVE_AREA_OPTION                                                                                       \
    {                                                                                                                  \
        .name = "preserve-area", .max = 1, .whole = true, .choices = lod_switch_names,                                 \
        .help = "thin out leaf cards and grow the survivors, in place of simplifying them"                             \
    }

// clang-format off
#define LOD_IMPOSTOR_OPTIONS(first)                                                                    \
    [first] = {.name = "impostor", .max = 1, .whole = true, .choices = lod_switch_names,               \
               .help = "end with a baked picture, once its texels are within the pixel error"},        \
    {.name = "impostor-texels", .initial = 128, .min = 8, .max = 512, .whole = true,                   \
     .help = "texels along the side of each of its views"},                                            \
    {.name = "impostor-views", .initial = 12, .min = 3, .max = 32, .whole = true,                      \
     .help = "views along the side of its octahedral grid"}
// clang-format on

#endif
