/* What a run gathers as it goes. summarize.h makes a summary of it. */
#ifndef RESULTS_MEASUREMENTS_H
#define RESULTS_MEASUREMENTS_H

#include "io/notes.h"
#include "results/summary.h"

#define RESULT_HONEST_RATIO 1.25 /* The most that a measured error may be over the one claimed. */

/* A plug-in's claim against the Hausdorff distance, at the worst of some meshes that it drew. */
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

typedef struct method_measurements {
    method_summary known; /* All that does not come from the samples. */
    uint64_t work_hash;   /* Of the first lap. */
    bool laps_differ;
    sample *samples; /* Lap after lap. */
} method_measurements;

typedef struct measurements {
    summary known; /* All but its methods, notes and comparisons. Its memory holds the methods' texts too. */
    bool compared;
    bool was_minimised;
    bool searched; /* For equal quality. Then the next holds the mean FLIP of the candidate and of the baseline. */
    double search_flips[2];
    double match_margin; /* As in a comparison. */
    bool sequential;     /* The laps stop when there is a verdict. */
    const char *cause;   /* As in a comparison; or NULL. */
    json_t *notes;       /* A list of sentences. */
    uint32_t lap_frames;
    size_t frame_count; /* Samples that every method has. */
    uint32_t method_count;
    method_measurements methods[RESULT_MAX_METHODS];
} measurements;

void measurements_destroy(measurements *all);

/* Makes room for another lap, so that no frame has to. */
bool measurements_reserve_lap(measurements *all, problem *p);

/* A method's frame times, for the caller to free. NULL without memory. */
double *measurements_frame_ms(const measurements *all, const method_measurements *m);

/* The mean time of a method's LOD work. */
double measurements_lod_ms(const measurements *all, const method_measurements *m);

#endif
