/* JSON documents whose errors give the file and the line, and small helpers for writing JSON. */
#ifndef IO_JSON_H
#define IO_JSON_H

#include <stdio.h>

#include <jansson.h>

#include "base/text.h"
#include "platform/files.h"

#define DOCUMENT_MAX_BYTES 256000000u

typedef struct document {
    const char *name; /* For messages. */
    char *text;
    json_t *root; /* An object. */
} document;

/* Destroy the document even if these fail. `name` and `path` must outlive it. */
bool document_parse(const char *name, const char *text, document *doc, problem *p);
bool document_load(const char *path, document *doc, problem *p);
bool document_take(const char *name, file_data data, document *doc, problem *p); /* It then owns the file's bytes. */
void document_destroy(document *doc);

/* Sets the problem for a `text` that jansson refused. It names comments and trailing commas, which jansson does not. */
void json_explain_error(const char *name, const char *text, const json_error_t *error, problem *p);

/* An object or array being read, and where its errors go. */
typedef struct reader {
    const document *doc;
    json_t *json;
    problem *problem;
} reader;

/* Always false. Puts "file:line: " before the problem's message, for the reader's `key`, or with NULL for the reader.
 */
bool reader_blame(const reader *r, const char *key);
#define READER_FAIL(r, key, ...) (problem_set((r)->problem, STATUS_BAD_INPUT, __VA_ARGS__), reader_blame(r, key), false)

/* Both lists end with NULL. Refuses a key that is in neither, and then a required one that is missing. */
bool reader_check_keys(const reader *r, const char *const *required, const char *const *optional);
#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Refuses a "format" that is missing, or newer than `newest`. */
bool reader_check_format(const reader *r, uint32_t newest);

/* These leave the value as it is when the key is missing; a missing child has NULL for its json. */
bool read_child(const reader *r, const char *key, json_type type, reader *child);
bool read_string(const reader *r, const char *key, const char **value);
bool read_switch(const reader *r, const char *key, bool *value);
bool read_float(const reader *r, const char *key, range allowed, float *value);
bool read_count(const reader *r, const char *key, uint32_t min, uint32_t max, uint32_t *value);
bool read_floats(const reader *r, const char *key, range allowed, size_t count, float *values);

/* An array's element, which must be an object. */
bool read_element(const reader *r, size_t index, reader *element);

/* Follows keys joined by dots, such as "fps.avg". Where there is nothing: NULL, 0 and "". */
json_t *json_at(const json_t *json, const char *path);
double json_number_at(const json_t *json, const char *path);
const char *json_text_at(const json_t *json, const char *path);

/* Whether the values at a path are equal, or both missing. 1 equals 1.0, since other tools rewrite one as the other. */
bool json_agree(const json_t *a, const json_t *b, const char *path);

/* A string from any bytes, escaped by text_escape; null for NULL. */
json_t *json_printable(const char *text);

/* The same, but exact wherever JSON allows, so that a program can open the file. */
json_t *json_path(const char *path);

/* The same with "~" for the home folder. */
json_t *json_without_home(const char *text);

/* Indented, with a final newline. Write errors stay in the stream. */
void json_write(const json_t *json, FILE *file);

#endif
