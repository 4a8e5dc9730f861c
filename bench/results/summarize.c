#include "results/summarize.h"

#include <assert.h>
#include <string.h>

#include "base/hash.h"
#include "base/version.h"
#include "results/findings.h"
#include "results/result_json.h"

enum {
    FEW_FRAMES = 10 /* A low that rests on fewer is pointed out. */
};

frame_rates summarize_rates(const frame_stats *s) {
    return (frame_rates){s->avg_fps,
                         s->min_fps,
                         s->max_fps,
                         s->low_1.mean,
                         s->low_01.mean,
                         (double)s->low_1.frames,
                         (double)s->low_01.frames,
                         s->low_1.percentile,
                         s->low_01.percentile,
                         s->low_1.time_weighted,
                         s->low_01.time_weighted};
}

frame_ms summarize_times(const frame_stats *s, double lod_ms) {
    return (frame_ms){s->mean_ms, lod_ms, s->p50_ms, s->p99_ms, s->p999_ms};
}

build_summary summarize_build(char meshoptimizer[16]) {
    lod_meshoptimizer_version(meshoptimizer);
    return (build_summary){lodbench_version, lodbench_commit, lodbench_source_hash, meshoptimizer, lodbench_modified};
}

static void count_triangles(triangle_counts *counts, uint64_t triangles) {
    counts->mean += (double)triangles;
    counts->max = fmax(counts->max, (double)triangles);
}

static void average_samples(const measurements *all, const sample *samples, method_summary *m) {
    double count = fmax((double)all->frame_count, 1);
    m->triangles = m->shadow_triangles = (triangle_counts){0};
    m->draws = m->late_share = m->upload_bytes = 0;
    for (size_t i = 0; i < all->frame_count; i++) {
        count_triangles(&m->triangles, samples[i].triangles);
        count_triangles(&m->shadow_triangles, samples[i].shadow_triangles);
        m->draws += samples[i].draws;
        m->late_share += samples[i].late;
        m->upload_bytes += i < all->lap_frames ? (double)samples[i].upload_bytes : 0;
    }
    m->triangles.mean /= count;
    m->shadow_triangles.mean /= count;
    m->draws /= count;
    m->late_share /= count;
}

static void *copy_items(schema_memory *memory, const void *items, size_t count, size_t size) {
    void *copy = schema_allocate(memory, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static bool summarize_method(const measurements *all, const method_measurements *measured, method_summary *m,
                             schema_memory *memory) {
    size_t laps = all->frame_count / all->lap_frames;
    *m = measured->known;
    schema_keep(memory, json_incref(m->options));
    m->meshes.items = copy_items(memory, m->meshes.items, m->meshes.count, sizeof(mesh_share));
    m->predictions.items = copy_items(memory, m->predictions.items, m->predictions.count, sizeof(prediction));
    m->frames = (double)all->frame_count;
    m->work_hash = laps ? schema_keep(memory, json_string(hash_text(measured->work_hash).text)) : NULL;
    m->repeatable = !measured->laps_differ && !m->uses_worker;
    average_samples(all, measured->samples, m);
    double *ms = measurements_frame_ms(all, measured), *medians = calloc(all->lap_frames, sizeof *medians);
    bool ok = ms && medians && (laps < RESULT_STEADY_LAPS || stats_frame_medians(ms, all->lap_frames, laps, medians));
    if (ok && laps >= RESULT_STEADY_LAPS) {
        frame_stats steady = stats_summarize(medians, all->lap_frames);
        m->steady_fps = summarize_rates(&steady);
    }
    frame_stats raw = stats_summarize(ms, ok ? all->frame_count : 0);
    m->fps = summarize_rates(&raw);
    m->ms = summarize_times(&raw, measurements_lod_ms(all, measured));
    free(ms);
    free(medians);
    return ok && findings_hitches(all, measured, &m->hitches, memory);
}

/* Every method has as many frames as the first. */
static void note_thin_figures(const method_summary *m, json_t *notes) {
    const struct {
        double frames;
        const char *name;
    } lows[] = {{m->fps.low_1_frames, "1% low"},
                {m->fps.low_01_frames, "0.1% low"},
                {m->steady_fps.low_1_frames, "steady 1% low"},
                {m->steady_fps.low_01_frames, "steady 0.1% low"}};
    char list[256] = "";
    for (size_t i = 0; i < COUNT_OF(lows); i++)
        if (lows[i].frames > 0 && lows[i].frames < FEW_FRAMES)
            text_append(list, sizeof list, "%s %s %son %.0f frame%s", list[0] ? ", the" : "The", lows[i].name,
                        list[0] ? "" : "rests ", lows[i].frames, lows[i].frames == 1 ? "" : "s");
    if (list[0])
        notes_add(notes, "%s; raise --frames for firmer lows.", list);
    if (m->quality.pop_frames < FEW_FRAMES)
        notes_add(notes, "Popping rests on %.0f frame%s; raise --quality-frames for a firmer figure.",
                  m->quality.pop_frames, m->quality.pop_frames == 1 ? "" : "s");
}

static void note_repeats(const method_summary *m, json_t *notes) {
    if (m->uses_worker)
        notes_add(
            notes,
            "%s has a worker, so it takes whole laps by itself and is not repeatable. Its image error is measured "
            "with nothing late.",
            m->label);
    else if (!m->repeatable)
        notes_add(notes, "%s did not draw the same in every lap, so its steady figures mix different work.", m->label);
    if (m->late_share > RESULT_LATE_SHARE)
        notes_add(notes,
                  "%s was late in %.0f%% of its frames, which flatters their times. The camera moves by frames, so "
                  "more --frames give its worker longer.",
                  m->label, 100 * m->late_share);
}

bool summarize(const measurements *all, summary *s, problem *p) {
    assert(all->method_count > 0 && all->lap_frames > 0);
    char meshoptimizer[16];
    size_t laps = all->frame_count / all->lap_frames;
    *s = all->known;
    s->memory = (schema_memory){0};
    s->format = RESULT_FORMAT;
    s->measure = RESULT_MEASURE;
    if (s->scene.derived)
        schema_keep(&s->memory, json_incref(s->scene.derived));
    s->build = summarize_build(meshoptimizer);
    s->laps_finished = (double)laps;
    run_settings *own = &s->settings;
    own->methods.items = copy_items(&s->memory, own->methods.items, own->methods.count, sizeof(const char *));
    own->plugins.items = copy_items(&s->memory, own->plugins.items, own->plugins.count, sizeof(hashed_file));
    s->scene.files.items = copy_items(&s->memory, s->scene.files.items, s->scene.files.count, sizeof(hashed_file));
    s->methods =
        (method_list){schema_allocate(&s->memory, all->method_count, sizeof(method_summary)), all->method_count, 0};
    json_t *notes = json_copy(all->notes);
    bool ok = !s->memory.failed;
    for (uint32_t m = 0; ok && m < all->method_count; m++) {
        ok = summarize_method(all, &all->methods[m], &s->methods.items[m], &s->memory);
        note_repeats(&s->methods.items[m], notes);
    }
    ok = ok && (all->frame_count < PAIRED_MIN_FRAMES || findings_compare(all, s));
    if (ok) {
        note_thin_figures(s->methods.items, notes);
        schema_convert_texts(&summary_schema, s, json_without_home, &s->memory);
        summary_add_notes(s, notes);
    }
    json_decref(notes);
    return (ok && !s->memory.failed) || FAIL_MEMORY(p);
}
