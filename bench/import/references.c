#include "import/references.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/text.h"
#include "import/read_scope.h"

/* Pipes and devices count, so that one outside the model's folders is refused and not passed over. */
static bool is_file(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && !S_ISDIR(info.st_mode);
}

/* Appends to a folder, which is empty or ends in a slash, its entry of this name in any case. */
static bool append_entry(char path[PATH_SIZE], const char *name) {
    size_t length = strlen(path);
    if (length + strlen(name) + 2 > PATH_SIZE)
        return false;
    memcpy(path + length, name, strlen(name) + 1);
    if (path_exists(path))
        return true;
    path[length] = '\0';
    DIR *folder = opendir(length ? path : ".");
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcasecmp(entry->d_name, name) == 0 && (!path[length] || strcmp(entry->d_name, path + length) < 0))
            memcpy(path + length, entry->d_name, strlen(name) + 1);
    closedir(folder);
    return path[length] != '\0';
}

/* Follows `subfolder` and then `name` from the folder of `named_in`. */
static bool follow(const char *named_in, const char *subfolder, const char *name, char found[PATH_SIZE]) {
    char steps[PATH_SIZE], *rest = NULL;
    if (snprintf(steps, sizeof steps, "%s/%s", subfolder, name) >= PATH_SIZE)
        return false;
    snprintf(found, PATH_SIZE, "%.*s", (int)(path_name(named_in) - named_in), named_in);
    for (const char *step = strtok_r(steps, "/", &rest); step;) {
        if (!append_entry(found, step))
            return false;
        step = strtok_r(NULL, "/", &rest);
        text_append(found, PATH_SIZE, "%s", step ? "/" : "");
    }
    return is_file(found);
}

/* Old Windows programs write names in Latin-1, and the files have since been given names in UTF-8. */
static void latin1_to_utf8(const char *name, char converted[PATH_SIZE]) {
    size_t length = 0;
    for (const unsigned char *c = (const unsigned char *)name; *c && length + 3 < PATH_SIZE; c++) {
        if (*c >= 0x80)
            converted[length++] = (char)(0xc0 | *c >> 6);
        converted[length++] = (char)(*c >= 0x80 ? *c & 0xbf : *c);
    }
    converted[length] = '\0';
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

bool reference_find(draft *d, const char *named_in, const char *name, char found[PATH_SIZE]) {
    char slashed[PATH_SIZE], converted[PATH_SIZE];
    snprintf(slashed, sizeof slashed, "%s", name);
    for (char *c = strchr(slashed, '\\'); c; c = strchr(c, '\\'))
        *c = '/';
    latin1_to_utf8(slashed, converted);
    if (d->refused ||
        !(search(named_in, slashed, found) || (strcmp(converted, slashed) != 0 && search(named_in, converted, found))))
        return false;
    d->refused = !load_admit(d->context, d->path, found, &d->refusal);
    return !d->refused && path_identify(found, &(file_identity){0});
}

bool reference_size(const char *path, size_t max_size, size_t *size, problem *p) {
    struct stat info;
    if (stat(path, &info) != 0)
        return FAIL_ERRNO(p, errno, "cannot read", path);
    if (S_ISDIR(info.st_mode))
        return FAIL_ERRNO(p, EISDIR, "cannot read", path);
    if (!S_ISREG(info.st_mode))
        return FAIL(p, STATUS_BAD_INPUT, "cannot read %s: it is not a regular file", path);
    *size = (size_t)info.st_size;
    return (uint64_t)info.st_size <= max_size ||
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
