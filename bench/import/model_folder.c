#include "import/model_folder.h"

#include "import/asset.h"
#include "import/model_file.h"
#include "platform/folders.h"

typedef struct model_search {
    bool readable;
    json_t *paths;
} model_search;

/* Links to folders are not followed, since they can go round. */
static bool find_model(void *search, const char *path, const char *name, problem *p) {
    const model_search *s = search;
    file_info info = path_info(path);
    problem failure;
    if (name[0] == '.')
        return true;
    if (info.kind != FILE_FOLDER || info.is_link)
        return !(s->readable ? model_file_is_readable : model_file_has_ending)(path) || asset_is_later_level(path) ||
               json_array_append_new(s->paths, json_string_nocheck(path)) == 0 || FAIL_MEMORY(p);
    if (!folder_each(path, find_model, search, &failure))
        inform("warning: %s", failure.message);
    return true;
}

bool model_folder_list(const char *folder, bool readable, json_t *paths, problem *p) {
    return folder_each(folder, find_model, &(model_search){readable, paths}, p);
}
