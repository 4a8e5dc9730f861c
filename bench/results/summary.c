#include "results/summary.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/version.h"
#include "results/findings.h"

enum {
    FEW_FRAMES = 10 /* A low that rests on fewer is pointed out. */
};

json_t *rates_to_json(const frame_stats *s) {
    return json_pack("{sf sf sf sf sf sI sI sf sf sf sf}", "avg", s->avg_fps, "min", s->min_fps, "max", s->max_fps,
                     "low_1", s->low_1.mean, "low_01", s->low_01.mean, "low_1_frames", (json_int_t)s->low_1.frames,
                     "low_01_frames", (json_int_t)s->low_01.frames, "percentile_low_1", s->low_1.percentile,
                     "percentile_low_01", s->low_01.percentile, "time_weighted_low_1", s->low_1.time_weighted,
                     "time_weighted_low_01", s->low_01.time_weighted);
}

typedef struct summary {
    frame_stats raw, steady;
    double lod_ms, triangles, shadow_triangles, draws, late; /* Means. */
    uint64_t max_triangles, max_shadow_triangles, lap_upload_bytes;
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
        s->late += samples[i].late;
        s->shadow_triangles += (double)samples[i].shadow_triangles;
        if (samples[i].shadow_triangles > s->max_shadow_triangles)
            s->max_shadow_triangles = samples[i].shadow_triangles;
        s->max_triangles = samples[i].triangles > s->max_triangles ? samples[i].triangles : s->max_triangles;
        s->lap_upload_bytes += i < r->lap_frames ? samples[i].upload_bytes : 0;
    }
    double divisor = count ? (double)count : 1, *medians = ms + count;
    s->lod_ms /= divisor;
    s->triangles /= divisor;
    s->draws /= divisor;
    s->shadow_triangles /= divisor;
    s->late /= divisor;
    bool ok = laps < RESULT_STEADY_LAPS || stats_frame_medians(ms, r->lap_frames, laps, medians);
    s->steady = stats_summarize(medians, ok && laps >= RESULT_STEADY_LAPS ? r->lap_frames : 0);
    s->raw = stats_summarize(ms, count);
    free(ms);
    return ok;
}

static json_t *quality_to_json(const method_quality *q) {
    static const char *const endings[] = RESULT_IMAGE_ENDINGS, *const keys[] = {"method", "reference", "flip"};
    json_t *images = q->image_stem[0] ? json_object() : NULL;
    for (size_t i = 0; images && i < COUNT_OF(keys); i++)
        json_object_set_new(images, keys[i], json_sprintf("%s%s", q->image_stem, endings[i]));
    return json_pack("{sf sf sf sf sf sI sI so*}", "flip_mean", q->flip_mean, "flip_max", q->flip_max, "coverage",
                     q->coverage, "pop", q->pop, "pop_max", q->pop_max, "pop_frames", (json_int_t)q->pop_frames,
                     "worst_frame", (json_int_t)q->worst_frame, "images", images);
}

static json_t *method_to_json(const result *r, const method_result *m) {
    summary s;
    if (!summarize(r, m->samples, &s))
        return NULL;
    json_t *ms = json_pack("{sf sf sf sf sf}", "frame", s.raw.mean_ms, "lod", s.lod_ms, "p50", s.raw.p50_ms, "p99",
                           s.raw.p99_ms, "p999", s.raw.p999_ms);
    json_t *triangles = json_pack("{sf sI}", "mean", s.triangles, "max", (json_int_t)s.max_triangles);
    json_t *shadows = json_pack("{sf sI}", "mean", s.shadow_triangles, "max", (json_int_t)s.max_shadow_triangles);
    return json_pack("{ss ss ss sO sI sf so so* so so so sf sf sI sI sI sf sf ss? sb sb so* so* so* so so*}", "name",
                     m->name, "spec", m->spec, "label", m->label, "options", m->options, "frames",
                     (json_int_t)r->frame_count, "pixel_error", m->pixel_error, "fps", rates_to_json(&s.raw),
                     "steady_fps", s.steady.avg_fps > 0 ? rates_to_json(&s.steady) : NULL, "ms", ms, "triangles",
                     triangles, "shadow_triangles", shadows, "late_share", s.late, "draws", s.draws, "upload_bytes",
                     (json_int_t)s.lap_upload_bytes, "memory_bytes", (json_int_t)m->memory_bytes, "build_peak_bytes",
                     (json_int_t)m->build_peak_bytes, "build_ms", m->build_ms, "measure_ms", m->measure_ms, "work_hash",
                     r->frame_count >= r->lap_frames ? hash_text(m->work_hash).text : NULL, "repeatable",
                     !m->laps_differ && !m->uses_worker, "uses_worker", m->uses_worker, "quality",
                     m->quality.judged ? quality_to_json(&m->quality) : NULL, "geometry_share",
                     m->geometry_share >= 0 ? json_real(m->geometry_share) : NULL, "time_ratio",
                     findings_time_ratio(r, m), "hitches", findings_hitches(r, m), "error_check",
                     m->error_check.samples ? json_pack("{sI sf sb}", "samples", (json_int_t)m->error_check.samples,
                                                        "worst_ratio", m->error_check.worst_ratio, "honest",
                                                        m->error_check.worst_ratio <= RESULT_HONEST_RATIO)
                                            : NULL);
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
        notes_add(notes, "%s; raise --frames for firmer lows.", list);
}

static void note_repeats(const method_result *m, const json_t *method, json_t *notes) {
    if (m->uses_worker)
        notes_add(notes,
                  "%s has a worker, so it takes whole laps by itself and is not repeatable. Its pictures are judged "
                  "with nothing late.",
                  m->label);
    else if (m->laps_differ)
        notes_add(notes, "%s did not draw the same in every lap, so its steady figures mix different work.", m->label);
    double late = json_number_at(method, "late_share");
    if (late > RESULT_LATE_SHARE)
        notes_add(notes,
                  "%s was late in %.0f%% of its frames, which flatters their times. The camera moves by frames, so "
                  "more --frames give its worker longer.",
                  m->label, 100 * late);
}

json_t *result_build_to_json(void) {
    char meshoptimizer[16];
    lod_meshoptimizer_version(meshoptimizer);
    return json_pack("{ss ss sb ss ss}", "version", lodbench_version, "commit", lodbench_commit, "modified",
                     lodbench_modified, "source_hash", lodbench_source_hash, "meshoptimizer", meshoptimizer);
}

json_t *result_to_json(const result *r) {
    json_t *methods = json_array(), *notes = json_copy(r->notes);
    bool ok = true;
    for (const method_result *m = r->methods; m < r->methods + r->method_count; m++) {
        ok = json_array_append_new(methods, method_to_json(r, m)) == 0 && ok;
        note_repeats(m, json_array_get(methods, (size_t)(m - r->methods)), notes);
    }
    note_thin_lows(json_array_get(methods, 0), notes);
    const method_quality *first = &r->methods[0].quality;
    if (first->judged && first->pop_frames < FEW_FRAMES)
        notes_add(notes, "Popping rests on %u frame%s; raise --quality-frames for a firmer figure.", first->pop_frames,
                  first->pop_frames == 1 ? "" : "s");
    json_t *json =
        json_pack("{si sb ss sI sf so sO sO sO so so}", "format", RESULT_FORMAT, "complete", r->complete, "started",
                  r->started, "laps_finished", (json_int_t)(r->frame_count / r->lap_frames), "other_cpu_share",
                  r->other_cpu_share, "build", result_build_to_json(), "machine", r->machine, "settings", r->settings,
                  "scene", r->scene, "methods", methods, "notes", notes);
    ok = ok && json && (!r->compared || r->frame_count < PAIRED_MIN_FRAMES || findings_add_comparisons(r, json));
    json_t *shared = ok ? json_without_home(json) : NULL;
    json_decref(json);
    return shared;
}

json_t *result_picture_names(const json_t *result_json) {
    json_t *names = json_array(), *name;
    const json_t *method;
    const char *key;
    size_t index;
    json_array_foreach (json_at(result_json, "methods"), index, method)
        json_object_foreach (json_at(method, "quality.images"), key, name)
            if (json_is_string(name) && !strchr(json_string_value(name), '/'))
                json_array_append(names, name);
    return names;
}

bool result_load(const char *path, document *doc, problem *p) {
    if (!document_load(path, doc, p))
        return false;
    reader root = {doc, doc->root, p}, settings, methods, method;
    if (!reader_check_format(&root, RESULT_FORMAT) || !reader_require(&root, "settings.scene", JSON_STRING) ||
        !reader_require(&root, "settings.copies", JSON_REAL) || !reader_require(&root, "settings.frames", JSON_REAL) ||
        !read_child(&root, "settings", JSON_OBJECT, &settings) ||
        !read_count(&settings, "frames", 1, UINT32_MAX, &(uint32_t){0}) ||
        !read_child(&root, "methods", JSON_ARRAY, &methods))
        return false;
    if (json_array_size(methods.json) < 1 || json_array_size(methods.json) > RESULT_MAX_METHODS)
        return READER_FAIL(&root, "methods", "a result has 1 to %u \"methods\"", RESULT_MAX_METHODS);
    for (size_t i = 0; i < json_array_size(methods.json); i++)
        if (!read_element(&methods, i, &method) || !reader_require(&method, "name", JSON_STRING) ||
            !reader_require(&method, "label", JSON_STRING) || !reader_require(&method, "frames", JSON_REAL) ||
            !reader_require(&method, "fps.avg", JSON_REAL) || !reader_require(&method, "fps.low_1", JSON_REAL) ||
            !reader_require(&method, "fps.low_01", JSON_REAL))
            return false;
    return true;
}
