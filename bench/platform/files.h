/* Reading whole files, and writing them whole or not at all. */
#ifndef PLATFORM_FILES_H
#define PLATFORM_FILES_H

#include <stdio.h>

#include "base/problem.h"

#define PATH_SIZE 4096

typedef struct file_data {
    char *bytes; /* The caller frees them. A zero byte follows. */
    size_t size;
} file_data;

bool file_read(const char *path, size_t max_size, file_data *data, problem *p);

typedef enum file_kind {
    FILE_ABSENT,
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_SPECIAL /* A pipe, a device or a socket. */
} file_kind;

/* All but `is_link` describe what a link leads to. */
typedef struct file_info {
    file_kind kind;
    int error; /* Why it is absent: an errno value. */
    bool is_link;
    uint64_t size;
    char identity[40]; /* The same for every name of one file. It is text so that it can be a key. */
} file_info;

file_info path_info(const char *path);

/* The absolute path, with no links in it. It sets errno if it fails. */
bool path_resolve(const char *path, char resolved[PATH_SIZE]);

/* The pattern is a shell's. */
bool name_has_pattern(const char *name, const char *pattern);

/* A stream whose text is there, for the caller to free, once it is closed. */
FILE *memory_stream_open(char **text, size_t *size);

bool path_exists(const char *path);
bool paths_are_one_file(const char *a, const char *b);
bool path_is_folder(const char *path);
bool path_join(char joined[PATH_SIZE], const char *folder, const char *name, problem *p);

/* What follows the last slash. */
const char *path_name(const char *path);

/* What comes before that, or "." if nothing does. */
void path_folder(const char *path, char folder[PATH_SIZE]);

typedef struct path_list {
    const char **items;
    size_t count;
} path_list;

/* A file being written under a temporary name beside its own. */
typedef struct output {
    FILE *file;
    char path[PATH_SIZE], temporary[PATH_SIZE + 32]; /* No temporary for a device or a pipe. */
} output;

/* Follow a successful open with exactly one of commit and discard. */
bool output_open(const char *path, output *out, problem *p);
bool output_commit(output *out, problem *p);
void output_discard(output *out);

bool file_copy(const char *from, const char *to, problem *p);

/* Finds out before long work whether the file could be written, leaving nothing behind. */
bool output_probe(const char *path, problem *p);

#endif
