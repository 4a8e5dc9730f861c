#include "import/core/references.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "import/core/read_scope.h"
#include "io/text_stream.h"
#include "platform/folders.h"

/* Pipes and devices count, so that one outside the model's folders is refused and not passed over. */
static bool is_file(const char *path) {
    file_kind kind = path_info(path).kind;
    return kind == FILE_REGULAR || kind == FILE_SPECIAL;
}

/* Gives `wanted` the spelling of the first entry that differs from it only in case. That ends the search. */
static bool respell(void *wanted, const char *path, const char *name, problem *p) {
    (void)path, (void)p;
    if (SDL_strcasecmp(name, wanted) != 0)
        return true;
    memcpy(wanted, name, strlen(name));
    return false;
}

/* Appends to a folder, which is empty or ends in a slash, its entry of this name in any case. */
static bool append_entry(char path[PATH_SIZE], const char *name, size_t length) {
    size_t start = strlen(path);
    if (start + length + 2 > PATH_SIZE)
        return false;
    char folder[PATH_SIZE];
    path_folder(path, folder);
    text_append(path, PATH_SIZE, "%.*s", (int)length, name);
    if (!path_exists(path))
        folder_each(folder, respell, path + start, &(problem){0});
    return path_exists(path);
}

/* Follows `subfolder` and then `name` from the folder of `named_in`. */
static bool follow(const char *named_in, const char *subfolder, const char *name, char found[PATH_SIZE]) {
    char steps[PATH_SIZE];
    if (snprintf(steps, sizeof steps, "%s/%s", subfolder, name) >= PATH_SIZE)
        return false;
    snprintf(found, PATH_SIZE, "%.*s", (int)(path_name(named_in) - named_in), named_in);
    for (const char *step = steps + strspn(steps, "/"); *step;) {
        size_t length = strcspn(step, "/");
        if (!append_entry(found, step, length))
            return false;
        step += length + strspn(step + length, "/");
        text_append(found, PATH_SIZE, "%s", *step ? "/" : "");
    }
    return is_file(found);
}

static bool search(const char *named_in, const char *name, char found[PATH_SIZE]) {
    snprintf(found, PATH_SIZE, "%s", name);
    if (name[0] == '/' ? is_file(found) : follow(named_in, "", name, found))
        return true;
    bool exists = follow(named_in, "", path_name(name), found);
    for (size_t i = 0; !exists && i < TEXTURE_FOLDER_COUNT; i++) {
        char folder[PATH_SIZE];
        texture_folder(named_in, i, folder);
        exists = follow(named_in, folder, path_name(name), found);
    }
    return exists;
}

bool reference_find(raw_mesh *d, const char *named_in, const char *name, char found[PATH_SIZE]) {
    char slashed[PATH_SIZE], converted[PATH_SIZE];
    snprintf(slashed, sizeof slashed, "%s", name);
    for (char *c = strchr(slashed, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    text_name_to_utf8(slashed, converted, sizeof converted);
    if (d->refused ||
        !(search(named_in, slashed, found) || (strcmp(converted, slashed) != 0 && search(named_in, converted, found))))
        return false;
    d->refused = !load_admit(d->context, d->path, found, &d->refusal);
    return !d->refused && path_info(found).kind == FILE_REGULAR;
}

bool reference_size(const char *path, size_t max_size, size_t *size, problem *p) {
    file_info info = path_info(path);
    if (info.kind == FILE_ABSENT || info.kind == FILE_FOLDER)
        return FAIL_ERRNO(p, info.kind == FILE_FOLDER ? EISDIR : info.error, "cannot read", path);
    if (info.kind != FILE_REGULAR)
        return FAIL(p, STATUS_BAD_INPUT, "cannot read %s: it is not a regular file", path);
    *size = info.size;
    return info.size <= max_size ||
           FAIL(p, STATUS_BAD_INPUT, "%s is larger than %s", path, text_bytes((double)max_size).text);
}

bool reference_read(load_context *context, const char *path, size_t max_size, file_data *data, problem *p) {
    *data = (file_data){0};
    size_t size;
    if (!reference_size(path, max_size, &size, p))
        return false;
    if (size)
        return load_read(context, path, max_size, data, p);
    /* The kernel's own files have no size, and reading some of them waits for ever. */
    data->bytes = calloc(1, 1);
    return (data->bytes || FAIL_MEMORY(p)) && load_record(context, path, data, p);
}
