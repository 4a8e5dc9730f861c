#include "results/result_json.h"

#define MAX_FRAMES 1e15 /* Far more than are ever measured, and exact in a double. */

static const char *const up_axes[] = {"y", "z", NULL}, *const policies[] = {"error", "distance", NULL},
                         *const switches[] = {"off", "on", NULL};

// clang-format off
static SCHEMA_DEFINE(file, hashed_file,
    {SCHEMA_AT("path", TEXT, hashed_file, path)},
    {SCHEMA_AT("hash", TEXT, hashed_file, hash)});

SCHEMA_DEFINE(settings, run_settings,
    {SCHEMA_AT("scene", TEXT, run_settings, scene)},
    {SCHEMA_AT("copies", COUNT, run_settings, copies), .min = 1, .max = SETTINGS_MAX_COPIES},
    {SCHEMA_AT("model", TEXT, run_settings, model), .absence = SCHEMA_NULLABLE},
    {SCHEMA_AT("camera", TEXT, run_settings, camera), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("animation", TEXT, run_settings, animation), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("up", CHOICE, run_settings, up), .choices = up_axes},
    {SCHEMA_AT("frames", COUNT, run_settings, frames), .min = 1, .max = SETTINGS_MAX_FRAMES},
    {SCHEMA_AT("warmup", COUNT, run_settings, warmup), .max = SETTINGS_MAX_FRAMES},
    {SCHEMA_AT("laps", COUNT, run_settings, laps), .min = 1, .max = SETTINGS_MAX_LAPS},
    {SCHEMA_AT("duration", REAL, run_settings, duration), .absence = SCHEMA_NULLABLE, SETTINGS_DURATION},
    {SCHEMA_AT("policy", CHOICE, run_settings, policy), .choices = policies},
    {SCHEMA_AT("pixel_error", REAL, run_settings, pixel_error), .max = SETTINGS_MAX_PIXEL_ERROR},
    {SCHEMA_AT("seed", COUNT, run_settings, seed), .max = UINT32_MAX},
    {SCHEMA_AT("quality", CHOICE, run_settings, quality), .choices = switches},
    {SCHEMA_AT("quality_frames", COUNT, run_settings, quality_frames), SETTINGS_QUALITY_FRAMES},
    {SCHEMA_AT("flip_frames", COUNT, run_settings, flip_frames), .absence = SCHEMA_OPTIONAL, SETTINGS_QUALITY_FRAMES},
    {SCHEMA_AT("samples", COUNT, run_settings, samples), .absence = SCHEMA_OPTIONAL, SETTINGS_SAMPLES},
    {SCHEMA_AT("instancing", CHOICE, run_settings, instancing), .choices = switches},
    {SCHEMA_AT("shadows", BOOL, run_settings, shadows)},
    {SCHEMA_AT("shadow_size", COUNT, run_settings, shadow_size), SETTINGS_SHADOW_SIZE},
    {SCHEMA_AT("upload_budget", REAL, run_settings, upload_budget), SETTINGS_UPLOAD_BUDGET},
    {SCHEMA_AT("in_flight", COUNT, run_settings, in_flight), .min = 1, .max = 2},
    {SCHEMA_AT("window", BOOL, run_settings, window)},
    {SCHEMA_AT("width", COUNT, run_settings, size[0]), .min = 1, .max = SETTINGS_MAX_SIDE},
    {SCHEMA_AT("height", COUNT, run_settings, size[1]), .min = 1, .max = SETTINGS_MAX_SIDE},
    {SCHEMA_AT("model_hash", TEXT, run_settings, model_hash), .absence = SCHEMA_NULLABLE},
    {SCHEMA_AT("methods", LIST, run_settings, methods)},
    {SCHEMA_AT("plugins", LIST, run_settings, plugins), .schema = &file_schema});

SCHEMA_DEFINE(rates, frame_rates,
    {SCHEMA_AT("avg", REAL, frame_rates, avg)},
    {SCHEMA_AT("min", REAL, frame_rates, min)},
    {SCHEMA_AT("max", REAL, frame_rates, max)},
    {SCHEMA_AT("low_1", REAL, frame_rates, low_1)},
    {SCHEMA_AT("low_01", REAL, frame_rates, low_01)},
    {SCHEMA_AT("low_1_frames", WHOLE, frame_rates, low_1_frames)},
    {SCHEMA_AT("low_01_frames", WHOLE, frame_rates, low_01_frames)},
    {SCHEMA_AT("percentile_low_1", REAL, frame_rates, percentile_low_1)},
    {SCHEMA_AT("percentile_low_01", REAL, frame_rates, percentile_low_01)},
    {SCHEMA_AT("time_weighted_low_1", REAL, frame_rates, time_weighted_low_1)},
    {SCHEMA_AT("time_weighted_low_01", REAL, frame_rates, time_weighted_low_01)});

SCHEMA_DEFINE(frame_ms, frame_ms,
    {SCHEMA_AT("frame", REAL, frame_ms, frame)},
    {SCHEMA_AT("lod", REAL, frame_ms, lod), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("p50", REAL, frame_ms, p50)},
    {SCHEMA_AT("p99", REAL, frame_ms, p99)},
    {SCHEMA_AT("p999", REAL, frame_ms, p999)});

static SCHEMA_DEFINE(triangles, triangle_counts,
    {SCHEMA_AT("mean", REAL, triangle_counts, mean)},
    {SCHEMA_AT("max", WHOLE, triangle_counts, max)});

static SCHEMA_DEFINE(pictures, picture_names,
    {SCHEMA_AT("method", TEXT, picture_names, method)},
    {SCHEMA_AT("reference", TEXT, picture_names, reference)},
    {SCHEMA_AT("flip", TEXT, picture_names, flip)});

static SCHEMA_DEFINE(quality, image_quality,
    {SCHEMA_AT("flip_mean", REAL, image_quality, flip_mean)},
    {SCHEMA_AT("flip_max", REAL, image_quality, flip_max)},
    {SCHEMA_AT("coverage", REAL, image_quality, coverage)},
    {SCHEMA_AT("pop", REAL, image_quality, pop)},
    {SCHEMA_AT("pop_max", REAL, image_quality, pop_max)},
    {SCHEMA_AT("pop_frames", WHOLE, image_quality, pop_frames)},
    {SCHEMA_AT("worst_frame", WHOLE, image_quality, worst_frame)},
    {SCHEMA_AT("images", OBJECT, image_quality, images), .absence = SCHEMA_OPTIONAL, .schema = &pictures_schema});

static SCHEMA_DEFINE(time_ratio, time_ratio,
    {SCHEMA_AT("over", TEXT, time_ratio, over)},
    {SCHEMA_AT("ratio", REAL, time_ratio, ratio.ratio)},
    {SCHEMA_AT("ci95", PAIR, time_ratio, ratio.low)},
    {SCHEMA_AT("late", BOOL, time_ratio, ratio.late)});

static SCHEMA_DEFINE(hitch, hitch,
    {SCHEMA_AT("frame", WHOLE, hitch, frame)},
    {SCHEMA_AT("ms", REAL, hitch, ms)},
    {SCHEMA_AT("typical_ms", REAL, hitch, typical_ms)},
    {SCHEMA_AT("lod_ms", REAL, hitch, lod_ms)},
    {SCHEMA_AT("upload_bytes", WHOLE, hitch, upload_bytes)});

static SCHEMA_DEFINE(error_check, error_verdict,
    {SCHEMA_AT("samples", WHOLE, error_verdict, samples)},
    {SCHEMA_AT("worst_ratio", REAL, error_verdict, worst_ratio)},
    {SCHEMA_AT("honest", BOOL, error_verdict, honest)});

static SCHEMA_DEFINE(mesh, mesh_share,
    {SCHEMA_AT("name", TEXT, mesh_share, name)},
    {SCHEMA_AT("objects", WHOLE, mesh_share, objects)},
    {SCHEMA_AT("triangle_share", REAL, mesh_share, triangle_share)},
    {SCHEMA_AT("error_share", REAL, mesh_share, error_share), .absence = SCHEMA_OPTIONAL});

#define COUNTER_FIELD(name, text, follows_triangles) {SCHEMA_AT(text, REAL, work_counters, work.of[WORK_##name])},

static SCHEMA_DEFINE(counters, work_counters,
    WORK_TABLE(COUNTER_FIELD)
    {SCHEMA_AT("subpixel_share", REAL, work_counters, subpixel_share)},
    {SCHEMA_AT("upload_bytes", REAL, work_counters, upload_bytes)});

static SCHEMA_DEFINE(prediction, prediction,
    {SCHEMA_AT("renderer", TEXT, prediction, renderer)},
    {SCHEMA_AT("profile", TEXT, prediction, profile)},
    {SCHEMA_AT("ms", REAL, prediction, ms)},
    {SCHEMA_AT("ratio", REAL, prediction, ratio)},
    {SCHEMA_AT("time_error", REAL, prediction, time_error)},
    {SCHEMA_AT("ratio_error", REAL, prediction, ratio_error)},
    {SCHEMA_AT("bound", TEXT, prediction, bound), .absence = SCHEMA_OPTIONAL});

SCHEMA_DEFINE(method, method_summary,
    {SCHEMA_AT("name", TEXT, method_summary, name)},
    {SCHEMA_AT("spec", TEXT, method_summary, spec)},
    {SCHEMA_AT("label", TEXT, method_summary, label)},
    {SCHEMA_AT("options", JSON, method_summary, options)},
    {SCHEMA_AT("frames", WHOLE, method_summary, frames), .max = MAX_FRAMES},
    {SCHEMA_AT("pixel_error", REAL, method_summary, pixel_error)},
    {SCHEMA_AT("fps", OBJECT, method_summary, fps), .schema = &rates_schema},
    {SCHEMA_AT("steady_fps", OBJECT, method_summary, steady_fps), .absence = SCHEMA_OPTIONAL, .schema = &rates_schema},
    {SCHEMA_AT("ms", OBJECT, method_summary, ms), .schema = &frame_ms_schema},
    {SCHEMA_AT("triangles", OBJECT, method_summary, triangles), .schema = &triangles_schema},
    {SCHEMA_AT("shadow_triangles", OBJECT, method_summary, shadow_triangles), .schema = &triangles_schema},
    {SCHEMA_AT("late_share", REAL, method_summary, late_share)},
    {SCHEMA_AT("draws", REAL, method_summary, draws)},
    {SCHEMA_AT("upload_bytes", WHOLE, method_summary, upload_bytes)},
    {SCHEMA_AT("memory_bytes", WHOLE, method_summary, memory_bytes)},
    {SCHEMA_AT("build_peak_bytes", WHOLE, method_summary, build_peak_bytes)},
    {SCHEMA_AT("build_ms", REAL, method_summary, build_ms)},
    {SCHEMA_AT("measure_ms", REAL, method_summary, measure_ms)},
    {SCHEMA_AT("work_hash", TEXT, method_summary, work_hash), .absence = SCHEMA_NULLABLE},
    {SCHEMA_AT("repeatable", BOOL, method_summary, repeatable)},
    {SCHEMA_AT("uses_worker", BOOL, method_summary, uses_worker)},
    {SCHEMA_AT("quality", OBJECT, method_summary, quality), .absence = SCHEMA_OPTIONAL, .schema = &quality_schema},
    {SCHEMA_AT("geometry_share", REAL, method_summary, geometry_share), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("bound", TEXT, method_summary, bound), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("counters", OBJECT, method_summary, counters), .absence = SCHEMA_OPTIONAL, .schema = &counters_schema},
    {SCHEMA_AT("predicted", OBJECT, method_summary, predicted), .absence = SCHEMA_OPTIONAL, .schema = &prediction_schema},
    {SCHEMA_AT("predictions", LIST, method_summary, predictions), .absence = SCHEMA_OPTIONAL, .schema = &prediction_schema},
    {SCHEMA_AT("time_ratio", OBJECT, method_summary, time_ratio), .absence = SCHEMA_OPTIONAL, .schema = &time_ratio_schema},
    {SCHEMA_AT("hitches", LIST, method_summary, hitches), .schema = &hitch_schema},
    {SCHEMA_AT("error_check", OBJECT, method_summary, error_check), .absence = SCHEMA_OPTIONAL, .schema = &error_check_schema},
    {SCHEMA_AT("meshes", LIST, method_summary, meshes), .absence = SCHEMA_OPTIONAL, .schema = &mesh_schema});

#define COMPARISON_FIELDS \
    {SCHEMA_AT("candidate", TEXT, comparison, candidate)}, \
    {SCHEMA_AT("baseline", TEXT, comparison, baseline)}, \
    {SCHEMA_AT("pixel_error", REAL, comparison, pixel_error)}, \
    {SCHEMA_AT("ratio", REAL, comparison, ratio.ratio)}, \
    {SCHEMA_AT("ci95", PAIR, comparison, ratio.low)}, \
    {SCHEMA_AT("late", BOOL, comparison, ratio.late)}, \
    {SCHEMA_AT("verdict", TEXT, comparison, verdict)}, \
    {SCHEMA_AT("sentence", TEXT, comparison, sentence)}, \
    {SCHEMA_AT("advice", TEXT, comparison, advice), .absence = SCHEMA_OPTIONAL}, \
    {SCHEMA_AT("cause", TEXT, comparison, cause), .absence = SCHEMA_OPTIONAL}, \
    {SCHEMA_AT("ship", TEXT, comparison, ship), .absence = SCHEMA_OPTIONAL}

static SCHEMA_DEFINE(comparison, comparison, COMPARISON_FIELDS);

static SCHEMA_DEFINE(matched, comparison,
    COMPARISON_FIELDS,
    {SCHEMA_AT("matched", BOOL, comparison, matched)},
    {SCHEMA_AT("match_margin", REAL, comparison, match_margin), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("looks_worse", BOOL, comparison, looks_worse)});

SCHEMA_DEFINE(build, build_summary,
    {SCHEMA_AT("version", TEXT, build_summary, version)},
    {SCHEMA_AT("commit", TEXT, build_summary, commit)},
    {SCHEMA_AT("modified", BOOL, build_summary, modified)},
    {SCHEMA_AT("source_hash", TEXT, build_summary, source_hash)},
    {SCHEMA_AT("meshoptimizer", TEXT, build_summary, meshoptimizer)});

SCHEMA_DEFINE(machine, machine_summary,
    {SCHEMA_AT("cpu", TEXT, machine_summary, cpu)},
    {SCHEMA_AT("cores", WHOLE, machine_summary, cores)},
    {SCHEMA_AT("os", TEXT, machine_summary, os)},
    {SCHEMA_AT("renderer", TEXT, machine_summary, renderer)},
    {SCHEMA_AT("device", WHOLE, machine_summary, device), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("gl_version", TEXT, machine_summary, gl_version)},
    {SCHEMA_AT("software", BOOL, machine_summary, software)});

static SCHEMA_DEFINE(scene, scene_summary,
    {SCHEMA_AT("name", TEXT, scene_summary, name)},
    {SCHEMA_AT("source_hash", TEXT, scene_summary, source_hash)},
    {SCHEMA_AT("objects", WHOLE, scene_summary, objects)},
    {SCHEMA_AT("triangles", WHOLE, scene_summary, triangles)},
    {SCHEMA_AT("hash", TEXT, scene_summary, hash)},
    {SCHEMA_AT("staging_hash", TEXT, scene_summary, staging_hash), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("route_hash", TEXT, scene_summary, route_hash), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("streams", BOOL, scene_summary, streams)},
    {SCHEMA_AT("files", LIST, scene_summary, files), .absence = SCHEMA_OPTIONAL, .schema = &file_schema},
    {SCHEMA_AT("model_triangles", WHOLE, scene_summary, model_triangles), .absence = SCHEMA_OPTIONAL},
    {SCHEMA_AT("derived", JSON, scene_summary, derived), .absence = SCHEMA_OPTIONAL});

SCHEMA_DEFINE(summary, summary,
    {SCHEMA_AT("format", COUNT, summary, format), .min = 1, .max = RESULT_FORMAT},
    {SCHEMA_AT("measure", WHOLE, summary, measure), .absence = SCHEMA_OPTIONAL, .max = UINT32_MAX},
    {SCHEMA_AT("complete", BOOL, summary, complete)},
    {SCHEMA_AT("timed_warmup", COUNT, summary, timed_warmup), .absence = SCHEMA_OPTIONAL, .min = 1, .max = UINT32_MAX},
    {SCHEMA_AT("started", TEXT, summary, started)},
    {SCHEMA_AT("laps_finished", WHOLE, summary, laps_finished)},
    {SCHEMA_AT("other_cpu_share", REAL, summary, other_cpu_share)},
    {SCHEMA_AT("build", OBJECT, summary, build), .schema = &build_schema},
    {SCHEMA_AT("machine", OBJECT, summary, machine), .schema = &machine_schema},
    {SCHEMA_AT("settings", OBJECT, summary, settings), .schema = &settings_schema},
    {SCHEMA_AT("scene", OBJECT, summary, scene), .schema = &scene_schema},
    {SCHEMA_AT("methods", LIST, summary, methods), .schema = &method_schema},
    {SCHEMA_AT("notes", LIST, summary, notes)},
    {SCHEMA_AT("comparison", OBJECT, summary, comparison), .absence = SCHEMA_OPTIONAL, .schema = &comparison_schema},
    {SCHEMA_AT("comparison_matched", OBJECT, summary, comparison_matched), .absence = SCHEMA_OPTIONAL, .schema = &matched_schema});
// clang-format on

/* What the schema cannot say: which of its optional parts this run must have had. */
static bool check_parts(const reader *root, const summary *s) {
    if (s->methods.count < 1 || s->methods.count > RESULT_MAX_METHODS)
        return READER_FAIL(root, "methods", "a result has 1 to %u \"methods\"", RESULT_MAX_METHODS);
    if (s->settings.model && (isnan(s->scene.model_triangles) || !s->settings.model_hash))
        return READER_FAIL(root, "scene", "\"%s\" is missing",
                           s->settings.model_hash ? "model_triangles" : "model_hash");
    if (s->comparison_matched.candidate && !s->comparison.candidate)
        return READER_FAIL(root, NULL, "\"comparison\" is missing");
    for (size_t i = 0; i < s->methods.count; i++) {
        const method_summary *m = &s->methods.items[i];
        bool has_other = m->frames >= PAIRED_MIN_FRAMES && i != (s->comparison.candidate ? RESULT_BASELINE : 0);
        const char *missing = isnan(m->ms.lod)                                                     ? "ms.lod"
                              : s->complete && s->settings.quality && !method_has_quality(m)       ? "quality"
                              : s->laps_finished >= RESULT_STEADY_LAPS && isnan(m->steady_fps.avg) ? "steady_fps"
                              : s->complete && isnan(m->geometry_share)                            ? "geometry_share"
                              : has_other && !m->time_ratio.over                                   ? "time_ratio"
                                                                                                   : NULL;
        const reader entry = {root->doc, json_array_get(json_object_get(root->json, "methods"), i), root->problem};
        if (missing)
            return READER_FAIL(&entry, NULL, "\"%s\" in methods[%zu] is missing", missing, i);
    }
    return true;
}

bool result_load(const char *path, summary *s, problem *p) {
    document doc;
    schema_memory memory = {0};
    *s = (summary){0};
    bool ok = document_load(path, &doc, p);
    const reader root = {&doc, doc.root, p};
    ok = ok && reader_check_format(&root, RESULT_FORMAT) && schema_read(&root, &summary_schema, s, &memory) &&
         check_parts(&root, s);
    s->memory = memory;
    s->measure = isnan(s->measure) ? 1 : s->measure; /* The first had no number. */
    document_destroy(&doc);
    return ok;
}

json_t *result_to_json(const summary *s) {
    return schema_write(&summary_schema, s);
}
