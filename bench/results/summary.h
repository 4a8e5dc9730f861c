/* A run's figures, as result.json has them; docs/results.md describes each. A part that a run lacks has NaN for its
 * numbers and NULL for its texts. */
#ifndef RESULTS_SUMMARY_H
#define RESULTS_SUMMARY_H

#include <math.h>

#include "results/settings.h"
#include "results/work.h"
#include "stats/paired.h"

#define RESULT_FORMAT 1u
/* The version of the measure. Raise it with any change that moves the figures of the same content and settings. */
#define RESULT_MEASURE 4
#define RESULT_STEADY_LAPS 3u     /* The fewest from which a median can drop a hiccup. */
#define RESULT_BUSY_SHARE 0.1     /* Other processes get a note when they take more of the cores. */
#define RESULT_LATE_SHARE 0.05    /* A method gets a note when more of its frames are late. */
#define RESULT_SMALL_GEOMETRY 0.2 /* Of a frame: with less, coarser LOD has little to gain. */
#define RESULT_MATCH_SHARE 0.03   /* Mean FLIPs this close count as equal quality. */

/* The places of a comparison's methods. The third is the candidate again, at the baseline's image quality. */
enum {
    RESULT_CANDIDATE,
    RESULT_BASELINE,
    RESULT_MATCHED
};

typedef struct frame_rates {
    double avg, min, max, low_1, low_01, low_1_frames, low_01_frames;
    double percentile_low_1, percentile_low_01, time_weighted_low_1, time_weighted_low_01;
} frame_rates;

typedef struct frame_ms {
    double frame, lod, p50, p99, p999;
} frame_ms;

typedef struct triangle_counts {
    double mean, max;
} triangle_counts;

/* Names in the result's folder. */
typedef struct picture_names {
    const char *method, *reference, *flip;
} picture_names;

typedef struct image_quality {
    double flip_mean, flip_max; /* Over the measured frames, of each one's mean. */
    double coverage;            /* The pixels that objects cover in those frames, over the same under `full`. */
    double pop, pop_max, pop_frames, worst_frame;
    picture_names images;
} image_quality;

typedef struct time_ratio {
    const char *over; /* The other method's label. */
    paired_ratio ratio;
} time_ratio;

typedef struct hitch {
    double frame, ms, typical_ms, lod_ms, upload_bytes;
} hitch;

typedef LIST(hitch) hitch_list;

/* A plug-in's claimed errors against the Hausdorff distance, at the worst of some meshes that it drew. */
typedef struct error_verdict {
    double samples, worst_ratio;
    bool honest;
} error_verdict;

/* What one of a level's meshes adds to a method's figures. */
typedef struct mesh_share {
    const char *name;
    double objects, triangle_share, error_share;
} mesh_share;

typedef LIST(mesh_share) mesh_share_list;

/* Of the mean frame. */
typedef struct work_counters {
    frame_work work;
    double subpixel_share; /* Of the triangles that are rasterised. */
    double upload_bytes;
} work_counters;

/* For the machine that made a profile. The errors are the profile's own, as shares. */
typedef struct prediction {
    const char *renderer, *profile;
    double ms, ratio; /* The second is over the method that time_ratio is over. */
    double time_error, ratio_error;
    const char *bound; /* "cpu" or "gpu"; NULL for a software renderer. */
} prediction;

typedef LIST(prediction) prediction_list;

typedef struct method_summary {
    const char *name, *spec;
    const char *label; /* The spec, with "#2" and so on when it is repeated. */
    json_t *options;
    double frames, pixel_error;
    frame_rates fps, steady_fps;
    frame_ms ms;
    triangle_counts triangles, shadow_triangles;
    double late_share, draws, upload_bytes, memory_bytes, build_peak_bytes, build_ms, measure_ms;
    const char *work_hash;
    bool repeatable, uses_worker;
    image_quality quality;
    double geometry_share;
    const char *bound; /* "cpu", "geometry" or "pixels"; or NULL. */
    work_counters counters;
    prediction predicted; /* The first of the next. */
    prediction_list predictions;
    time_ratio time_ratio;
    hitch_list hitches;
    error_verdict error_check;
    mesh_share_list meshes; /* From the greatest share of the error. */
} method_summary;

typedef LIST(method_summary) method_list;

/* Names one of a method's numbers, for tables and charts: FIGURE(fps.avg). */
typedef size_t figure_id;
#define FIGURE(member) offsetof(method_summary, member)

static inline double method_figure(const method_summary *m, figure_id figure) {
    return *(const double *)(const void *)((const char *)m + figure);
}

static inline bool method_has_quality(const method_summary *m) {
    return !isnan(m->quality.flip_mean);
}

typedef struct comparison {
    const char *candidate, *baseline; /* Labels. */
    double pixel_error;
    paired_ratio ratio;
    const char *verdict, *sentence, *advice;
    const char *cause, *ship;  /* Only in the one that the verdict rests on: a sentence, and a method's label. */
    bool matched, looks_worse; /* Only in the comparison at equal quality, as is the next. */
    double match_margin;       /* Half the interval that the match alone would give, as a logarithm. */
} comparison;

typedef struct build_summary {
    const char *version, *commit, *source_hash, *meshoptimizer;
    bool modified;
} build_summary;

typedef struct machine_summary {
    const char *cpu, *os, *renderer, *gl_version;
    double cores, device;
    bool software;
} machine_summary;

typedef struct scene_summary {
    const char *name, *hash, *source_hash;
    const char *staging_hash; /* Of the route and the placements that its file gives; or NULL. */
    const char *route_hash;   /* Of the route that was flown, wherever it came from; or NULL. */
    double objects, triangles, model_triangles;
    bool streams;
    hashed_files files;
    json_t *derived; /* As in scene/derived.h; or NULL. */
} scene_summary;

/* It owns all that it points to, and has "~" for the home folder. */
typedef struct summary {
    uint32_t format;
    double measure;
    bool complete;
    uint32_t timed_warmup; /* The frames of each method that it came to; or 0 with --warmup. */
    const char *started;
    double laps_finished, other_cpu_share;
    build_summary build;
    machine_summary machine;
    run_settings settings;
    scene_summary scene;
    method_list methods; /* At least one. */
    text_list notes;
    comparison comparison, comparison_matched;
    schema_memory memory;
} summary;

/* It may be all zeros. */
void summary_destroy(summary *s);

/* Appends a JSON list of sentences to the notes. Without memory it sets `memory.failed`. */
void summary_add_notes(summary *s, const json_t *notes);

/* The comparison that the verdict and the gate rest on, or NULL. */
const comparison *summary_verdict(const summary *s);

/* The terms on which one of its comparisons was made, such as "At equal image quality (clod at 0.8 px)". */
void summary_terms(const summary *s, const comparison *c, char *text, size_t size);

/* If what limited every method was nothing that LOD can change, a clause that says so; otherwise NULL. */
const char *summary_limit(const summary *s);
bool summary_is_cpu_bound(const summary *s);

bool summary_same_machine(const summary *a, const summary *b);
bool summary_same_route(const summary *a, const summary *b); /* False if either does not say. */

/* The method with this label, or NULL. */
const method_summary *methods_find(const method_list *methods, const char *label);

/* Adds shallow copies of those whose labels are new. The caller frees the items. False without memory. */
bool methods_merge(method_list *all, const method_list *more);

#endif
