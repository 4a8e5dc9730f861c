#include "stage/plugin.h"

#include <stdlib.h>
#include <string.h>

#include <SDL_loadso.h>

#include "base/hash.h"
#include "platform/files.h"

#define ENTRY "lod_plugin_method"
enum {
    MAX_BYTES = 2000000000
};

bool plugin_is_path(const char *name) {
    return strchr(name, '/') || strstr(name, ".so");
}

static size_t count_common_names(const char *a, const char *b) {
    size_t i = strlen(a), j = strlen(b), count = 0;
    while (i && j && a[i - 1] == b[j - 1]) {
        i--;
        j--;
        count += a[i] != '/' && (!i || a[i - 1] == '/') && (!j || b[j - 1] == '/');
    }
    return count;
}

const char *plugin_match(const char *stored, const path_list *typed) {
    const char *best = NULL;
    size_t most = 0;
    for (size_t i = 0; i < typed->count; i++) {
        if (paths_are_one_file(stored, typed->items[i]))
            return typed->items[i];
        size_t common = count_common_names(stored, typed->items[i]);
        if (common > most)
            best = typed->items[i];
        else if (common == most && best && !paths_are_one_file(best, typed->items[i]))
            best = NULL;
        most = common > most ? common : most;
    }
    return best;
}

/* Names go into specs, JSON and CSV. */
static bool is_plain_name(const char *name) {
    return name && *name && strlen(name) < 40 &&
           !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")];
}

static bool is_sound(const lod_option *option) {
    bool sound = is_plain_name(option->name) && option->min <= option->initial && option->initial <= option->max;
    if (option->choices)
        sound = sound && option->whole && option->min == 0 && option->max >= 1 && option->max < 256;
    for (size_t i = 0; sound && option->choices && i <= (size_t)option->max; i++)
        sound = is_plain_name(option->choices[i]);
    return sound;
}

static bool check_table(const char *path, const lod_method *method, problem *p) {
    if (!method)
        return FAIL(p, STATUS_BAD_INPUT, "%s: " ENTRY " returned NULL", path);
    if (method->version != LOD_METHOD_VERSION)
        return FAIL(
            p, STATUS_BAD_INPUT,
            "%s is for version %u of the method interface, and this lodbench has version %d; rebuild it against "
            "this one's <lod/lod.h>",
            path, method->version, LOD_METHOD_VERSION);
    if (!is_plain_name(method->name))
        return FAIL(p, STATUS_BAD_INPUT, "%s: its name must be 1 to 39 letters, digits, hyphens and underscores", path);
    if (!method->create || !method->destroy || !method->select)
        return FAIL(p, STATUS_BAD_INPUT, "%s: its table lacks %s", path,
                    !method->create    ? "create"
                    : !method->destroy ? "destroy"
                                       : "select");
    if (method->option_count > LOD_MAX_OPTIONS || (method->option_count && !method->options))
        return FAIL(p, STATUS_BAD_INPUT, "%s: its options are missing, or more than %d", path, LOD_MAX_OPTIONS);
    for (uint32_t i = 0; i < method->option_count; i++)
        if (!is_sound(&method->options[i]))
            return FAIL(p, STATUS_BAD_INPUT,
                        "%s: option %u needs a plain name, a default within its range, and a name for each choice",
                        path, i + 1);
    return true;
}

const lod_method *plugin_load(const char *path, uint64_t *hash, problem *p) {
    char local[PATH_SIZE];
    snprintf(local, sizeof local, "%s%s", strchr(path, '/') ? "" : "./", path); /* Or the system's would be searched. */
    file_data data;
    if (!file_read(local, MAX_BYTES, &data, p))
        return NULL;
    *hash = hash_bytes(0, data.bytes, data.size);
    free(data.bytes);
    void *library = SDL_LoadObject(local), *address = library ? SDL_LoadFunction(library, ENTRY) : NULL;
    if (!library)
        problem_set(p, STATUS_BAD_INPUT, "cannot load the plug-in: %s", SDL_GetError());
    else if (!address)
        problem_set(p, STATUS_BAD_INPUT, "%s is no plug-in: it lacks the symbol " ENTRY, path);
    if (!address)
        return NULL;
    const lod_method *(*entry)(void);
    memcpy(&entry, &address, sizeof entry); /* ISO C has no cast between these. */
    const lod_method *method = entry();
    return check_table(path, method, p) ? method : NULL;
}
