/* An impostor as a method's last level. */
#ifndef LOD_FOLIAGE_IMPOSTORS_H
#define LOD_FOLIAGE_IMPOSTORS_H

#include <lod/lod.h>

/* Three consecutive rows of a method's options. */
enum {
    LOD_IMPOSTOR_SWITCH,
    LOD_IMPOSTOR_TEXELS,
    LOD_IMPOSTOR_VIEWS,
    LOD_IMPOSTOR_OPTION_COUNT
};
typedef struct lod_impostor_level {
    float error; /* A texel's side in model units; 0 for a model with no impostor. */
    uint32_t geometry;
} lod_impostor_level;

/* Calls the baker if `options`, the values of those rows, ask for an impostor. Some models get none. */
lod_status lod_impostor_bake(const lod_setup *setup, const double *options, uint32_t model, lod_impostor_level *level);
void lod_impostor_retire(const lod_setup *setup, const lod_impostor_level *level);

static inline bool lod_impostor_is_within(const lod_impostor_level *level, float max_error) {
    return level->error > 0 && level->error <= max_error;
}

lod_draw lod_impostor_draw(const lod_model *model, const lod_impostor_level *level);

#endif
