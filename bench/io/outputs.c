#include "io/outputs.h"

#include "io/json.h"
#include "platform/folders.h"

bool output_set_copy(const output_set *from, output_set *set, problem *p) {
    set->files = from->files ? json_copy(from->files) : json_object();
    return set->files || FAIL_MEMORY(p);
}

void output_set_destroy(output_set *set) {
    json_decref(set->files);
    set->files = NULL;
}

bool output_set_add(output_set *set, const char *flag, const char *path, problem *p) {
    file_info info = path_info(path);
    return info.kind != FILE_REGULAR ||
           json_object_set_new(set->files, info.identity, json_sprintf("%s (%s)", text_printable(path).text, flag)) ==
               0 ||
           FAIL_MEMORY(p);
}

typedef struct output_folder {
    output_set *set;
    const char *flag, *const *patterns;
} output_folder;

static bool add_entry(void *context, const char *path, const char *name, problem *p) {
    const output_folder *folder = context;
    const char *const *pattern = folder->patterns;
    while (*pattern && !name_has_pattern(name, *pattern))
        pattern++;
    if (*pattern && path_info(path).is_link)
        return FAIL(p, STATUS_BAD_INPUT,
                    "%s is a link, and %s would overwrite the file that it leads to; choose another folder", path,
                    folder->flag);
    return !*pattern || output_set_add(folder->set, folder->flag, path, p);
}

bool output_set_add_folder(output_set *set, const char *flag, const char *folder, const char *const *patterns,
                           problem *p) {
    return !path_is_folder(folder) || folder_each(folder, add_entry, &(output_folder){set, flag, patterns}, p);
}

bool output_set_spare(const output_set *set, const char *input, problem *p) {
    const json_t *clash = json_object_get(set->files, path_info(input).identity);
    return !clash || FAIL(p, STATUS_BAD_INPUT, "%s would overwrite the input %s; give the output a name of its own",
                          json_string_value(clash), input);
}
