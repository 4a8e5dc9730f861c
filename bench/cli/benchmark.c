#include "cli/benchmark.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/shell.h"
#include "platform/machine.h"
#include "report/charts.h"
#include "report/table.h"
#include "results/summary.h"
#include "runner/geometry_share.h"
#include "runner/judge.h"
#include "runner/popping.h"
#include "runner/runner.h"

#define SMALL_GEOMETRY_SHARE 0.2

benchmark *benchmark_create(problem *p) {
    benchmark *b = calloc(1, sizeof *b);
    if (!b)
        problem_set(p, STATUS_MACHINE, "out of memory");
    return b;
}

void benchmark_clear(benchmark *b) {
    json_decref(b->json);
    json_decref(b->charts);
    b->json = b->charts = NULL;
    result_destroy(&b->result);
    result_folder_release(&b->folder);
}

void benchmark_destroy(benchmark *b) {
    if (!b)
        return;
    benchmark_clear(b);
    session_destroy(&b->session);
    free(b);
}

/* A folder that the user named is checked first of all; one of our own is made only once there is a run to save. */
bool benchmark_prepare(benchmark *b, arguments *a, problem *p) {
    if (!session_read(&b->session, a, p) || (a->out && !result_folder_claim(a->out, &b->folder, p)) ||
        !session_open(&b->session, a, p))
        return false;
    char stem[64];
    snprintf(stem, sizeof stem, "%.40s-%u", b->session.scene.name, a->copies);
    return a->out || result_folder_claim_new(stem, &b->folder, p);
}

bool benchmark_check_whole(const benchmark *b, const arguments *a, problem *p) {
    const load_context *loaded = &b->session.loading;
    if (a->allow_missing || !loaded->missing_count)
        return true;
    return FAIL(p, STATUS_BAD_INPUT,
                "no verdict, since %zu texture or material file%s missing or unreadable; --allow-missing judges the "
                "model without. %s%s",
                loaded->missing_count, loaded->missing_count == 1 ? " is" : "s are",
                loaded->missing_count == 1 ? "" : "The first: ", loaded->first_missing.message);
}

json_t *benchmark_settings(const benchmark *b, const arguments *a) {
    const session *s = &b->session;
    json_t *settings = arguments_to_settings(a), *methods = json_array();
    for (uint32_t i = 0; i < s->specs.count; i++)
        json_array_append_new(methods, json_string(s->specs.specs[i].text));
    json_object_set_new(settings, "laps", json_integer(lap_rule_from(a->laps, a->duration).laps));
    json_object_set_new(settings, "model_hash", json_printable(a->model ? hash_text(s->world.model_hash).text : NULL));
    json_object_set_new(settings, "methods", methods);
    json_object_set_new(settings, "plugins", spec_list_plugins(&s->specs));
    return settings;
}

static void add_method(benchmark *b, const stage *s, const arguments *a) {
    const spec *method = s->def.spec;
    b->result.methods[b->result.method_count++] = (method_result){.name = method->name,
                                                                  .spec = method->text,
                                                                  .label = method->label,
                                                                  .options = spec_options_to_json(method),
                                                                  .pixel_error = method->common[SPEC_PIXEL_ERROR],
                                                                  .build_ms = s->report.build_ms,
                                                                  .measure_ms = s->report.measure_ms,
                                                                  .memory_bytes = s->meter.peak,
                                                                  .build_peak_bytes = s->build_peak_bytes,
                                                                  .uses_worker = s->report.uses_worker,
                                                                  .error_check = s->error_check,
                                                                  .geometry_share = -1};
    if (s->error_check.worst_ratio > RESULT_HONEST_RATIO)
        notes_add(b->result.notes,
                  "%s understates its error: where it claims %.3g, lodbench measures %.3g. It draws less than "
                  "its pixel error allows, so trust only a comparison at equal image quality.",
                  method->label, s->error_check.claimed, s->error_check.measured);
    if (spec_is_on(method, "preserve-area") && !s->report.crowns)
        notes_add(b->result.notes,
                  "%s found no crown, so preserve-area changes nothing: that takes 16 small, flat, separate parts of "
                  "up to 64 triangles.",
                  method->label);
    if (!s->report.stalled_triangles)
        return;
    const scene *contents = &b->session.scene;
    uint32_t model = s->report.stalled_model;
    notes_add(b->result.notes,
              "%s cannot take %s below %s of its %s triangles, which holds it back; lodbench inspect says why.",
              method->label,
              a->model && model == contents->model_mesh ? path_name(a->model) : contents->meshes[model].name,
              text_count(s->report.stalled_triangles).text,
              text_count(lod_model_mesh(b->session.world.models[model])->index_count / 3.0).text);
}

/* dlod and collapse differ in their simplifier as well as in their continuity. */
static void note_simplifiers(const result *r) {
    bool collapse = false, meshopt = false, control = false;
    for (const method_result *m = r->methods; m < r->methods + r->method_count; m++) {
        collapse |= json_at(m->options, "morph") != NULL;
        meshopt |= strcmp(json_text_at(m->options, "source"), "meshopt") == 0;
        control |= strcmp(json_text_at(m->options, "source"), "collapse") == 0;
    }
    if (collapse && meshopt && !control)
        notes_add(r->notes,
                  "dlod and collapse also differ in their simplifier; dlod:source=collapse isolates continuity.");
}

static void start_result(benchmark *b, const arguments *a, contest kind) {
    const session *s = &b->session;
    result *r = &b->result;
    *r = (result){.compared = kind != CONTEST_NONE,
                  .machine = machine_describe(&s->context),
                  .settings = benchmark_settings(b, a),
                  .notes = load_warnings_to_json(&s->loading),
                  .lap_frames = a->frames};
    time_t now = time(NULL);
    strftime(r->started, sizeof r->started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    r->scene = json_pack("{so ss sI sI ss}", "name", json_printable(s->scene.name), "source_hash",
                         hash_text(s->world.source_hash).text, "objects", (json_int_t)s->world.object_count,
                         "triangles", (json_int_t)s->world.triangles, "hash", hash_text(s->world.hash).text);
    json_object_set_new(r->scene, "streams", json_boolean(scene_streams(&s->scene)));
    json_object_set_new(r->scene, "files", load_files_to_json(&s->loading));
    if (a->model)
        json_object_set_new(r->scene, "model_triangles", json_integer(s->world.model_triangles));
    if (s->context.waits_for_display)
        notes_add(r->notes, "The driver forces vsync, so frames in the window wait for the display and the times "
                            "are not the methods' own. Leave out --window.");
    if (s->context.software)
        notes_add(r->notes, TABLE_SOFTWARE_NOTE);
    for (uint32_t i = 0; i < s->stage_count; i++)
        add_method(b, &s->stages[i], a);
    note_simplifiers(r);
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

static bool add_matched(session *s, const arguments *a, judge *j, match *found, problem *p) {
    const spec *candidate = &s->specs.specs[RESULT_CANDIDATE];
    inform("Searching for the pixel error at which %s looks as good as %s...", candidate->label,
           s->specs.specs[RESULT_BASELINE].label);
    j->keeps_references = true;
    j->reference = session_reference(s, a, p);
    return j->reference && judge_match(j, &s->stages[RESULT_CANDIDATE], &s->stages[RESULT_BASELINE], found, p) &&
           (found->flips[1] == 0 ||
            (spec_list_add_at(&s->specs, candidate, found->pixel_error, p) && session_build(s, a, p)));
}

static bool estimate_geometry(benchmark *b, const arguments *a, const interrupt *stop, problem *p) {
    result *r = &b->result;
    bool small = true;
    for (uint32_t m = 0; m < r->method_count; m++) {
        if (!interrupt_check(stop, p) ||
            !geometry_share_estimate(&b->session.stages[m], &r->methods[m].geometry_share, p))
            return false;
        small = small && r->methods[m].geometry_share < SMALL_GEOMETRY_SHARE;
    }
    if (!small)
        return true;
    /* Either there was little geometry to begin with, or LOD has taken it away already. */
    stage *full = session_reference(&b->session, a, p);
    double share;
    if (!full || !geometry_share_estimate(full, &share, p))
        return false;
    if (share < SMALL_GEOMETRY_SHARE)
        notes_add(
            r->notes,
            "LOD will not help here: even in full, geometry is about %.0f%% of the frame, and pixels are the rest.",
            100 * share);
    else
        notes_add(r->notes,
                  "Coarser LOD will gain little: geometry is about %.0f%% of the frame in full, and under %.0f%% "
                  "with these methods.",
                  100 * share, 100 * SMALL_GEOMETRY_SHARE);
    return true;
}

static bool judge_quality(benchmark *b, const arguments *a, judge *j, problem *p) {
    inform("Judging the pictures, untimed...");
    j->reference = session_reference(&b->session, a, p);
    if (!j->reference || !judge_methods(j, b->session.stages, &b->result, b->folder.path, p))
        return false;
    for (uint32_t m = 0; m < b->result.method_count; m++)
        if (!popping_measure(&b->session.stages[m], 2 * a->quality_frames, j->interrupt, &b->result.methods[m].quality,
                             p))
            return false;
    for (uint32_t m = 0; m < b->result.method_count; m++)
        b->result.methods[m].quality.judged = true;
    return context_check(p);
}

static void note_memory(const scene *s, const result *r) {
    double budget = s->streaming.memory_mb * 1e6;
    for (const method_result *m = r->methods; scene_streams(s) && m < r->methods + r->method_count; m++)
        if ((double)m->memory_bytes > budget)
            notes_add(r->notes,
                      "%s held up to %s, and the scene's \"memory_mb\" is %s: the areas within reach are kept whatever "
                      "they take.",
                      m->label, text_bytes((double)m->memory_bytes).text, text_bytes(budget).text);
}

static bool take_laps(benchmark *b, const arguments *a, interrupt *stop, problem *p) {
    runner_def def = {.stages = b->session.stages,
                      .result = &b->result,
                      .folder = &b->folder,
                      .interrupt = stop,
                      .rule = lap_rule_from(a->laps, a->duration),
                      .warmup = a->warmup,
                      .in_flight = a->in_flight};
    if (!runner_run(&def, p))
        return false;
    note_memory(&b->session.scene, &b->result);
    json_object_set_new(b->result.settings, "laps", json_integer((json_int_t)(b->result.frame_count / a->frames)));
    return true;
}

/* Keeps whatever was measured. The JSON is made even if saving fails, so that the table still comes out. */
static bool finish(benchmark *b, bool measured, problem *p) {
    if (!measured && !b->result.frame_count && p->status < STATUS_SIGNAL)
        return false;
    b->result.complete = measured;
    problem failure;
    b->json = result_to_json(&b->result);
    b->saved = b->json ? result_folder_save(&b->folder, &b->result, &failure) : FAIL_MEMORY(&failure);
    if (!b->saved && measured)
        *p = failure;
    else if (!b->saved)
        inform("lodbench: %s", failure.message);
    return measured && b->saved;
}

bool benchmark_measure(benchmark *b, const arguments *a, contest kind, interrupt *stop, problem *p) {
    judge j = {.interrupt = stop, .frame_count = a->quality_frames < a->frames ? a->quality_frames : a->frames};
    bool matches = kind == CONTEST_MATCH && a->quality && a->policy == LOD_POLICY_ERROR;
    b->saved = false;
    match found = {0};
    bool ok = session_build(&b->session, a, p);
    for (uint32_t m = 0; ok && m < b->session.stage_count; m++)
        ok = check_in_view(&b->session.stages[m], p);
    ok = ok && (!matches || add_matched(&b->session, a, &j, &found, p));
    if (ok) {
        start_result(b, a, kind);
        b->result.searched = matches;
        memcpy(b->result.search_flips, found.flips, sizeof found.flips);
        if (matches && found.flips[1] == 0)
            notes_add(b->result.notes, "Equal image quality is out of reach: the baseline has no image error, so "
                                       "only the full mesh could match it.");
        interrupt_defer(stop);
        ok = finish(b,
                    take_laps(b, a, stop, p) && estimate_geometry(b, a, stop, p) &&
                        (!a->quality || judge_quality(b, a, &j, p)),
                    p);
    }
    judge_destroy(&j);
    return ok;
}

void benchmark_print(const benchmark *b, bool as_json) {
    if (b->json && as_json) {
        table_print_notes(b->json, stderr);
        json_write(b->json, stdout);
    } else if (b->json && b->result.frame_count) {
        table_print(b->json, stdout);
    }
    fflush(stdout);
}

void benchmark_announce(benchmark *b) {
    const char *folder = b->folder.path;
    if (!b->saved)
        return;
    if (!b->result.complete) {
        inform("Saved the %s frames measured so far in %s.", text_count((double)b->result.frame_count).text, folder);
        return;
    }
    saved_results set = {0};
    b->charts = json_array();
    problem failure;
    if (saved_results_add(&set, folder, &failure) && charts_draw_runs(&set, folder, b->charts, &failure))
        inform("Saved the result and its charts in %s.", folder);
    else
        inform("Saved the result in %s, without charts: %s", folder, failure.message);
    saved_results_destroy(&set);
    announce_report(folder);
}

void announce_report(const char *folder) {
    char page[PATH_SIZE], line[3 * PATH_SIZE] = "lodbench report";
    if (!path_join(page, folder, "report.html", &(problem){0}))
        return;
    shell_append_word(line, sizeof line, folder);
    shell_append_word(line, sizeof line, "-o");
    shell_append_word(line, sizeof line, page);
    inform("For a page to share: %s", line);
}
