/* A run's measurements. */
#ifndef RESULTS_RESULT_H
#define RESULTS_RESULT_H

#include "base/json.h"
#include "base/warnings.h"

#define RESULT_FORMAT 1u
#define RESULT_MAX_METHODS 32u
#define RESULT_STEADY_LAPS 3u /* The fewest from which a median can drop a hiccup. */

#define RESULT_BUSY_SHARE 0.1   /* Other processes get a note when they take more of the cores. */
#define RESULT_LATE_SHARE 0.05  /* A method gets a note when more of its frames are late. */
#define RESULT_MATCH_SHARE 0.03 /* Mean FLIPs this close count as equal quality. */
#define RESULT_IMAGE_ENDINGS                                                                                           \
    { ".png", "-reference.png", "-flip.png" }

/* The places of a comparison's methods. The third is the candidate again, at the baseline's image quality. */
enum {
    RESULT_CANDIDATE,
    RESULT_BASELINE,
    RESULT_MATCHED
};

typedef struct method_quality {
    bool judged;
    double flip_mean, flip_max; /* Over the judged frames, of each one's mean. */
    double coverage;            /* The pixels that objects cover in those frames, over the same under `full`. */
    double pop, pop_max;
    uint32_t pop_frames; /* That `pop` rests on. */
    uint32_t worst_frame;
    char image_stem[64]; /* Of that frame's files; empty if they were not saved. */
} method_quality;

#define RESULT_HONEST_RATIO 1.25 /* The most that a measured error may be over the one claimed. */

/* A plug-in's claims against the yardstick, at the worst of some meshes that it drew. */
typedef struct error_check {
    uint32_t samples;
    double worst_ratio, claimed, measured;
} error_check;

typedef struct sample {
    int64_t frame_ns, lod_ns;
    uint64_t triangles, shadow_triangles, upload_bytes;
    uint32_t draws;
    bool late;
} sample;

typedef struct method_result {
    const char *name, *spec;
    const char *label; /* The spec, with "#2" and so on when it is repeated. */
    json_t *options;
    double pixel_error;
    double build_ms, measure_ms;
    int64_t memory_bytes, build_peak_bytes;
    uint64_t work_hash; /* Of the first lap. */
    bool laps_differ, uses_worker;
    method_quality quality;
    error_check error_check;
    double geometry_share; /* Negative until it is estimated. */
    sample *samples;       /* Lap after lap. */
} method_result;

/* The result owns its JSON values and its samples. */
typedef struct result {
    bool complete;
    bool compared;
    bool was_minimised;
    bool searched; /* For equal quality. Then the next holds the mean FLIP of the candidate and of the baseline. */
    double search_flips[2];
    double other_cpu_share; /* Of all cores, during the laps. */
    json_t *machine, *settings, *scene;
    json_t *notes; /* A list of sentences. */
    char started[24];
    uint32_t lap_frames;
    size_t frame_count; /* Samples that every method has. */
    uint32_t method_count;
    method_result methods[RESULT_MAX_METHODS];
} result;

void result_destroy(result *r);

/* Makes room for another lap, so that no frame has to. */
bool result_reserve_lap(result *r, problem *p);

/* A method's frame times, for the caller to free. NULL without memory. */
double *result_frame_ms(const result *r, const method_result *m);

#endif
