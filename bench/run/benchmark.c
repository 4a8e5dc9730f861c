#include "run/benchmark.h"

#include <assert.h>

#include "base/hash.h"
#include "platform/clock.h"
#include "platform/machine.h"
#include "report/charts/charts.h"
#include "results/result_json.h"
#include "results/summarize.h"
#include "run/contest.h"
#include "run/growth.h"
#include "run/measure/bottleneck.h"
#include "run/measure/counters.h"
#include "run/measure/image_quality.h"
#include "run/measure/laps.h"
#include "run/measure/mesh_shares.h"
#include "run/measure/warm_up.h"
#include "run/run_notes.h"
#include "scene/staging.h"

void run_outcome_destroy(run_outcome *outcome) {
    summary_destroy(&outcome->summary);
    json_decref(outcome->charts);
    free(outcome->gates.items);
    *outcome = (run_outcome){0};
}

/* A folder that the user named is checked first of all; one of our own is made only once there is a run to save. */
static bool prepare(session *s, const run_config *asked, result_folder *folder, problem *p) {
    const run_config *config = &s->config;
    if ((config->contest &&
         !range_check((range){PAIRED_MIN_FRAMES, SETTINGS_MAX_FRAMES, true}, config->settings.frames, "--frames", p)) ||
        (config->out && !result_folder_claim(config->out, folder, p)) || !session_open(s, p) ||
        (asked->grows && !session_grow(s, asked, p)))
        return false;
    char stem[64];
    snprintf(stem, sizeof stem, "%.40s-%u", s->scene.name, config->settings.copies);
    return (config->out || result_folder_claim_new(stem, folder, p)) && ci_files_probe(&config->ci_files, p);
}

bool benchmark_prepare(session *s, result_folder *folder, problem *p) {
    return prepare(s, &s->config, folder, p);
}

/* A folder that is really named "~" must not be read back as the home folder. */
static const char *keep_path(const char *path, schema_memory *memory) {
    char stored[PATH_SIZE + 2];
    snprintf(stored, sizeof stored, "%s%s", strncmp(path, "~/", 2) == 0 ? "./" : "", path);
    return schema_keep(memory, json_without_home(stored));
}

static const char *keep_hash(uint64_t hash, schema_memory *memory) {
    return schema_keep(memory, json_string(hash_text(hash).text));
}

bool benchmark_settings(const session *s, run_settings *settings, schema_memory *memory) {
    *settings = s->config.settings;
    settings->scene = keep_path(settings->scene, memory);
    settings->model = settings->model ? keep_path(settings->model, memory) : NULL;
    settings->model_hash = settings->model ? keep_hash(s->world.model_hash, memory) : NULL;
    settings->flip_frames = settings->flip_frames == settings->quality_frames ? 0 : settings->flip_frames;
    settings->warmup = settings->warmup == SETTINGS_TIMED_WARMUP ? WARM_UP_ROUTE_FRAMES : settings->warmup;
    settings->laps = lap_rule_from(settings->laps, settings->duration).laps;
    return spec_list_describe(&s->specs, settings, memory);
}

static void describe_method(const stage *s, method_summary *m, schema_memory *memory) {
    const method_spec *method = s->def.spec;
    schema_clear(&method_schema, m);
    m->name = method->name;
    m->spec = method->text;
    m->label = method->label;
    m->options = spec_options_to_json(method);
    schema_keep(memory, m->options);
    m->pixel_error = method->common[SPEC_PIXEL_ERROR];
    m->build_ms = s->report.build_ms;
    m->measure_ms = s->report.measure_ms;
    m->memory_bytes = (double)s->meter.peak;
    m->build_peak_bytes = (double)s->build_peak_bytes;
    m->uses_worker = s->report.uses_worker;
    if (s->error_check.samples)
        m->error_check = (error_verdict){s->error_check.samples, s->error_check.worst_ratio,
                                         s->error_check.worst_ratio <= RESULT_HONEST_RATIO};
}

machine_summary benchmark_machine(const context *gl, schema_memory *memory) {
    const machine_facts machine = machine_describe();
    return (machine_summary){schema_keep(memory, json_printable(machine.cpu)),
                             schema_keep(memory, json_printable(machine.os)),
                             schema_keep(memory, json_printable(gl->renderer)),
                             schema_keep(memory, json_printable(gl->gl_version)),
                             machine.cores,
                             gl->visible ? NAN : (double)gl->device,
                             gl->software};
}

static bool start_measurements(const session *s, measurements *all, problem *p) {
    summary *known = &all->known;
    schema_memory *memory = &known->memory;
    known->started = schema_keep(memory, json_string(clock_date("%Y-%m-%dT%H:%M:%SZ", false).text));
    known->machine = benchmark_machine(&s->context, memory);
    known->scene = (scene_summary){.name = schema_keep(memory, json_printable(s->scene.name)),
                                   .hash = keep_hash(s->world.hash, memory),
                                   .source_hash = keep_hash(s->world.source_hash, memory),
                                   .staging_hash = keep_hash(scene_staging_hash(&s->scene), memory),
                                   .route_hash = keep_hash(route_hash(&s->scene.route, 0), memory),
                                   .objects = (double)s->world.object_count,
                                   .triangles = (double)s->world.triangles,
                                   .model_triangles = s->config.settings.model ? (double)s->world.model_triangles : NAN,
                                   .streams = !s->scene.cells.permanent,
                                   .files = load_list_files(&s->loading, memory),
                                   .derived = s->scene.derived};
    all->compared = s->config.contest != CONTEST_NONE;
    all->notes = load_warnings_to_json(&s->loading);
    all->lap_frames = s->config.settings.frames;
    for (; all->method_count < s->stage_count; all->method_count++)
        describe_method(&s->stages[all->method_count], &all->methods[all->method_count].known, memory);
    run_notes_before(s, all->notes);
    if (all->searched && all->search_flips[1] == 0)
        notes_add(all->notes, "Equal image quality is out of reach: the baseline has no image error, so only the full "
                              "mesh could match it.");
    return benchmark_settings(s, &known->settings, memory) || FAIL_MEMORY(p);
}

/* An empty picture would be the same under every method, and pass any gate. */
static bool check_in_view(stage *s, problem *p) {
    for (uint32_t frame = 0; frame < s->frames; frame++) {
        if (!stage_select(s, frame, p))
            return false;
        if (s->list.draw_count)
            return true;
    }
    const lod_object *first = s->def.world->layout.objects;
    lod_bounds bounds = lod_model_bounds(s->def.world->models[first->model]);
    double place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = first->transform[axis][3] + (double)first->transform[axis][0] * bounds.center[0] +
                      (double)first->transform[axis][1] * bounds.center[1] +
                      (double)first->transform[axis][2] * bounds.center[2];
    return FAIL(p, STATUS_BAD_INPUT,
                "%s draws nothing in any frame; the camera starts at %g, %g, %g and the first object is at %g, %g, %g",
                s->def.spec->label, s->def.world->scene->route.keys->eye[0], s->def.world->scene->route.keys->eye[1],
                s->def.world->scene->route.keys->eye[2], place[0], place[1], place[2]);
}

static bool find_bounds(session *s, measurements *all, const interrupt *stop, problem *p) {
    bool small = true, cpu_bound = true;
    frame_split split;
    for (uint32_t m = 0; m < all->method_count; m++) {
        method_summary *own = &all->methods[m].known;
        if (!interrupt_check(stop, p) ||
            !bottleneck_split(&s->stages[m], measurements_lod_ms(all, &all->methods[m]) / 1000, &split, p))
            return false;
        split.overlaps = split.overlaps && s->config.settings.in_flight > 1;
        own->geometry_share = frame_split_geometry_share(&split);
        own->bound = frame_split_bound(&split);
        small = small && own->geometry_share < RESULT_SMALL_GEOMETRY;
        cpu_bound = cpu_bound && strcmp(own->bound, "cpu") == 0;
    }
    if (cpu_bound)
        notes_add(
            all->notes,
            "The CPU limited this run, so its times are those of choosing and submitting draws, not of drawing them.%s",
            s->growth || !s->scene.cells.permanent ? "" : " --copies auto grows the scene until drawing is the limit.");
    if (!small || cpu_bound)
        return true;
    /* Either there was little geometry to begin with, or LOD has taken it away already. */
    stage *full = session_reference(s, p);
    if (!full || !bottleneck_split(full, 0, &split, p))
        return false;
    const double share = frame_split_geometry_share(&split);
    if (share < RESULT_SMALL_GEOMETRY)
        notes_add(
            all->notes,
            "LOD will not help here: even in full, geometry is about %.0f%% of the frame, and pixels are the rest.",
            100 * share);
    else
        notes_add(all->notes,
                  "Coarser LOD will gain little: geometry is about %.0f%% of the frame in full, and under %.0f%% with "
                  "these methods.",
                  100 * share, 100 * RESULT_SMALL_GEOMETRY);
    return true;
}

static bool measure_all(session *s, const laps_def *laps, quality_pass *pass, problem *p) {
    measurements *all = laps->measured;
    if (!laps_run(laps, p))
        return false;
    run_notes_on_memory(s, all);
    all->known.settings.laps = (uint32_t)(all->frame_count / all->lap_frames);
    if (!find_bounds(s, all, laps->interrupt, p))
        return false;
    for (uint32_t m = 0; m < all->method_count; m++)
        if (!counters_measure(&s->stages[m], all->methods[m].samples, laps->interrupt, &all->methods[m].known.counters,
                              p))
            return false;
    if (!predictions_add(&s->profiles, all, p))
        return false;
    if (s->config.settings.quality) {
        inform("Measuring the image error, untimed...");
        pass->reference = session_reference(s, p);
        if (!pass->reference ||
            (s->scene.level.content &&
             !mesh_errors_create(pass->reference, all->method_count, &pass->mesh_errors, p)) ||
            !image_quality_measure(pass, s->stages, all, laps->folder->path, p) || !context_check(p))
            return false;
    }
    return !s->scene.level.content || mesh_shares_measure(s->stages, &pass->mesh_errors, laps->interrupt, all, p);
}

/* Keeps whatever was measured. The summary is made even if saving fails, so that the table still comes out. */
static bool finish(measurements *all, const result_folder *folder, run_outcome *outcome, problem *p) {
    if (!all->known.complete && !all->frame_count && p->status < STATUS_SIGNAL)
        return false;
    problem failure;
    if (summarize(all, &outcome->summary, &failure))
        outcome->saved = result_folder_save(folder, all, &outcome->summary, &failure);
    else
        summary_destroy(&outcome->summary);
    if (!outcome->saved && all->known.complete)
        *p = failure;
    else if (!outcome->saved)
        inform("lodbench: %s", failure.message);
    return all->known.complete && outcome->saved;
}

bool benchmark_measure(session *s, const result_folder *folder, interrupt *stop, run_outcome *outcome, problem *p) {
    const run_settings *settings = &s->config.settings;
    assert(folder->path[0] && !outcome->summary.methods.count);
    uint32_t flip_frames = settings->flip_frames ? settings->flip_frames : settings->quality_frames;
    quality_pass pass = {.references = &s->references,
                         .interrupt = stop,
                         .samples = settings->samples,
                         .stretches = 2 * settings->quality_frames,
                         .frame_count = flip_frames < settings->frames ? flip_frames : settings->frames};
    measurements all = {.sequential = session_is_sequential(s)};
    memcpy(outcome->folder, folder->path, PATH_SIZE);
    bool ok = session_build(s, p);
    for (uint32_t m = 0; ok && m < s->stage_count; m++)
        ok = check_in_view(&s->stages[m], p);
    int64_t start = clock_ns();
    ok = ok && (!s->config.contest || contest_prepare(s, &pass, &all, p)) && start_measurements(s, &all, p);
    if (ok) {
        interrupt_defer(stop);
        all.known.settings.flip_frames =
            pass.frame_count > flip_frames ? pass.frame_count : all.known.settings.flip_frames;
        /* However long the search took, the laps get half of the budget. */
        double seconds = fmax(s->config.budget - clock_seconds_since(start), s->config.budget / 2);
        laps_def laps = {s->stages,
                         &all,
                         folder,
                         stop,
                         lap_rule_from(settings->laps, settings->duration),
                         settings->warmup,
                         settings->in_flight,
                         seconds,
                         s->config.slowdown_limit};
        all.known.complete = measure_all(s, &laps, &pass, p);
        ok = finish(&all, folder, outcome, p);
    }
    mesh_errors_destroy(&pass.mesh_errors);
    measurements_destroy(&all);
    return ok;
}

void benchmark_draw_charts(run_outcome *outcome) {
    saved_results set = {0};
    outcome->charts = json_array();
    if (saved_results_add(&set, outcome->folder, &outcome->chart_failure))
        charts_draw_runs(&set, outcome->folder, outcome->charts, &outcome->chart_failure);
    saved_results_destroy(&set);
}

bool run_benchmark(const run_config *config, interrupt *stop, run_outcome *outcome, problem *p) {
    session *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    result_folder folder = {0};
    bool ok =
        session_read(s, config, p) && prepare(s, config, &folder, p) && benchmark_measure(s, &folder, stop, outcome, p);
    if (ok)
        benchmark_draw_charts(outcome);
    result_folder_release(&folder);
    session_destroy(s);
    free(s);
    return ok;
}

bool run_compare(const run_config *config, verdict_gate limits, interrupt *stop, run_outcome *outcome, problem *p) {
    assert(config->contest != CONTEST_NONE);
    return run_benchmark(config, stop, outcome, p) &&
           (LIST_ADD(outcome->gates,
                     regression_slowdown_gate(&outcome->summary, limits.max_slowdown, limits.fail_on_unclear)) ||
            FAIL_MEMORY(p)) &&
           ci_files_write(&config->ci_files, &outcome->summary, &outcome->gates, p) && gates_check(&outcome->gates, p);
}
