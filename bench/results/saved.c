#include "results/saved.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "results/folder.h"
#include "results/summary.h"

#define MAX_PROBED_BYTES 4000000 /* Larger JSON under another name is a capture, and too dear to load on a guess. */

static bool name_is_taken(const saved_results *set, const saved_result *last) {
    for (const saved_result *other = set->items; other < last; other++)
        if (strcmp(other->name, last->name) == 0)
            return true;
    return false;
}

static void name_result(const saved_results *set, saved_result *last, const char *folder) {
    char *whole = realpath(folder, NULL);
    const char *name = path_name(whole ? whole : folder);
    snprintf(last->name, sizeof last->name, "%.180s", name);
    for (unsigned number = 2; name_is_taken(set, last); number++)
        snprintf(last->name, sizeof last->name, "%.180s-%u", name, number);
    free(whole);
}

static bool spare_files(const output_set *outputs, const char *folder, const json_t *result_json, problem *p) {
    json_t *names = result_picture_names(result_json);
    bool ok = json_array_append_new(names, json_string(FRAMES_FILE)) == 0 || FAIL_MEMORY(p);
    char path[PATH_SIZE];
    for (size_t i = 0; ok && i < json_array_size(names); i++)
        ok = path_join(path, folder, json_string_value(json_array_get(names, i)), p) &&
             output_set_spare(outputs, path, p);
    json_decref(names);
    return ok;
}

static bool add_one(saved_results *set, const char *folder, const char *summary, problem *p) {
    saved_result *items = realloc(set->items, (set->count + 1) * sizeof *items);
    if (!items)
        return FAIL_MEMORY(p);
    set->items = items;
    saved_result *added = &items[set->count++];
    document doc;
    bool ok = result_load(summary, &doc, p);
    *added = (saved_result){0};
    name_result(set, added, folder);
    char frames[PATH_SIZE];
    ok = ok && output_set_spare(&set->outputs, summary, p) && spare_files(&set->outputs, folder, doc.root, p) &&
         path_join(frames, folder, FRAMES_FILE, p) && frames_csv_read(frames, doc.root, &added->times, p);
    added->json = ok ? json_for_display(doc.root) : NULL;
    document_destroy(&doc);
    return ok && (added->json || FAIL_MEMORY(p));
}

static bool add_if_result(saved_results *set, const char *folder, problem *p) {
    char summary[PATH_SIZE];
    return path_join(summary, folder, RESULT_FILE, p) && (!path_exists(summary) || add_one(set, folder, summary, p));
}

static bool add_children(saved_results *set, const char *folder, problem *p) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL_ERRNO(p, errno, "cannot read", folder);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char child[PATH_SIZE];
        if (ok && entries[i]->d_name[0] != '.')
            ok = path_join(child, folder, entries[i]->d_name, p) && add_if_result(set, child, p);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool saved_is_result(const char *path) {
    if (path_is_folder(path) || strcasecmp(path_name(path), RESULT_FILE) == 0)
        return true;
    struct stat info;
    if (!text_ends_with(path, ".json") || stat(path, &info) != 0 || !S_ISREG(info.st_mode) ||
        info.st_size > MAX_PROBED_BYTES)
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
        snprintf(folder, sizeof folder, "%.*s.", (int)(path_name(path) - path), path);
        return add_one(set, folder, path, p);
    }
    size_t before = set->count;
    if (!add_if_result(set, path, p) || (set->count == before && !add_children(set, path, p)))
        return false;
    return set->count > before ||
           FAIL(p, STATUS_BAD_INPUT, "there is no %s in %s or in the folders in it", RESULT_FILE, path);
}

void saved_results_destroy(saved_results *set) {
    for (size_t i = 0; i < set->count; i++) {
        json_decref(set->items[i].json);
        frame_times_destroy(&set->items[i].times);
    }
    free(set->items);
    *set = (saved_results){0};
}
