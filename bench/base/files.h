/* Reading whole files, and writing them whole or not at all. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <stdio.h>

#include "base/problem.h"

#define PATH_SIZE 4096

typedef struct file_data {
    char *bytes; /* The caller frees them. A zero byte follows. */
    size_t size;
} file_data;

bool file_read(const char *path, size_t max_size, file_data *data, problem *p);

/* Makes it UTF-8 with no byte order mark, from UTF-8 or from UTF-16 that has one. */
bool file_decode_text(file_data *data, problem *p);

bool path_exists(const char *path);
bool paths_are_one_file(const char *a, const char *b);
bool path_is_folder(const char *path);
bool path_join(char joined[PATH_SIZE], const char *folder, const char *name, problem *p);

/* What follows the last slash. */
const char *path_name(const char *path);

/* What comes before that, or "." if nothing does. */
void path_folder(const char *path, char folder[PATH_SIZE]);

/* The same for every name of one file, links included. It is text so that it can be a key. */
typedef struct file_identity {
    char text[40];
} file_identity;

/* False unless the path leads to a regular file. */
bool path_identify(const char *path, file_identity *identity);

typedef struct path_list {
    const char **items;
    size_t count;
} path_list;

/* Makes the folder and any parents that it lacks. */
bool folder_make(const char *path, problem *p);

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
