/* A run's measurements, and result.json, which sums them up. docs/results.md describes the format. */
#ifndef RESULTS_RESULT_H
#define RESULTS_RESULT_H

#include "base/json.h"

#define RESULT_FORMAT 1u
#define RESULT_MAX_METHODS 32u
#define RESULT_STEADY_LAPS 3u /* The fewest from which a median can drop a hiccup. */

typedef struct sample {
    int64_t frame_ns, lod_ns;
    uint64_t triangles, upload_bytes;
    uint32_t draws;
} sample;

typedef struct method_result {
    const char *name, *spec;
    const char *label; /* The spec, with "#2" and so on when it is repeated. */
    json_t *options;
    double pixel_error;
    double build_ms, measure_ms;
    int64_t memory_bytes, build_peak_bytes;
    uint64_t work_hash; /* Of the first lap. */
    bool laps_differ;
    sample *samples; /* Lap after lap. */
} method_result;

/* The result owns its JSON values and its samples. */
typedef struct result {
    bool complete;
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

PRINTF_LIKE(2) void result_add_note(json_t *notes, const char *format, ...);

/* NULL without memory. */
json_t *result_to_json(const result *r);

/* Loads a result.json and checks the keys that reports rely on. Destroy the document even if this fails. */
bool result_load(const char *path, document *doc, problem *p);

#endif
