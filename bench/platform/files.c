#include "platform/files.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

/* Reads until the end, since a pipe has no size to ask for. Returns an errno value. */
static int read_all(FILE *file, size_t max_size, file_data *data) {
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *bytes = realloc(data->bytes, capacity + 1);
        if (!bytes)
            return ENOMEM;
        data->bytes = bytes;
        data->size += fread(bytes + data->size, 1, capacity - data->size, file);
        bytes[data->size] = '\0';
        if (ferror(file))
            return errno ? errno : EIO;
        if (data->size < capacity || data->size > max_size)
            return 0;
    }
}

bool file_read(const char *path, size_t max_size, file_data *data, problem *p) {
    *data = (file_data){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL_ERRNO(p, errno, "cannot read", path);
    int error = read_all(file, max_size, data);
    fclose(file);
    if (!error && data->size <= max_size)
        return true;
    free(data->bytes);
    *data = (file_data){0};
    if (error)
        return FAIL_ERRNO(p, error, "cannot read", path);
    return FAIL(p, STATUS_BAD_INPUT, "%s is larger than %s", path, text_bytes((double)max_size).text);
}

file_info path_info(const char *path) {
    struct stat status;
    file_info info = {0};
    bool found = lstat(path, &status) == 0;
    info.is_link = found && S_ISLNK(status.st_mode);
    if (!found || (info.is_link && stat(path, &status) != 0)) {
        info.error = errno;
        return info;
    }
    info.kind = S_ISREG(status.st_mode) ? FILE_REGULAR : S_ISDIR(status.st_mode) ? FILE_FOLDER : FILE_SPECIAL;
    info.size = (uint64_t)status.st_size;
    snprintf(info.identity, sizeof info.identity, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return info;
}

bool path_exists(const char *path) {
    file_info info = path_info(path);
    return info.kind != FILE_ABSENT || info.is_link;
}

bool path_is_folder(const char *path) {
    return path_info(path).kind == FILE_FOLDER;
}

bool paths_are_one_file(const char *a, const char *b) {
    file_info first = path_info(a);
    return first.kind != FILE_ABSENT && strcmp(first.identity, path_info(b).identity) == 0;
}

bool path_resolve(const char *path, char resolved[PATH_SIZE]) {
    _Static_assert(PATH_SIZE >= PATH_MAX, "realpath may write that much");
    return realpath(path, resolved) != NULL;
}

bool name_has_pattern(const char *name, const char *pattern) {
    return fnmatch(pattern, name, 0) == 0;
}

FILE *memory_stream_open(char **text, size_t *size) {
    return open_memstream(text, size);
}

bool path_join(char joined[PATH_SIZE], const char *folder, const char *name, problem *p) {
    int length = snprintf(joined, PATH_SIZE, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name);
    return length < PATH_SIZE || FAIL(p, STATUS_BAD_INPUT, "the path is too long: %.200s...", folder);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_folder(const char *path, char folder[PATH_SIZE]) {
    int length = (int)(path_name(path) - path);
    snprintf(folder, PATH_SIZE, "%.*s", length ? length : 1, length ? path : ".");
}

/* Renaming over a device or a pipe would replace it, so those are written directly. */
static bool is_special(const char *path) {
    file_kind kind = path_info(path).kind;
    return kind == FILE_SPECIAL || kind == FILE_FOLDER;
}

bool output_open(const char *path, output *out, problem *p) {
    *out = (output){0};
    bool special = is_special(path);
    char *target = special ? NULL : realpath(path, NULL); /* Write through a link, and keep the link. */
    int length = snprintf(out->path, sizeof out->path, "%s", target ? target : path);
    free(target);
    if (length >= PATH_SIZE)
        return FAIL(p, STATUS_BAD_INPUT, "the path is too long: %.200s...", path);
    if (!special) {
        snprintf(out->temporary, sizeof out->temporary, "%s.%ld.tmp", out->path, (long)getpid());
        unlink(out->temporary); /* A link of that name must not be followed. */
    }
    out->file = special ? fopen(path, "wb") : fopen(out->temporary, "wbx");
    return out->file || FAIL_ERRNO(p, errno, "cannot write", path);
}

/* Closes the file with its bytes on the disk. Returns an errno value. */
static int finish(output *out) {
    bool written =
        fflush(out->file) == 0 && !ferror(out->file) && (!out->temporary[0] || fsync(fileno(out->file)) == 0);
    int error = errno ? errno : EIO;
    if (fclose(out->file) != 0 && written)
        return errno;
    return written ? 0 : error;
}

bool output_commit(output *out, problem *p) {
    int error = finish(out);
    if (!error && out->temporary[0] && rename(out->temporary, out->path) != 0)
        error = errno;
    if (error && out->temporary[0])
        remove(out->temporary);
    return !error || FAIL_ERRNO(p, error, "cannot write", out->path);
}

void output_discard(output *out) {
    fclose(out->file);
    if (out->temporary[0])
        remove(out->temporary);
}

bool file_copy(const char *from, const char *to, problem *p) {
    file_data data;
    output out;
    bool ok = file_read(from, SIZE_MAX / 4, &data, p) && output_open(to, &out, p);
    if (ok)
        fwrite(data.bytes, 1, data.size, out.file);
    free(data.bytes);
    return ok && output_commit(&out, p);
}

bool output_probe(const char *path, problem *p) {
    if (is_special(path) && !path_is_folder(path))
        return true;
    output out;
    if (!output_open(path, &out, p))
        return false;
    fputc('\n', out.file);
    int error = finish(&out);
    remove(out.temporary);
    return !error || FAIL_ERRNO(p, error, "cannot write", path);
}
