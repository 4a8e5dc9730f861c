#include <stdlib.h>

#include "base/hash.h"
#include "cli/commands.h"
#include "cli/session.h"
#include "platform/machine.h"
#include "report/charts.h"
#include "report/table.h"
#include "runner/runner.h"

typedef struct run {
    session session;
    result_folder folder;
    result result;
} run;

static bool claim_folder(run *r, const arguments *a, problem *p) {
    if (a->out)
        return result_folder_claim(a->out, &r->folder, p);
    char stem[64];
    snprintf(stem, sizeof stem, "%.40s-%u", r->session.scene.name, a->copies);
    return result_folder_claim_new(stem, &r->folder, p);
}

static void add_method(run *r, const stage *s, const arguments *a) {
    const spec *method = s->def.spec;
    r->result.methods[r->result.method_count++] = (method_result){.name = method->name,
                                                                  .spec = method->text,
                                                                  .label = method->label,
                                                                  .options = spec_options_to_json(method),
                                                                  .pixel_error = method->common[SPEC_PIXEL_ERROR],
                                                                  .build_ms = s->report.build_ms,
                                                                  .measure_ms = s->report.measure_ms,
                                                                  .memory_bytes = s->meter.peak,
                                                                  .build_peak_bytes = s->build_peak_bytes};
    json_array_append_new(json_at(r->result.settings, "methods"), json_string(method->text));
    if (!s->report.stalled_triangles)
        return;
    const scene *contents = &r->session.scene;
    uint32_t model = s->report.stalled_model;
    result_add_note(r->result.notes,
                    "%s cannot take %s below %s of its %s triangles, which holds it back. Seams, hard edges and "
                    "separate parts are the usual causes.",
                    method->label,
                    a->model && model == contents->model_mesh ? path_name(a->model) : contents->meshes[model].name,
                    text_count(s->report.stalled_triangles).text,
                    text_count(lod_model_mesh(r->session.world.models[model])->index_count / 3.0).text);
}

static void start_result(run *r, const arguments *a, const lap_rule *rule) {
    const session *s = &r->session;
    result *res = &r->result;
    *res = (result){.machine = machine_describe(&s->context),
                    .settings = arguments_to_settings(a),
                    .notes = json_array(),
                    .lap_frames = a->frames};
    time_t now = time(NULL);
    strftime(res->started, sizeof res->started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &(struct tm){0}));
    res->scene =
        json_pack("{so sI sI ss}", "name", json_printable(s->scene.name), "objects", (json_int_t)s->world.layout.count,
                  "triangles", (json_int_t)s->world.triangles, "hash", hash_text(s->world.hash).text);
    json_object_set_new(res->settings, "laps", json_integer(rule->laps));
    json_object_set_new(res->settings, "model_hash",
                        json_printable(a->model ? hash_text(s->world.model_hash).text : NULL));
    json_object_set_new(res->settings, "methods", json_array());
    if (s->context.software)
        result_add_note(res->notes, "This is a software renderer, so the result may not carry over to a GPU.");
    for (uint32_t i = 0; i < s->stage_count; i++)
        add_method(r, &s->stages[i], a);
}

/* Charts can be drawn later from the saved files, so failing to draw them now does not fail the run. */
static void draw_charts(const char *folder) {
    json_t *written = json_array();
    problem failure;
    if (charts_draw(&folder, 1, folder, written, &failure))
        inform("Saved in %s: %s, %s and %zu charts.", folder, RESULT_FILE, FRAMES_FILE, json_array_size(written) / 2);
    else
        inform("Saved in %s, without charts: %s", folder, failure.message);
    json_decref(written);
}

/* Saves and prints whatever was measured. The table comes out even if saving fails. */
static bool publish(run *r, const arguments *a, problem *p) {
    if (r->result.complete)
        json_object_set_new(r->result.settings, "laps", json_integer((json_int_t)(r->result.frame_count / a->frames)));
    bool saved = result_folder_save(&r->folder, &r->result, p);
    json_t *json = result_to_json(&r->result);
    if (!json)
        return FAIL_MEMORY(p);
    if (a->json) {
        table_print_notes(json, stderr);
        json_write(json, stdout);
    } else if (r->result.frame_count) {
        table_print(json, stdout);
    }
    json_decref(json);
    fflush(stdout);
    if (saved && r->result.complete)
        draw_charts(r->folder.path);
    else if (saved)
        inform("Saved the %s frames measured so far in %s.", text_count((double)r->result.frame_count).text,
               r->folder.path);
    return saved;
}

static bool measure(run *r, invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    runner_def def = {.stages = r->session.stages,
                      .result = &r->result,
                      .folder = &r->folder,
                      .interrupt = &call->interrupt,
                      .rule = lap_rule_from(a->laps, a->duration),
                      .warmup = a->warmup,
                      .in_flight = a->in_flight};
    start_result(r, a, &def.rule);
    interrupt_defer(&call->interrupt);
    bool measured = runner_run(&def, p);
    if (!measured && !r->result.frame_count && p->status < STATUS_SIGNAL)
        return false;
    problem failure;
    if (publish(r, a, measured ? p : &failure))
        return measured;
    if (!measured)
        inform("lodbench: %s", failure.message);
    return false;
}

bool command_run(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    run *r = calloc(1, sizeof *r);
    if (!r)
        return FAIL_MEMORY(p);
    /* A folder that the user named is checked first of all; one of our own is made only once there is a run to save. */
    bool ok = session_read(&r->session, a, p) && (!a->out || claim_folder(r, a, p)) &&
              session_open(&r->session, a, p) && (a->out || claim_folder(r, a, p)) &&
              session_build(&r->session, a, p) && measure(r, call, p);
    result_destroy(&r->result);
    result_folder_release(&r->folder);
    session_destroy(&r->session);
    free(r);
    return ok;
}
