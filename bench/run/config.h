/* What a run is asked to do. A run never changes it, and what it points to must outlive the run. */
#ifndef RUN_CONFIG_H
#define RUN_CONFIG_H

#include "import/core/load_context.h"
#include "report/text/ci_files.h"
#include "world/fitting.h"

typedef enum contest {
    CONTEST_NONE,
    CONTEST_AS_GIVEN, /* The first method is the candidate, the second the baseline, and any third already matched. */
    CONTEST_MATCH     /* With the third found by a search, where the settings allow one. */
} contest;

typedef struct run_config {
    run_settings settings;
    const char *methods;        /* Specs that the user typed, separated by commas. NULL for the next, or the scene's. */
    method_list stored_methods; /* A baseline's. */
    path_list plugins;          /* That the user typed for those. */
    contest contest;            /* A run with one gives a verdict. */
    double budget;              /* Seconds. With one, and no laps or duration, a contest goes on until it is settled. */
    double slowdown_limit;      /* A ratio that its interval must then clear too; or 0. */
    bool quick;                 /* One short lap, unless the settings give frames or laps. */
    bool grows;                 /* The copies, until drawing is the limit. */
    const char *gpu;            /* As devices_choose takes it. */
    path_list profiles;
    bool require_hardware;
    bool needs_materials; /* Refuses a model that lacks a texture or a material file. */
    read_rules rules;
    const char *model_owner; /* As in asset_def. */
    stored_fitting fitting;  /* A baseline's. */
    const char *out;         /* The result's folder; NULL for a new one in results/. */
    ci_files ci_files;
} run_config;

/* The settings that a command line with no flags gives, on this scene. */
static inline run_config run_config_default(const char *scene_name) {
    return (run_config){.settings = {.scene = scene_name,
                                     .warmup = SETTINGS_TIMED_WARMUP,
                                     .size = {1280, 720},
                                     .pixel_error = 1,
                                     .seed = 1,
                                     .quality = 1,
                                     .instancing = 1,
                                     .quality_frames = 16,
                                     .shadow_size = 1024,
                                     .upload_budget = 256}};
}

#endif
