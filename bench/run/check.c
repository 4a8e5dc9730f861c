#include "run/check.h"

#include <string.h>

#include "base/hash.h"
#include "import/core/read_scope.h"
#include "platform/home.h"
#include "results/changed_files.h"
#include "run/change_pictures.h"
#include "scene/staging.h"

typedef struct check {
    const check_config *config;
    baseline stored;
    char scene[PATH_SIZE], model[PATH_SIZE];
    run_config run;
    session session;
    result_folder folder;
} check;

static bool configure(check *c, problem *p) {
    const summary *stored = &c->stored.summary;
    const run_settings *given = &c->config->run.settings;
    bool update = c->config->update;
    run_config *run = &c->run;
    run->settings = stored->settings;
    run->settings.warmup = stored->timed_warmup ? SETTINGS_TIMED_WARMUP : stored->settings.warmup;
    run->settings.duration = 0; /* The stored laps are what it came to. */
    run->settings.laps = given->laps ? given->laps : stored->settings.laps;
    run->settings.scene = given->scene ? given->scene : c->scene;
    run->settings.model = given->model || !stored->settings.model ? given->model : c->model;
    run->stored_methods = stored->methods;
    run->fitting = (stored_fitting){stored->scene.derived, stored->scene.name, c->stored.path};
    /* A comparison is checked at its stored pixel errors, and matched afresh only for new figures. */
    if (stored->comparison.candidate && stored->methods.count > RESULT_BASELINE)
        run->contest = update ? CONTEST_MATCH : CONTEST_AS_GIVEN;
    if (run->contest == CONTEST_MATCH)
        run->stored_methods.count = RESULT_MATCHED;
    if (update && run->settings.laps < stored->settings.laps)
        inform("warning: the updated baseline will have only %u lap%s", given->laps, given->laps == 1 ? "" : "s");
    return home_expand(stored->settings.scene, c->scene, p) &&
           (!stored->settings.model || home_expand(stored->settings.model, c->model, p));
}

static bool has_same_measure(const check *c) {
    return c->stored.summary.measure == RESULT_MEASURE;
}

static bool check_measure(const check *c, problem *p) {
    double stored = c->stored.summary.measure;
    return has_same_measure(c) || c->config->update ||
           FAIL(p, STATUS_BAD_INPUT,
                "%s cannot be checked: its figures are from version %.0f of the measure, and this lodbench has version "
                "%d, which draws or judges differently; %s--update measures it again",
                c->stored.path, stored, RESULT_MEASURE, stored > RESULT_MEASURE ? "use a newer lodbench, or " : "");
}

static bool load_baseline(check *c, problem *p) {
    const summary *stored = &c->stored.summary;
    const tolerances *t = &c->config->tolerances;
    output_set *outputs = &c->run.rules.outputs;
    return baseline_load(c->config->baseline, outputs, &c->stored, p) && check_measure(c, p) &&
           regression_check_baseline(stored, c->stored.path, t, p) &&
           (c->config->update ? baseline_prepare_update(&c->stored, outputs, p)
                              : regression_check_gated(stored, c->stored.path, t, p)) &&
           configure(c, p);
}

static bool has_stored_content(const check *c) {
    return strcmp(c->stored.summary.scene.hash, hash_text(c->session.world.hash).text) == 0;
}

/* Whether a path from the baseline leads out of both its own folders and the working folder's. */
static bool is_far(const check *c, const char *path) {
    const path_list *allowed = &c->run.rules.allow_dirs;
    return path_info(path).kind != FILE_ABSENT && !read_scope_check(c->stored.path, path, allowed, &(problem){0}) &&
           !read_scope_check("./", path, allowed, &(problem){0});
}

/* A baseline may come from anyone. Nothing of a far file that it names is shown, unless that has the very content that
 * the baseline was made from, which its maker has seen. */
static bool read_content(check *c, problem *p) {
    const run_settings *settings = &c->run.settings;
    const char *far = settings->model == c->model && is_far(c, c->model)   ? c->model
                      : settings->scene == c->scene && is_far(c, c->scene) ? c->scene
                                                                           : NULL;
    session *s = &c->session;
    if (far) {
        run_config content = c->run;
        content.stored_methods.count = 0;
        content.rules.outputs = (output_set){0};
        s->loading.quiet = true;
        bool same = session_read(s, &content, p) && session_load(s, p) && has_stored_content(c);
        session_destroy(s);
        if (!same)
            return FAIL(
                p, STATUS_BAD_INPUT,
                "%s names %s, which is outside its folders, and the content differs or cannot be loaded; if you "
                "trust it, give it with %s, or its folder with --allow-dir",
                c->stored.path, far, far == c->model ? "--model" : "--scene");
    }
    if (session_read(s, &c->run, p))
        return true;
    if (settings->scene == c->scene && strchr(c->scene, '.') && path_info(c->scene).kind == FILE_ABSENT)
        return FAIL(p, STATUS_BAD_INPUT, "%s names the scene %s, which is not here; say where it is with --scene",
                    c->stored.path, c->scene);
    return false;
}

static bool has_changed(const check *c) {
    return has_same_measure(c) && !has_stored_content(c);
}

/* Changed assets are what a check is for. But from another route or layout, figures would differ for no fault of
 * theirs. */
static bool check_content(const check *c, json_t *differences, problem *p) {
    const summary *stored = &c->stored.summary;
    if (!has_same_measure(c))
        notes_add(
            differences,
            "The baseline is from version %.0f of the measure, so its figures are replaced without being compared.",
            stored->measure);
    const char *staging = stored->scene.staging_hash;
    if (!has_changed(c) || (staging && strcmp(staging, hash_text(scene_staging_hash(&c->session.scene)).text) == 0))
        return true;
    problem_set(p, STATUS_BAD_INPUT,
                "the scene %s %s the route and placements of the baseline's %s, so their figures cannot be compared",
                c->run.settings.scene, staging ? "does not have" : "has changed, and may not have",
                stored->settings.scene);
    notes_add(differences, "T%s.", p->message + 1);
    text_append(p->message, sizeof p->message, "; --update accepts it");
    return c->config->update;
}

static bool show_change(check *c, check_outcome *outcome, problem *p) {
    const scene_summary *before = &c->stored.summary.scene, *now = &outcome->run.summary.scene;
    if (!has_changed(c))
        return true;
    json_decref(outcome->changed_files);
    outcome->changed_files = changed_files_find(&before->files, &now->files);
    notes_add(outcome->differences,
              "Changed since the baseline: %s. It had %s objects and %s triangles, and there are %s and %s now.",
              changed_files_text(outcome->changed_files).text, text_count(before->objects).text,
              text_count(before->triangles).text, text_count(now->objects).text, text_count(now->triangles).text);
    if (!summary_same_route(&c->stored.summary, &outcome->run.summary))
        notes_add(outcome->differences, "The route has changed with them, since it follows a level's cameras or is "
                                        "fitted to the content's size. That moves the figures too.");
    return change_pictures_save(&c->session, &c->stored, &outcome->run, outcome->pictures, outcome->differences, p);
}

static bool conclude(const check *c, check_outcome *outcome, problem *p) {
    const summary *stored = &c->stored.summary;
    run_outcome *run = &outcome->run;
    if (has_same_measure(c) && !regression_gates(stored, &run->summary, &c->config->tolerances, &run->gates))
        return FAIL_MEMORY(p);
    regression_note_differences(stored, &run->summary, outcome->differences);
    for (size_t i = 0; has_changed(c) && i < run->gates.count; i++) {
        gate *g = &run->gates.items[i];
        if (!g->passed)
            text_append(g->message, sizeof g->message, " after a change to %s",
                        changed_files_text(outcome->changed_files).text);
    }
    if (c->config->update)
        gates_accept(&run->gates);
    problem failure;
    long_text cause;
    outcome->passed = gates_check(&run->gates, &failure);
    if (!outcome->passed && !has_changed(c) && regression_likely_cause(stored, &run->summary, &run->gates, &cause)) {
        notes_add(outcome->differences, "%s", cause.text);
        text_append(failure.message, sizeof failure.message, ". %s", cause.text);
    }
    summary_add_notes(&run->summary, outcome->differences);
    outcome->concluded = !c->config->update || baseline_update(&c->stored, run->folder, &run->summary, run->charts, p);
    if (!outcome->concluded || !ci_files_write(&c->run.ci_files, &run->summary, &run->gates, p))
        return false;
    if (!outcome->passed)
        *p = failure;
    return outcome->passed;
}

bool run_check(const check_config *config, interrupt *stop, check_outcome *outcome, problem *p) {
    check *c = calloc(1, sizeof *c);
    if (!c)
        return FAIL_MEMORY(p);
    c->config = config;
    c->run = config->run;
    outcome->differences = json_array();
    outcome->changed_files = json_array();
    outcome->pictures = json_array();
    bool ok = output_set_copy(&config->run.rules.outputs, &c->run.rules.outputs, p) && load_baseline(c, p) &&
              read_content(c, p) && benchmark_prepare(&c->session, &c->folder, p) &&
              check_content(c, outcome->differences, p) &&
              benchmark_measure(&c->session, &c->folder, stop, &outcome->run, p);
    memcpy(outcome->baseline, c->stored.path, PATH_SIZE);
    if (ok)
        benchmark_draw_charts(&outcome->run);
    ok = ok && show_change(c, outcome, p) && conclude(c, outcome, p);
    result_folder_release(&c->folder);
    session_destroy(&c->session);
    output_set_destroy(&c->run.rules.outputs);
    baseline_destroy(&c->stored);
    free(c);
    return ok;
}

void check_outcome_destroy(check_outcome *outcome) {
    run_outcome_destroy(&outcome->run);
    json_decref(outcome->differences);
    json_decref(outcome->changed_files);
    json_decref(outcome->pictures);
    outcome->differences = outcome->changed_files = outcome->pictures = NULL;
}
