#include "results/baseline.h"

#include <assert.h>
#include <string.h>

#include "platform/folder_update.h"
#include "results/folder.h"
#include "results/result_json.h"

enum {
    MAX_FILES = 3 * RESULT_MAX_METHODS + 8 /* Three pictures a method, the JSON, the samples and six charts. */
};

/* Names in a result's folder. The pictures' point into the result. */
typedef struct result_files {
    const char *names[MAX_FILES];
    size_t count;
} result_files;

static void add_name(result_files *files, const char *name) {
    assert(files->count < MAX_FILES);
    files->names[files->count++] = name;
}

/* A stored result can name any file, so only a name that a run could have given counts. */
static bool is_picture_name(const char *name) {
    return name && name_has_pattern(name, PICTURE_FILES) && !strchr(name, '/');
}

static result_files samples_and_pictures(const summary *result) {
    result_files files = {{FRAMES_FILE}, 1};
    for (size_t m = 0; m < result->methods.count; m++) {
        const picture_names *names = &result->methods.items[m].quality.images;
        for (const char *const *name = KEYS(names->method, names->reference, names->flip); *name; name++)
            if (is_picture_name(*name))
                add_name(&files, *name);
    }
    return files;
}

static result_files all_files(const baseline *b) {
    result_files files = samples_and_pictures(&b->summary);
    for (const char *const *name = KEYS(RESULT_FILE, RUN_CHART_FILES); *name; name++)
        add_name(&files, *name);
    return files;
}

static bool find_folder(baseline *b, const char *json_path) {
    result_files files = samples_and_pictures(&b->summary);
    add_name(&files, "frametime.png"); /* A lone result.json may well have somebody's own fps.png beside it. */
    add_name(&files, "frametime.svg");
    char path[PATH_SIZE];
    path_folder(json_path, b->folder);
    for (size_t i = 0; strcmp(path_name(json_path), RESULT_FILE) == 0 && i < files.count; i++)
        if (path_join(path, b->folder, files.names[i], &(problem){0}) && path_exists(path))
            return true;
    b->folder[0] = '\0';
    return false;
}

bool baseline_load(const char *path, const output_set *outputs, baseline *b, problem *p) {
    *b = (baseline){0};
    snprintf(b->path, sizeof b->path, "%s", path);
    if ((path_is_folder(path) && !path_join(b->path, path, RESULT_FILE, p)) || !output_set_spare(outputs, b->path, p) ||
        !result_load(b->path, &b->summary, p))
        return false;
    char other[PATH_SIZE];
    if (!find_folder(b, b->path) && path_resolve(b->path, other))
        find_folder(b, other);
    result_files files = all_files(b);
    for (size_t i = 0; b->folder[0] && i < files.count; i++)
        if (!path_join(other, b->folder, files.names[i], p) || !output_set_spare(outputs, other, p))
            return false;
    return true;
}

void baseline_destroy(baseline *b) {
    summary_destroy(&b->summary);
}

bool baseline_find_picture(const baseline *b, const char *name, char path[PATH_SIZE]) {
    return b->folder[0] && is_picture_name(name) && path_join(path, b->folder, name, &(problem){0}) &&
           path_exists(path) && !path_info(path).is_link;
}

bool baseline_prepare_update(const baseline *b, output_set *outputs, problem *p) {
    if (!b->folder[0])
        return output_probe(b->path, p) && output_set_add(outputs, "--update", b->path, p);
    result_files files = all_files(b);
    char path[PATH_SIZE];
    for (size_t i = 0; i < files.count; i++)
        if (!path_join(path, b->folder, files.names[i], p) || !output_set_add(outputs, "--update", path, p))
            return false;
    return path_join(path, b->folder, RESULT_FILE, p) &&
           (!path_info(path).is_link ||
            FAIL(p, STATUS_BAD_INPUT,
                 "%s is a link, so it cannot be replaced in one step with its folder; put the file itself there",
                 path)) &&
           output_probe(path, p) && folder_update_probe(b->folder, p);
}

bool baseline_update(const baseline *b, const char *folder, const summary *result, const json_t *charts, problem *p) {
    char source[PATH_SIZE];
    if (!b->folder[0])
        return path_join(source, folder, RESULT_FILE, p) && file_copy(source, b->path, p);
    result_files removed = all_files(b), added = samples_and_pictures(result);
    add_name(&added, RESULT_FILE);
    for (size_t i = 0; i < json_array_size(charts); i++)
        add_name(&added, path_name(json_string_value(json_array_get(charts, i))));
    return folder_update(
        &(folder_change){b->folder, folder, {removed.names, removed.count}, {added.names, added.count}}, p);
}
