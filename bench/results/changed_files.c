#include "results/changed_files.h"

#include <string.h>

#include "platform/files.h"

enum {
    MOST_NAMED = 4
};

static long_text name_and_hash(const hashed_file *file) {
    long_text key = {""};
    text_append(key.text, sizeof key.text, "%.32s/%s", file->hash, path_name(file->path));
    return key;
}

/* As a JSON object of hashes. With `by_name`, its keys are each file's name and hash, and otherwise its path. */
static json_t *index_files(const hashed_files *files, bool by_name) {
    json_t *index = json_object();
    for (size_t i = 0; i < files->count; i++)
        json_object_set_new(index, by_name ? name_and_hash(&files->items[i]).text : files->items[i].path,
                            json_string(files->items[i].hash));
    return index;
}

/* Adds those that are not among the others, and with `edited` those that are there with other content. */
static void add_differing(const hashed_files *files, const hashed_files *others, bool edited, json_t *paths) {
    json_t *by_path = index_files(others, false), *by_name = index_files(others, true);
    for (size_t i = 0; i < files->count; i++) {
        const hashed_file *own = &files->items[i];
        const char *hash = json_string_value(json_object_get(by_path, own->path));
        if (hash ? edited && strcmp(hash, own->hash) != 0 : !json_object_get(by_name, name_and_hash(own).text))
            json_array_append_new(paths, json_string(own->path));
    }
    json_decref(by_path);
    json_decref(by_name);
}

json_t *changed_files_find(const hashed_files *before, const hashed_files *now) {
    json_t *paths = json_array();
    add_differing(now, before, true, paths);
    add_differing(before, now, false, paths);
    return paths;
}

long_text changed_files_text(const json_t *paths) {
    long_text made = {""};
    const size_t count = json_array_size(paths), room = sizeof made.text / (MOST_NAMED + 1);
    for (size_t i = 0; i < count && i < MOST_NAMED; i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        text_append(made.text, sizeof made.text, "%s%s", i ? ", " : "",
                    text_printable(strlen(path) < room ? path : path_name(path)).text);
    }
    if (count > MOST_NAMED)
        text_append(made.text, sizeof made.text, " and %zu more", count - MOST_NAMED);
    return count ? made : (long_text){"the scene"};
}
