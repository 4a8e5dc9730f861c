#include "import/core/level_names.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "platform/folders.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool match_at(const char *name, size_t length, size_t at, level_name *found) {
    if (at + 4 > length || (at > 0 && name[at - 1] != '_') || SDL_strncasecmp(name + at, "lod", 3) != 0)
        return false;
    *found = (level_name){.stem_length = at ? at - 1 : 0, .end = at + 3};
    for (; found->end < length && is_digit(name[found->end]) && found->number < LEVEL_NUMBERS; found->end++)
        found->number = 10 * found->number + (uint32_t)(name[found->end] - '0');
    int next = found->end < length ? name[found->end] | 0x20 : 0;
    return found->end > at + 3 && found->number < LEVEL_NUMBERS && (next < 'a' || next > 'z');
}

bool level_name_find(const char *name, size_t length, level_name *found) {
    for (size_t at = 0; at < length; at++)
        if (match_at(name, length, at, found))
            return true;
    return false;
}

static bool match_file(const char *name, level_name *found) {
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : 0;
    for (size_t at = 0; at < length; at++)
        if (match_at(name, length, at, found) && found->end == length)
            return true;
    return false;
}

/* A file without a number stands for level 0. */
static bool match_any_file(const char *name, level_name *found) {
    if (match_file(name, found))
        return true;
    const char *dot = strrchr(name, '.');
    size_t length = dot ? (size_t)(dot - name) : 0;
    *found = (level_name){length, length, 0};
    return length > 0;
}

bool level_file_number(const char *path, uint32_t *number) {
    level_name found;
    if (!match_file(path_name(path), &found))
        return false;
    *number = found.number;
    return true;
}

/* Name_LOD0 wins over Name. Of names that differ only in case, one with the model's own spelling wins, and then the
 * first in byte order. */
static bool is_better(const char *name, const char *rival, const char *own, size_t stem_length) {
    if ((name[stem_length] == '.') != (rival[stem_length] == '.'))
        return rival[stem_length] == '.';
    bool exact = strncmp(name, own, stem_length) == 0, rival_exact = strncmp(rival, own, stem_length) == 0;
    return exact != rival_exact ? exact : strcmp(name, rival) < 0;
}

typedef struct sibling_search {
    const char *path; /* Of the model. */
    level_name own;
    char **found;
} sibling_search;

static bool consider_sibling(void *context, const char *entry_path, const char *entry, problem *p) {
    (void)entry_path;
    const sibling_search *search = context;
    const char *name = path_name(search->path);
    size_t stem = search->own.stem_length;
    level_name level;
    if (!match_any_file(entry, &level) || level.stem_length != stem || SDL_strncasecmp(entry, name, stem) != 0 ||
        SDL_strcasecmp(entry + level.end, name + search->own.end) != 0)
        return true;
    char **slot = &search->found[level.number], path[PATH_SIZE];
    if ((*slot && !is_better(entry, path_name(*slot), name, stem)) ||
        snprintf(path, sizeof path, "%.*s%s", (int)(name - search->path), search->path, entry) >= PATH_SIZE)
        return true;
    free(*slot);
    *slot = text_copy(path);
    return *slot || FAIL_MEMORY(p);
}

bool level_files_find(const char *path, char *paths[LEVEL_NUMBERS]) {
    memset(paths, 0, LEVEL_NUMBERS * sizeof *paths);
    sibling_search search = {.path = path, .found = paths};
    char folder[PATH_SIZE];
    path_folder(path, folder);
    problem p; /* A folder that cannot be listed has no siblings to give. */
    return !match_any_file(path_name(path), &search.own) || folder_each(folder, consider_sibling, &search, &p) ||
           p.status != STATUS_MACHINE;
}
