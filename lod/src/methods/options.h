/* Rows for the methods' tables of options. */
#ifndef LOD_METHODS_OPTIONS_H
#define LOD_METHODS_OPTIONS_H

#include "foliage/impostors.h"

/* "off" and "on". */
extern const char *const lod_switch_names[];

/* Every simplifier gets the same weight unless it is told otherwise. */
#define LOD_NORMAL_WEIGHT 0.4

// clang-format off
#define LOD_SWITCH_OPTION(name, initial, help) {name, help, initial, 0, 1, true, lod_switch_names}

#define LOD_NORMAL_WEIGHT_OPTION                                                                       \
    {.name = "normal-weight", .initial = LOD_NORMAL_WEIGHT, .min = 0, .max = 10,                       \
     .help = "how much the simplifier protects shading; 0 is geometry alone"}

#define LOD_RATIO_OPTION                                                                               \
    {.name = "ratio", .initial = 0, .min = 0, .max = 0.9,                                              \
     .help = "each level's triangles over the one before; 0 chooses each step"}

#define LOD_PRESERVE_AREA_OPTION                                                                       \
    LOD_SWITCH_OPTION("preserve-area", 1, "widen what is left of leaves, bars and ropes, so that they cover as much")

/* LOD_IMPOSTOR_OPTION_COUNT rows. */
#define LOD_IMPOSTOR_OPTIONS                                                                           \
    LOD_SWITCH_OPTION("impostor", 0, "end with a baked picture, once its texels are within the pixel error"), \
    {.name = "impostor-texels", .initial = 128, .min = 8, .max = 512, .whole = true,                   \
     .help = "texels along the side of each of its views"},                                            \
    {.name = "impostor-views", .initial = 12, .min = 3, .max = 32, .whole = true,                      \
     .help = "views along the side of its octahedral grid"}
// clang-format on

/* Those rows' bits, for a lod_builtin's selection_options. */
#define LOD_IMPOSTOR_OPTION_BITS(first) (((1u << LOD_IMPOSTOR_OPTION_COUNT) - 1) << (first))

#endif
