#include "audit/audit.h"

#include "audit/ranking.h"
#include "chains/search.h"
#include "import/model_folder.h"

typedef struct auditor {
    const audit_config *config;
    audit_outcome *outcome;
    context gl;
    bool cannot_save; /* Then a failure is not the file's. */
    /* For the files in hand: one, or all those of a ranking. */
    turntable table;
    load_context loading[AUDIT_MAX_CHAINS];
    chain_file files[AUDIT_MAX_CHAINS];
    examined_chain examined[AUDIT_MAX_CHAINS];
} auditor;

static bool make_folder(auditor *a, problem *p) {
    char *folder = a->outcome->folder;
    result_folder made = {0};
    if (folder[0])
        return true;
    if (a->config->out ? !folder_make(a->config->out, p) : !result_folder_claim_new("audit", &made, p))
        return false;
    snprintf(folder, PATH_SIZE, "%s", a->config->out ? a->config->out : made.path);
    folder_unlock(&made.lock);
    return true;
}

/* Copies its texts. It counts for the last file. */
static bool add_finding(auditor *a, finding own, problem *p) {
    char **texts[] = {&own.file, &own.message, &own.mesh, &own.picture};
    bool ok = LIST_RESERVE(a->outcome->findings, 1);
    for (size_t i = 0; ok && i < COUNT_OF(texts); i++)
        *texts[i] = *texts[i] ? text_copy(*texts[i]) : NULL;
    ok = ok && LIST_ADD(a->outcome->findings, own) && own.file && own.message;
    a->outcome->files.items[a->outcome->files.count - 1].findings++;
    return ok || FAIL_MEMORY(p);
}

static double triangles_at(const found_chain *tuned, const examined_chain *c, uint32_t level) {
    const double gap = (examined_chain_switch(c, level) - 1) * c->frame.radius;
    uint32_t drawn = 0;
    while (drawn + 1 < tuned->level_count && viewing_gap(&c->table->viewing, tuned->levels[drawn + 1].error) <= gap)
        drawn++;
    return tuned->levels[drawn].triangles;
}

static bool audit_chain(auditor *a, examined_chain *c, problem *p) {
    fault_list faults = {0};
    found_chain tuned = {0};
    const chain_member whole = {.model = c->model, .rig = c->source->asset.rig};
    bool ok = faults_of_chain(c, &faults, p) &&
              (!faults.count ||
               chain_search(&(search_def){c->table, {&whole, 1}, {NULL, 0}, a->config->interrupt}, &tuned, p));
    for (const fault *own = faults.items; ok && own < faults.items + faults.count; own++) {
        char name[64], path[PATH_SIZE];
        snprintf(name, sizeof name, "finding-%zu-%s.png", a->outcome->findings.count + 1, fault_name(own->kind));
        a->cannot_save = !make_folder(a, p) || !path_join(path, a->outcome->folder, name, p) ||
                         !image_save_png(path, &own->picture, p);
        ok = !a->cannot_save &&
             add_finding(a,
                         (finding){c->source->path, (char *)own->message, c->source->name, path, own->level, own->kind,
                                   c->levels[own->level].triangles, triangles_at(&tuned, c, own->level)},
                         p);
    }
    fault_list_destroy(&faults);
    found_chain_destroy(&tuned);
    a->outcome->files.items[a->outcome->files.count - 1].chains += c->judged.count > 1;
    return ok;
}

static bool start_file(auditor *a, const char *path, problem *p) {
    return (LIST_ADD(a->outcome->files, (audited_file){0}) &&
            (a->outcome->files.items[a->outcome->files.count - 1].path = text_copy(path))) ||
           FAIL_MEMORY(p);
}

static bool note_missing(auditor *a, size_t index, const char *path, problem *p) {
    load_context *loading = &a->loading[index];
    return a->config->allows_missing || !loading->missing_count ||
           add_finding(
               a,
               (finding){.file = (char *)path, .message = loading->first_missing.message, .kind = FAULT_MISSING_FILE},
               p);
}

/* A file's extras can hold anything. */
static void adopt_tuning(const audit_config *config, const tuning_record *own, viewing *v) {
    if (!config->has_size && own->width >= 1 && own->height >= 1 &&
        greater(own->width, own->height) <= SETTINGS_MAX_SIDE) {
        v->width = (uint32_t)own->width;
        v->height = (uint32_t)own->height;
    }
    v->fov_degrees =
        !config->has_fov && own->fov >= VIEWING_MIN_FOV && own->fov <= VIEWING_MAX_FOV ? own->fov : v->fov_degrees;
    v->pixel_error = !config->has_pixel_error && own->pixel_error > 0 && own->pixel_error <= SETTINGS_MAX_PIXEL_ERROR
                         ? own->pixel_error
                         : v->pixel_error;
}

static bool load(auditor *a, size_t index, const char *path, const char *owner, chain_file_kind kind, problem *p) {
    a->loading[index].rules = a->config->rules;
    return interrupt_check(a->config->interrupt, p) &&
           (index > 0 || turntable_create(&a->config->viewing, &a->table, p)) &&
           chain_file_load(&(chain_file_def){path, owner, kind, a->config->up, &a->loading[index], NULL}, &a->table,
                           &a->files[index], p);
}

static bool open_table(auditor *a, problem *p) {
    return a->table.renderer.def.context ||
           ((a->gl.gl || context_create(a->config->gpu, &a->gl, p)) && turntable_open(&a->table, &a->gl, p));
}

static bool examine(auditor *a, const file_chain *source, size_t index, problem *p) {
    if (open_table(a, p) &&
        examined_chain_create(&a->table, source, index ? &a->examined->frame : NULL, &a->examined[index], p))
        return true;
    if (p->status == STATUS_BAD_INPUT)
        problem_prefix(p, "%s", source->path);
    return false;
}

static void put_down(auditor *a) {
    for (size_t i = 0; i < AUDIT_MAX_CHAINS; i++) {
        examined_chain_destroy(&a->examined[i]);
        chain_file_destroy(&a->files[i]);
        load_context_destroy(&a->loading[i]);
        a->loading[i] = (load_context){0};
    }
    turntable_destroy(&a->table);
}

static bool audit_file(auditor *a, const char *path, const char *owner, problem *p) {
    bool ok = start_file(a, path, p) && load(a, 0, path, owner, a->config->as, p) && note_missing(a, 0, path, p);
    adopt_tuning(a->config, &a->files->tuning, &a->table.viewing);
    for (size_t i = 0; ok && i < a->files->chains.count; i++) {
        const file_chain *own = &a->files->chains.items[i];
        ok = own->asset.level_count == 1 || (examine(a, own, 0, p) && audit_chain(a, a->examined, p));
        examined_chain_destroy(a->examined);
    }
    put_down(a);
    return ok;
}

static bool audit_folder(auditor *a, const char *path, problem *p) {
    json_t *models = json_array();
    char folder[PATH_SIZE];
    bool ok =
        path_join(folder, path, "", p) && model_folder_list(path, true, models, p) &&
        (json_array_size(models) || FAIL(p, STATUS_BAD_INPUT, "there is no model in %s or in the folders in it", path));
    for (size_t i = 0; ok && i < json_array_size(models); i++) {
        const char *model = json_string_value(json_array_get(models, i));
        inform("Auditing %s...", model);
        ok = audit_file(a, model, path_info(model).is_link ? folder : NULL, p) ||
             (p->status == STATUS_BAD_INPUT && !a->cannot_save &&
              add_finding(a, (finding){.file = (char *)model, .message = p->message, .kind = FAULT_UNREADABLE}, p));
    }
    json_decref(models);
    return ok;
}

static bool audit_rivals(auditor *a, path_list paths, problem *p) {
    bool ok = paths.count <= AUDIT_MAX_CHAINS ||
              FAIL(p, STATUS_BAD_INPUT, "a ranking has at most %u chains", AUDIT_MAX_CHAINS);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = ((!path_is_folder(paths.items[i]) && !text_ends_with(paths.items[i], ".json")) ||
              FAIL(p, STATUS_BAD_INPUT, "%s: a ranking is of models, and a folder or a scene is audited by itself",
                   paths.items[i])) &&
             load(a, i, paths.items[i], NULL, CHAINS_OF_MODEL, p);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = examine(a, a->files[i].chains.items, i, p) && (i == 0 || ranking_check(a->examined, &a->examined[i], p));
    ok = ok && ranking_measure(a->examined, paths, &a->outcome->ranking, p) && make_folder(a, p);
    problem failure;
    if (ok && !ranking_draw(&a->outcome->ranking, a->outcome->folder, &failure))
        inform("warning: %s", failure.message);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = start_file(a, paths.items[i], p) && note_missing(a, i, paths.items[i], p) &&
             audit_chain(a, &a->examined[i], p);
    put_down(a);
    return ok;
}

bool audit_run(const audit_config *config, path_list paths, audit_outcome *outcome, problem *p) {
    auditor *a = calloc(1, sizeof *a);
    if (!a)
        return FAIL_MEMORY(p);
    a->config = config;
    a->outcome = outcome;
    const bool ok = (paths.count > 1                ? audit_rivals(a, paths, p)
                     : path_is_folder(*paths.items) ? audit_folder(a, *paths.items, p)
                                                    : audit_file(a, *paths.items, NULL, p));
    context_destroy(&a->gl);
    free(a);
    return ok;
}

void audit_outcome_destroy(audit_outcome *outcome) {
    for (size_t i = 0; i < outcome->files.count; i++)
        free(outcome->files.items[i].path);
    for (finding *own = outcome->findings.items; own && own < outcome->findings.items + outcome->findings.count;
         own++) {
        free(own->file);
        free(own->message);
        free(own->mesh);
        free(own->picture);
    }
    free(outcome->files.items);
    free(outcome->findings.items);
    *outcome = (audit_outcome){0};
}
