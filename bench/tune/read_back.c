#include "tune/read_back.h"

#include <ctype.h>

#define LATER 1.25          /* A level that fails is tried again at this many times the error, */
#define LEAST_GROWTH 1.1    /* as long as the next still has this many times as much. */
#define MOST_TRIANGLES 0.88 /* Of the level before. */
enum {
    TRIES = 5
};

bool level_picture_path(const char *folder, const tuned_chain *c, size_t number, uint32_t level, char path[PATH_SIZE],
                        problem *p) {
    char name[128] = "";
    if (number)
        text_append(name, sizeof name, "%zu-%.60s_", number, c->name.text);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) || *at == '_' ? *at : '-';
    text_append(name, sizeof name, "LOD%u.png", level);
    return path_join(path, folder, name, p);
}

/* Leaves *error at 0 if the level passes at no error below `limit`. */
static bool find_error(examined_chain *e, uint32_t level, double limit, double *error, problem *p) {
    double tried = greater(e->stated_errors[level], e->distances[level]);
    *error = 0;
    for (int i = 0; i < TRIES && *error == 0 && tried < limit; i++) {
        fault_list faults = {0};
        examined_chain_restate(e, level, tried);
        const bool ok = faults_of_level(e, level, &faults, p);
        *error = faults.count ? 0 : tried;
        fault_list_destroy(&faults);
        tried *= LATER;
        if (!ok)
            return false;
    }
    return true;
}

static bool save_picture(const read_back_def *def, examined_chain *e, const tuned_chain *c, uint32_t found,
                         uint32_t level, problem *p) {
    const bool is_level = def->output->maker->source->is_level;
    const turntable_view view =
        turntable_view_whole(e->table, e->switches[found], is_level ? TURNTABLE_MAX_SIDE : UINT32_MAX);
    char path[PATH_SIZE];
    image sheet = {0};
    const bool ok =
        level_picture_path(def->picture_folder, c, is_level ? (size_t)(c - def->chains) + 1 : 0, level, path, p) &&
        turntable_compare(e->table, (const exhibit *[]){e->exhibits, &e->exhibits[found]}, &view, &sheet, p) &&
        image_save_png(path, &sheet, p);
    image_destroy(&sheet);
    return ok;
}

static bool settle(const read_back_def *def, examined_chain *e, tuned_chain *c, problem *p) {
    const uint32_t count = c->switches.count;
    double errors[CHAIN_MAX_LEVELS] = {0}, limit = INFINITY;
    for (uint32_t i = count; i-- > 1;) {
        if (!interrupt_check(def->interrupt, p) || !find_error(e, i, limit, &errors[i], p))
            return false;
        limit = errors[i] > 0 ? errors[i] / LEAST_GROWTH : limit;
    }
    const double scale = c->in_own_space ? 1 : e->source->scale, radius = e->frame.radius * scale;
    c->size = group_size_of(lod_mesh_bounds(e->at_rest), scale);
    c->triangles[0] = e->levels->triangles;
    c->switches.count = 1;
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t level = c->switches.count;
        if (errors[i] == 0 || e->levels[i].triangles > MOST_TRIANGLES * c->triangles[level - 1])
            continue;
        c->levels[level] = c->levels[i];
        c->triangles[level] = e->levels[i].triangles;
        c->switches.errors[level] = errors[i] * radius;
        c->switches.distances[level] =
            lod_model_bounds(e->model).radius * scale + viewing_gap(&e->table->viewing, errors[i] * radius);
        c->switches.count++;
        if (!save_picture(def, e, c, i, level, p))
            return false;
    }
    /* An earlier run's pictures would pass for this one's. */
    char path[PATH_SIZE];
    for (uint32_t i = c->switches.count; i < CHAIN_MAX_LEVELS; i++)
        if (level_picture_path(def->picture_folder, c,
                               def->output->maker->source->is_level ? (size_t)(c - def->chains) + 1 : 0, i, path, p))
            (void)remove(path);
    return true;
}

static bool settle_all(const read_back_def *def, const tuned_output *out, turntable *t, const chain_file *file,
                       problem *p) {
    examined_chain *e = calloc(1, sizeof *e);
    bool ok = e || FAIL_MEMORY(p);
    for (const file_chain *own = file->chains.items; ok && own < file->chains.items + file->chains.count; own++) {
        const uint32_t number = own->node == ASSET_NONE ? 1 : out->chain_of[own->node];
        tuned_chain *c = number ? &def->chains[number - 1] : NULL;
        if (!c || c->size.radius > 0)
            continue;
        ok = (own->asset.level_count == c->switches.count ||
              FAIL(p, STATUS_BAD_INPUT,
                   "%s: the names of its nodes would make %u levels of the %u that \"%s\" gets; rename those that have "
                   "LOD in them",
                   own->path, own->asset.level_count, c->switches.count, c->name.text)) &&
             examined_chain_create(t, own, NULL, e, p) && settle(def, e, c, p);
        examined_chain_destroy(e);
    }
    free(e);
    return ok;
}

bool read_back(const read_back_def *def, const tuned_output *out, problem *p) {
    const source_file *source = def->output->maker->source;
    load_context quiet = {.rules = source->raw.context->rules, .quiet = true};
    const chain_file_def again = {.path = source->raw.path,
                                  .kind = source->is_level ? CHAINS_OF_LEVEL : CHAINS_OF_MODEL,
                                  .context = &quiet,
                                  .glb = &out->packed};
    chain_file file = {0};
    turntable *t = calloc(1, sizeof *t);
    const bool ok = (t || FAIL_MEMORY(p)) && turntable_create(&def->output->maker->table->viewing, t, p) &&
                    chain_file_load(&again, t, &file, p) && turntable_open(t, def->gl, p) &&
                    settle_all(def, out, t, &file, p);
    if (t)
        turntable_destroy(t);
    free(t);
    chain_file_destroy(&file);
    load_context_destroy(&quiet);
    return ok;
}
