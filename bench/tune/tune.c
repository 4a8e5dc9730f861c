#include "tune/tune.h"

#include "platform/folders.h"
#include "tune/level_meshes.h"
#include "tune/read_back.h"

typedef struct tuner {
    const tune_job *job;
    load_context loading;
    source_file source;
    turntable table;
    group_maker maker;
    group_list groups[2]; /* The second, of a model, has each mesh apart, to be baked by itself. */
    chain_member *members[2];
    const mesh_group **member_groups[2];
    uint32_t member_counts[2];
    LIST(tuned_chain) chains;
    char picture_folder[PATH_SIZE];
} tuner;

static bool name_picture_folder(const char *path, char folder[PATH_SIZE], problem *p) {
    const size_t length = strlen(path) - (text_ends_with(path, ".glb") ? strlen(".glb") : 0);
    return snprintf(folder, PATH_SIZE, "%.*s-levels", (int)length, path) < PATH_SIZE ||
           FAIL(p, STATUS_BAD_INPUT, "the path %.200s is too long", path);
}

static bool make_members(tuner *t, int kind, problem *p) {
    const group_list *groups = &t->groups[kind];
    if (!mesh_groups_create(&t->maker, kind == 1 || t->source.is_level, &t->groups[kind]))
        return false;
    t->members[kind] = calloc(groups->count, sizeof(chain_member));
    t->member_groups[kind] = calloc(groups->count, sizeof(mesh_group *));
    if (!t->members[kind] || !t->member_groups[kind])
        return FAIL_MEMORY(p);
    for (const mesh_group *own = groups->items; own < groups->items + groups->count; own++) {
        if (!own->model)
            continue;
        t->members[kind][t->member_counts[kind]] =
            (chain_member){own->model, own->asset.rig, own->places.items, t->source.is_level ? 0 : own->places.count};
        t->member_groups[kind][t->member_counts[kind]++] = own;
    }
    return t->member_counts[kind] || RAW_FAIL(&t->source.raw, "none of its triangles has an area");
}

static bool load(tuner *t, problem *p) {
    const tune_config *config = t->job->config;
    t->loading.rules = (read_rules){.allow_dirs = config->rules.allow_dirs};
    t->maker = (group_maker){.source = &t->source, .table = &t->table};
    if (!output_set_copy(&config->rules.outputs, &t->loading.rules.outputs, p) ||
        !name_picture_folder(t->job->output, t->picture_folder, p) ||
        (path_is_folder(t->picture_folder) &&
         !output_set_add_folder(&t->loading.rules.outputs, "-o", t->picture_folder, KEYS(LEVEL_PICTURE_FILES), p)) ||
        !source_file_load(&(source_def){t->job->path, t->job->owner, config->up, config->as, &t->loading}, &t->source,
                          p) ||
        !turntable_create(&config->viewing, &t->table, p) || !make_members(t, 0, p) ||
        (config->bakes && !t->source.is_level && !make_members(t, 1, p)))
        return false;
    return config->allows_missing || !t->loading.missing_count ||
           FAIL(p, STATUS_BAD_INPUT, "%s; --allow-missing tunes it anyway", t->loading.first_missing.message);
}

/* Of the members from `first` on. */
static bool add_chain(tuner *t, uint32_t first, uint32_t count, problem *p) {
    const bool is_level = t->source.is_level;
    const member_list members = {t->members[0] + first, count}, apart = {t->members[1], t->member_counts[1]};
    const search_def def = {&t->table, members,
                            !is_level               ? apart
                            : t->job->config->bakes ? members
                                                    : (member_list){0},
                            t->job->interrupt};
    if (!LIST_ADD(t->chains, (tuned_chain){0}))
        return FAIL_MEMORY(p);
    tuned_chain *c = &t->chains.items[t->chains.count - 1];
    c->name = node_stem(&t->source.raw, t->member_groups[0][first]->nodes.items->node);
    c->in_own_space = is_level && t->member_groups[0][first]->in_own_space;
    if (is_level)
        inform("Tuning mesh %u of %u, %s...", first + 1, t->member_counts[0], c->name.text);
    if (!chain_search(&def, &c->found, p))
        return false;
    c->groups = c->found.members.items == members.items ? t->member_groups[0] + first : t->member_groups[1];
    c->switches.count = c->found.level_count;
    for (uint32_t i = 0; i < c->switches.count; i++) {
        c->levels[i] = i;
        c->triangles[i] = c->found.levels[i].triangles;
        c->switches.errors[i] = c->found.levels[i].error;
        c->switches.distances[i] = 2 * viewing_gap(&t->table.viewing, c->found.levels[i].error);
    }
    return true;
}

static bool save(tuner *t, problem *p) {
    const output_def def = {&t->maker, t->chains.items, t->chains.count, t->job->config->target};
    tuned_output out;
    bool ok =
        tuned_output_create(&def, &out, p) && folder_make(t->picture_folder, p) &&
        read_back(&(read_back_def){&def, t->chains.items, t->job->gl, t->picture_folder, t->job->interrupt}, &out, p);
    tuned_output_destroy(&out);
    output file;
    ok = ok && tuned_output_create(&def, &out, p);
    interrupt_defer(t->job->interrupt);
    ok = ok && output_open(t->job->output, &file, p);
    if (ok)
        fwrite(out.packed.bytes, 1, out.packed.size, file.file);
    tuned_output_destroy(&out);
    return ok && output_commit(&file, p);
}

static json_t *describe_chain(const tuner *t, const tuned_chain *c) {
    const double scale = c->in_own_space ? c->groups[0]->nodes.items->scale : 1;
    const chain_switches switches = tuned_chain_switches(c, scale);
    json_t *levels = json_array(), *candidates = json_array();
    for (uint32_t i = 0; i < switches.count; i++) {
        json_t *level = json_pack("{sI}", "triangles", (json_int_t)c->triangles[i]);
        json_object_update_new(level,
                               engine_thresholds(&t->table.viewing, &switches, i,
                                                 (group_size){c->size.radius * scale, c->size.longest_side * scale}));
        char path[PATH_SIZE];
        if (i > 0 &&
            level_picture_path(t->picture_folder, c, t->source.is_level ? (size_t)(c - t->chains.items) + 1 : 0, i,
                               path, &(problem){0}) &&
            path_exists(path))
            json_object_set_new(level, "picture", json_path(path));
        json_array_append_new(levels, level);
    }
    for (const candidate_figures *own = c->found.candidates; own < c->found.candidates + c->found.candidate_count;
         own++)
        json_array_append_new(candidates,
                              json_pack("{ss sf sf sI}", "method", own->method, "triangles", own->point.triangles,
                                        "flip", own->point.flip, "level_count", (json_int_t)own->levels));
    return json_pack("{ss so so}", "method", c->found.method, "levels", levels, "candidates", candidates);
}

static json_t *describe(const tuner *t) {
    json_t *result = json_pack("{so so}", "file", json_path(t->job->output), "source", json_path(t->job->path)),
           *meshes = json_array();
    const tuned_chain *largest = t->chains.items;
    for (const tuned_chain *c = t->chains.items; t->source.is_level && c < t->chains.items + t->chains.count; c++) {
        json_t *mesh =
            json_pack("{so sI}", "name", json_printable(c->name.text), "nodes", (json_int_t)c->groups[0]->nodes.count);
        json_object_update_new(mesh, describe_chain(t, c));
        json_array_append_new(meshes, mesh);
        largest = c->triangles[0] > largest->triangles[0] ? c : largest;
    }
    json_object_update_new(result, t->source.is_level
                                       ? json_pack("{ss sO}", "method", largest->found.method, "meshes", meshes)
                                       : describe_chain(t, largest));
    json_decref(meshes);
    json_object_set_new(result, "pictures", json_path(t->picture_folder));
    json_object_set_new(result, "notes", load_warnings_to_json(&t->loading));
    return result;
}

static bool run(tuner *t, json_t **result, problem *p) {
    const tune_job *job = t->job;
    if (!load(t, p) || (!job->gl->gl && !context_create(job->config->gpu, job->gl, p)) ||
        !turntable_open(&t->table, job->gl, p))
        return false;
    if (t->source.dropped_triangles)
        load_warn(&t->loading, "%s: its own coarser levels, of %s triangles, are replaced", job->path,
                  text_count((double)t->source.dropped_triangles).text);
    inform("Tuning %s...", job->path);
    const uint32_t count = t->member_counts[0], each = t->source.is_level ? 1 : count;
    for (uint32_t first = 0; first < count; first += each)
        if (!add_chain(t, first, each, p))
            return false;
    return save(t, p) && ((*result = describe(t)) || FAIL_MEMORY(p));
}

bool tune_file(const tune_job *job, json_t **result, problem *p) {
    *result = NULL;
    tuner *t = calloc(1, sizeof *t);
    if (!t)
        return FAIL_MEMORY(p);
    t->job = job;
    const bool ok = run(t, result, p);
    for (size_t i = 0; i < t->chains.count; i++)
        found_chain_destroy(&t->chains.items[i].found);
    free(t->chains.items);
    for (int kind = 0; kind < 2; kind++) {
        mesh_groups_destroy(&t->groups[kind]);
        free(t->members[kind]);
        free(t->member_groups[kind]);
    }
    group_maker_destroy(&t->maker);
    turntable_destroy(&t->table);
    source_file_destroy(&t->source);
    output_set_destroy(&t->loading.rules.outputs);
    load_context_destroy(&t->loading);
    free(t);
    return ok;
}
