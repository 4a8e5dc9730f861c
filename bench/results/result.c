#include "results/result.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/version.h"
#include "stats/frame_stats.h"

enum {
    FEW_FRAMES = 10 /* A low that rests on fewer is pointed out. */
};

void result_destroy(result *r) {
    json_decref(r->machine);
    json_decref(r->settings);
    json_decref(r->scene);
    json_decref(r->notes);
    for (uint32_t i = 0; i < r->method_count; i++) {
        json_decref(r->methods[i].options);
        free(r->methods[i].samples);
    }
    *r = (result){0};
}

bool result_reserve_lap(result *r, problem *p) {
    for (uint32_t i = 0; i < r->method_count; i++) {
        sample *samples = realloc(r->methods[i].samples, (r->frame_count + r->lap_frames) * sizeof *samples);
        if (!samples)
            return FAIL_MEMORY(p);
        memset(samples + r->frame_count, 0, r->lap_frames * sizeof *samples);
        r->methods[i].samples = samples;
    }
    return true;
}

void result_add_note(json_t *notes, const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    json_array_append_new(notes, json_printable(text));
}

static json_t *rates_to_json(const frame_stats *s) {
    return json_pack("{sf sf sf sf sf sI sI sf sf sf sf}", "avg", s->avg_fps, "min", s->min_fps, "max", s->max_fps,
                     "low_1", s->low_1.mean, "low_01", s->low_01.mean, "low_1_frames", (json_int_t)s->low_1.frames,
                     "low_01_frames", (json_int_t)s->low_01.frames, "percentile_low_1", s->low_1.percentile,
                     "percentile_low_01", s->low_01.percentile, "time_weighted_low_1", s->low_1.time_weighted,
                     "time_weighted_low_01", s->low_01.time_weighted);
}

typedef struct summary {
    frame_stats raw, steady;
    double lod_ms, triangles, draws; /* Means. */
    uint64_t max_triangles, lap_upload_bytes;
} summary;

static bool summarize(const result *r, const sample *samples, summary *s) {
    *s = (summary){0};
    size_t count = r->frame_count, laps = count / r->lap_frames;
    double *ms = calloc(count + r->lap_frames, sizeof *ms);
    if (!ms)
        return false;
    for (size_t i = 0; i < count; i++) {
        ms[i] = (double)samples[i].frame_ns / 1e6;
        s->lod_ms += (double)samples[i].lod_ns / 1e6;
        s->triangles += (double)samples[i].triangles;
        s->draws += samples[i].draws;
        s->max_triangles = samples[i].triangles > s->max_triangles ? samples[i].triangles : s->max_triangles;
        s->lap_upload_bytes += i < r->lap_frames ? samples[i].upload_bytes : 0;
    }
    double divisor = count ? (double)count : 1, *medians = ms + count;
    s->lod_ms /= divisor;
    s->triangles /= divisor;
    s->draws /= divisor;
    bool ok = laps < RESULT_STEADY_LAPS || stats_frame_medians(ms, r->lap_frames, laps, medians);
    s->steady = stats_summarize(medians, ok && laps >= RESULT_STEADY_LAPS ? r->lap_frames : 0);
    s->raw = stats_summarize(ms, count);
    free(ms);
    return ok;
}

static json_t *method_to_json(const result *r, const method_result *m) {
    summary s;
    if (!summarize(r, m->samples, &s))
        return NULL;
    json_t *ms = json_pack("{sf sf sf sf sf}", "frame", s.raw.mean_ms, "lod", s.lod_ms, "p50", s.raw.p50_ms, "p99",
                           s.raw.p99_ms, "p999", s.raw.p999_ms);
    json_t *triangles = json_pack("{sf sI}", "mean", s.triangles, "max", (json_int_t)s.max_triangles);
    return json_pack(
        "{ss ss ss sO sI sf so so* so so sf sI sI sI sf sf ss? sb}", "name", m->name, "spec", m->spec, "label",
        m->label, "options", m->options, "frames", (json_int_t)r->frame_count, "pixel_error", m->pixel_error, "fps",
        rates_to_json(&s.raw), "steady_fps", s.steady.avg_fps > 0 ? rates_to_json(&s.steady) : NULL, "ms", ms,
        "triangles", triangles, "draws", s.draws, "upload_bytes", (json_int_t)s.lap_upload_bytes, "memory_bytes",
        (json_int_t)m->memory_bytes, "build_peak_bytes", (json_int_t)m->build_peak_bytes, "build_ms", m->build_ms,
        "measure_ms", m->measure_ms, "work_hash", r->frame_count >= r->lap_frames ? hash_text(m->work_hash).text : NULL,
        "repeatable", !m->laps_differ);
}

/* Every method has as many frames as the first. */
static void note_thin_lows(const json_t *method, json_t *notes) {
    static const char *const lows[][2] = {{"fps.low_1_frames", "1% low"},
                                          {"fps.low_01_frames", "0.1% low"},
                                          {"steady_fps.low_1_frames", "steady 1% low"},
                                          {"steady_fps.low_01_frames", "steady 0.1% low"}};
    char list[256] = "";
    for (size_t i = 0; i < COUNT_OF(lows); i++) {
        double frames = json_number_at(method, lows[i][0]);
        if (frames > 0 && frames < FEW_FRAMES)
            text_append(list, sizeof list, "%s %s %son %.0f frame%s", list[0] ? ", the" : "The", lows[i][1],
                        list[0] ? "" : "rests ", frames, frames == 1 ? "" : "s");
    }
    if (list[0])
        result_add_note(notes, "%s; raise --frames for firmer lows.", list);
}

json_t *result_to_json(const result *r) {
    json_t *methods = json_array(), *notes = json_copy(r->notes);
    bool ok = true;
    for (const method_result *m = r->methods; m < r->methods + r->method_count; m++) {
        ok = json_array_append_new(methods, method_to_json(r, m)) == 0 && ok;
        if (m->laps_differ)
            result_add_note(notes, "%s did not draw the same in every lap, so its steady figures mix different work.",
                            m->label);
    }
    note_thin_lows(json_array_get(methods, 0), notes);
    char meshoptimizer[16];
    lod_meshoptimizer_version(meshoptimizer);
    json_t *build = json_pack("{ss ss sb ss}", "version", lodbench_version, "commit", lodbench_commit, "modified",
                              lodbench_modified, "meshoptimizer", meshoptimizer);
    json_t *json =
        json_pack("{si sb ss sI so sO sO sO so so}", "format", RESULT_FORMAT, "complete", r->complete, "started",
                  r->started, "laps_finished", (json_int_t)(r->frame_count / r->lap_frames), "build", build, "machine",
                  r->machine, "settings", r->settings, "scene", r->scene, "methods", methods, "notes", notes);
    if (ok)
        return json;
    json_decref(json);
    return NULL;
}

static bool require(const reader *r, const char *path, bool number) {
    const json_t *json = json_at(r->json, path);
    return (number ? json_is_number(json) : json_is_string(json)) ||
           READER_FAIL(r, NULL, "not a lodbench result: \"%s\" is missing or is not a %s", path,
                       number ? "number" : "string");
}

bool result_load(const char *path, document *doc, problem *p) {
    if (!document_load(path, doc, p))
        return false;
    reader root = {doc, doc->root, p}, methods, method;
    if (!reader_check_format(&root, RESULT_FORMAT) || !require(&root, "settings.scene", false) ||
        !require(&root, "settings.copies", true) || !require(&root, "settings.frames", true) ||
        !read_child(&root, "methods", JSON_ARRAY, &methods))
        return false;
    if (json_array_size(methods.json) < 1 || json_array_size(methods.json) > RESULT_MAX_METHODS)
        return READER_FAIL(&root, "methods", "a result has 1 to %u \"methods\"", RESULT_MAX_METHODS);
    for (size_t i = 0; i < json_array_size(methods.json); i++)
        if (!read_element(&methods, i, &method) || !require(&method, "name", false) ||
            !require(&method, "label", false) || !require(&method, "frames", true) ||
            !require(&method, "fps.avg", true) || !require(&method, "fps.low_1", true) ||
            !require(&method, "fps.low_01", true))
            return false;
    return true;
}
