#include "results/changed_files.h"

#include <string.h>

#include "platform/files.h"

enum {
    MOST_NAMED = 4
};

/* As a JSON object with both the files' names, and their names with their hashes, for keys. */
static json_t *index_files(const hashed_files *files) {
    json_t *index = json_object();
    for (size_t i = 0; i < files->count; i++) {
        char key[PATH_SIZE + 64];
        snprintf(key, sizeof key, "%s/%s", path_name(files->items[i].path), files->items[i].hash);
        json_object_set_new(index, key, json_null());
        json_object_set_new(index, path_name(files->items[i].path), json_null());
    }
    return index;
}

json_t *changed_files_find(const hashed_files *before, const hashed_files *now) {
    json_t *paths = json_array(), *old = index_files(before), *present = index_files(now);
    for (size_t i = 0; i < now->count; i++) {
        char key[PATH_SIZE + 64];
        snprintf(key, sizeof key, "%s/%s", path_name(now->items[i].path), now->items[i].hash);
        if (!json_object_get(old, key))
            json_array_append_new(paths, json_string(now->items[i].path));
    }
    for (size_t i = 0; i < before->count; i++)
        if (!json_object_get(present, path_name(before->items[i].path)))
            json_array_append_new(paths, json_string(before->items[i].path));
    json_decref(old);
    json_decref(present);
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
