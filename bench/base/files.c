#include "base/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "base/text_stream.h"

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

static bool convert_utf16(file_data *data) {
    const unsigned char *in = (const unsigned char *)data->bytes;
    size_t high = in[0] == 0xff, size = 0; /* Where in each pair the high byte is. */
    char *out = malloc(data->size / 2 * 3 + 1);
    for (size_t i = 2; out && i + 1 < data->size; i += 2) {
        uint32_t code = (uint32_t)in[i + high] << 8 | in[i + !high];
        if (code >> 10 == 0xd800 >> 10 && i + 3 < data->size) {
            i += 2;
            code = 0x10000 + ((code & 0x3ff) << 10 | (in[i + high] & 3u) << 8 | in[i + !high]);
        }
        size += utf8_encode(code, out + size);
    }
    if (out)
        out[size] = '\0';
    free(data->bytes);
    *data = (file_data){out, size};
    return out != NULL;
}

bool file_decode_text(file_data *data, problem *p) {
    if (strncmp(data->bytes, "\xff\xfe", 2) == 0 || strncmp(data->bytes, "\xfe\xff", 2) == 0)
        return convert_utf16(data) || FAIL_MEMORY(p);
    if (strncmp(data->bytes, "\xef\xbb\xbf", 3) == 0) {
        data->size -= 3;
        memmove(data->bytes, data->bytes + 3, data->size + 1);
    }
    return true;
}

bool path_exists(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0;
}

bool paths_are_one_file(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool path_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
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

bool path_identify(const char *path, file_identity *identity) {
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return false;
    snprintf(identity->text, sizeof identity->text, "%jx:%jx", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
    return true;
}

bool folder_make(const char *path, problem *p) {
    char partial[PATH_SIZE];
    if (!path_join(partial, path, "", p))
        return false;
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int error = mkdir(partial, 0777) == 0 ? 0 : errno;
        if (error && !path_is_folder(partial))
            return FAIL_ERRNO(p, error == EEXIST ? ENOTDIR : error, "cannot make the folder", path);
        *slash = '/';
    }
    return true;
}

/* Renaming over a device or a pipe would replace it, so those are written directly. */
static bool is_special(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && !S_ISREG(info.st_mode);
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
