#include "base/outputs.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/json.h"

bool output_set_create(output_set *set, problem *p) {
    set->files = json_object();
    return set->files || FAIL_MEMORY(p);
}

void output_set_destroy(output_set *set) {
    json_decref(set->files);
    set->files = NULL;
}

bool output_set_add(output_set *set, const char *flag, const char *path, problem *p) {
    file_identity identity;
    return !path_identify(path, &identity) ||
           json_object_set_new(set->files, identity.text, json_sprintf("%s (%s)", text_printable(path).text, flag)) ==
               0 ||
           FAIL_MEMORY(p);
}

static bool matches_any(const char *name, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

bool output_set_add_folder(output_set *set, const char *flag, const char *folder, const char *const *patterns,
                           problem *p) {
    DIR *entries = opendir(folder);
    bool ok = true;
    for (const struct dirent *entry; ok && entries && (entry = readdir(entries)) != NULL;) {
        char path[PATH_SIZE];
        struct stat info;
        if (!matches_any(entry->d_name, patterns))
            continue;
        ok = path_join(path, folder, entry->d_name, p) && output_set_add(set, flag, path, p);
        if (ok && lstat(path, &info) == 0 && S_ISLNK(info.st_mode))
            ok = FAIL(p, STATUS_BAD_INPUT,
                      "%s is a link, and %s would overwrite the file that it leads to; choose another folder", path,
                      flag);
    }
    if (entries)
        closedir(entries);
    return ok;
}

bool output_set_spare(const output_set *set, const char *input, problem *p) {
    file_identity identity;
    const json_t *clash = path_identify(input, &identity) ? json_object_get(set->files, identity.text) : NULL;
    return !clash || FAIL(p, STATUS_BAD_INPUT, "%s would overwrite the input %s; give the output a name of its own",
                          json_string_value(clash), input);
}
