/* All that is needed to repeat a run. A result stores them. */
#ifndef RESULTS_SETTINGS_H
#define RESULTS_SETTINGS_H

#include "io/schema.h"

#define RESULT_MAX_METHODS 32u

/* The most of each that a command line or a stored result may ask for. */
#define SETTINGS_MAX_COPIES 10000000u
#define SETTINGS_MAX_FRAMES 1000000u
#define SETTINGS_MAX_LAPS 1000000u
#define SETTINGS_MAX_SIDE 16384u
#define SETTINGS_MAX_PIXEL_ERROR 1000
#define SETTINGS_QUALITY_FRAMES .min = 1, .max = 10000
#define SETTINGS_SAMPLES .min = 1, .max = 64
#define SETTINGS_DURATION .min = 0.001, .max = 86400
#define SETTINGS_SHADOW_SIZE .min = 64, .max = 8192
#define SETTINGS_UPLOAD_BUDGET .min = 1, .max = 1e6

#define SETTINGS_TIMED_WARMUP UINT32_MAX /* Before a run: until the frame time settles. */

typedef struct hashed_file {
    const char *path, *hash;
} hashed_file;

typedef LIST(hashed_file) hashed_files;

typedef struct run_settings {
    const char *scene;
    const char *model;                        /* Or NULL. */
    const char *camera;                       /* Of a level; or NULL. */
    const char *animation;                    /* Or NULL. */
    uint32_t up;                              /* An asset_up. */
    uint32_t copies, frames, laps, in_flight; /* Before a run, 0 leaves each to the scene or the machine. */
    uint32_t warmup;                          /* Frames. */
    double duration;                          /* Seconds for each method, or 0. */
    uint32_t size[2];
    uint32_t policy; /* A lod_policy. */
    double pixel_error;
    uint32_t seed;
    uint32_t quality, instancing; /* 0 for off. */
    uint32_t quality_frames;
    uint32_t flip_frames; /* 0 for as many. */
    uint32_t samples;     /* Before a run, 0 is the default. */
    bool shadows, window;
    uint32_t shadow_size;
    double upload_budget; /* Kilobytes a frame. */
    /* The run fills in the rest. */
    const char *model_hash; /* Or NULL. */
    text_list methods;
    hashed_files plugins;
} run_settings;

#endif
