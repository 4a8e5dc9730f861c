/* An impostor as a method's last level. */
#ifndef LOD_IMPOSTORS_H
#define LOD_IMPOSTORS_H

#include "batch.h"
#include "methods.h"

/* Three rows of a method's options, from `first` on. */
enum {
    LOD_IMPOSTOR_SWITCH,
    LOD_IMPOSTOR_TEXELS,
    LOD_IMPOSTOR_VIEWS,
    LOD_IMPOSTOR_OPTION_COUNT
};
// clang-format off
#define LOD_IMPOSTOR_OPTIONS(first)                                                                    \
    [first] = {.name = "impostor", .max = 1, .whole = true, .choices = lod_switch_names,               \
               .help = "end with a baked picture, once its texels are within the pixel error"},        \
    {.name = "impostor-texels", .initial = 128, .min = 8, .max = 512, .whole = true,                   \
     .help = "texels along the side of each of its views"},                                            \
    {.name = "impostor-views", .initial = 12, .min = 3, .max = 32, .whole = true,                      \
     .help = "views along the side of its octahedral grid"}
// clang-format on

typedef struct lod_impostor_level {
    float error; /* A texel's side in model units; 0 for a model with no impostor. */
    uint32_t geometry;
} lod_impostor_level;

/* `options` are those rows' values, or NULL. A model that keeps its border gets none: it would open cracks. */
lod_status lod_impostor_bake(const lod_setup *setup, const double *options, uint32_t model, lod_impostor_level *level);
void lod_impostor_retire(const lod_setup *setup, const lod_impostor_level *level);

static inline bool lod_impostor_will_do(const lod_impostor_level *level, float max_error) {
    return level->error > 0 && level->error <= max_error;
}

lod_range lod_impostor_range(const lod_model *model, const lod_impostor_level *level, uint32_t slot);

#endif
