/* How each engine wants its levels named, and the thresholds that it switches them by. */
#ifndef TUNE_ENGINES_H
#define TUNE_ENGINES_H

#include <jansson.h>

#include "chains/level_choice.h"

/* In the order of --engine's values. */
typedef enum engine {
    ENGINE_UNITY,
    ENGINE_UNREAL,
    ENGINE_GODOT,
    ENGINE_THREE,
    ENGINE_MSFT
} engine;

typedef struct chain_switches {
    uint32_t count;
    double errors[CHAIN_MAX_LEVELS];
    double distances[CHAIN_MAX_LEVELS]; /* From the eye to the middle of the bounds. The first is 0. */
} chain_switches;

/* Of what an engine switches as one. */
typedef struct group_size {
    double radius, longest_side;
} group_size;

group_size group_size_of(lod_bounds bounds, double scale);

/* A new object with the level's error, its switch distance, and where it takes over in each engine's terms. */
json_t *engine_thresholds(const viewing *v, const chain_switches *s, uint32_t level, group_size size);

typedef struct level_label {
    char text[256];
} level_label;

/* A name without any level's number, and short enough to be given one. */
level_label engine_stem(const char *name);

level_label engine_level_name(engine target, const char *stem, uint32_t level);

#endif
