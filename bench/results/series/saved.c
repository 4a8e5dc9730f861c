#include "results/series/saved.h"

#include <stdlib.h>
#include <string.h>

#include "results/folder.h"
#include "results/result_json.h"

#define MAX_PROBED_BYTES 4000000 /* Larger JSON under another name is a capture, and too dear to load on a guess. */

static bool name_is_taken(const saved_results *set, const saved_result *last) {
    for (size_t i = 0; i < set->count; i++)
        if (strcmp(set->items[i].name, last->name) == 0)
            return true;
    return false;
}

static void name_result(const saved_results *set, saved_result *last, const char *folder) {
    char whole[PATH_SIZE];
    const char *name = path_name(path_resolve(folder, whole) ? whole : folder);
    snprintf(last->name, sizeof last->name, "%.180s", name);
    for (unsigned number = 2; name_is_taken(set, last); number++)
        snprintf(last->name, sizeof last->name, "%.180s-%u", name, number);
}

static bool spare_pictures(const output_set *outputs, const saved_result *r, problem *p) {
    char path[PATH_SIZE];
    for (size_t m = 0; m < r->summary.methods.count; m++) {
        const picture_names *names = &r->summary.methods.items[m].quality.images;
        for (const char *const *name = KEYS(names->method, names->reference, names->flip); *name; name++)
            if (!path_join(path, r->folder, *name, p) || !output_set_spare(outputs, path, p))
                return false;
    }
    return true;
}

static bool load_one(const saved_results *set, const char *folder, const char *json_file, saved_result *r, problem *p) {
    name_result(set, r, folder);
    char frames[PATH_SIZE];
    if (!output_set_spare(&set->outputs, json_file, p) || !result_load(json_file, &r->summary, p) ||
        !path_join(frames, folder, FRAMES_FILE, p) || !output_set_spare(&set->outputs, frames, p) ||
        !frames_csv_read(frames, &r->summary, &r->times, p))
        return false;
    schema_memory *memory = &r->summary.memory;
    r->folder = schema_keep(memory, json_string_nocheck(folder));
    schema_convert_texts(&summary_schema, &r->summary, json_without_home, memory);
    schema_convert_texts(&summary_schema, &r->summary, json_printable, memory);
    return memory->failed ? FAIL_MEMORY(p) : spare_pictures(&set->outputs, r, p);
}

static bool add_one(saved_results *set, const char *folder, const char *json_file, problem *p) {
    saved_result r = {0};
    if (load_one(set, folder, json_file, &r, p) && (LIST_ADD(*set, r) || FAIL_MEMORY(p)))
        return true;
    summary_destroy(&r.summary);
    frame_times_destroy(&r.times);
    return false;
}

static bool add_if_result(saved_results *set, const char *folder, problem *p) {
    char json_file[PATH_SIZE];
    return path_join(json_file, folder, RESULT_FILE, p) &&
           (!path_exists(json_file) || add_one(set, folder, json_file, p));
}

static bool add_child(void *set, const char *path, const char *name, problem *p) {
    return name[0] == '.' || add_if_result(set, path, p);
}

bool saved_is_result(const char *path) {
    if (path_is_folder(path) || SDL_strcasecmp(path_name(path), RESULT_FILE) == 0)
        return true;
    file_info info = path_info(path);
    if (!text_ends_with(path, ".json") || info.kind != FILE_REGULAR || info.size > MAX_PROBED_BYTES)
        return false;
    document doc;
    problem ignored;
    bool found = document_load(path, &doc, &ignored) && json_at(doc.root, "format") && json_at(doc.root, "methods");
    document_destroy(&doc);
    return found;
}

bool saved_results_add(saved_results *set, const char *path, problem *p) {
    if (!path_is_folder(path)) {
        char folder[PATH_SIZE];
        path_folder(path, folder);
        return add_one(set, folder, path, p);
    }
    size_t before = set->count;
    if (!add_if_result(set, path, p) || (set->count == before && !folder_each(path, add_child, set, p)))
        return false;
    return set->count > before ||
           FAIL(p, STATUS_BAD_INPUT, "there is no %s in %s or in the folders in it", RESULT_FILE, path);
}

void saved_results_destroy(saved_results *set) {
    for (size_t i = 0; i < set->count; i++) {
        summary_destroy(&set->items[i].summary);
        frame_times_destroy(&set->items[i].times);
    }
    free(set->items);
    *set = (saved_results){0};
}

bool saved_has_frames(const saved_result *r) {
    for (size_t m = 0; m < r->summary.methods.count; m++)
        if (!r->times.counts[m])
            return false;
    return true;
}
