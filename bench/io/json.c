#include "io/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/text_stream.h"
#include "platform/home.h"

void json_explain_error(const char *name, const char *text, const json_error_t *error, problem *p) {
    int line = error->line > 0 ? error->line : 1;
    const char *cause = error->text, *token = text + (error->position > 0 ? error->position - 1 : 0), *before = token;
    bool syntax = json_error_code(error) == json_error_invalid_syntax ||
                  json_error_code(error) == json_error_end_of_input_expected;
    bool in_string = strstr(error->text, "near '\"") != NULL;
    int lines_back = 0;
    while (before > text && strchr(" \t\r\n", *--before))
        lines_back += *before == '\n';
    if (syntax && !in_string && (*token == '/' || *token == '#')) {
        cause = "it cannot hold comments; delete this one";
    } else if (syntax && !in_string && (*token == '}' || *token == ']') && *before == ',') {
        cause = "it allows no trailing comma; delete the one before the closing bracket";
        line -= lines_back;
    }
    problem_set(p, STATUS_BAD_INPUT, "%s:%d: not valid JSON: %s", name, line, cause);
}

static bool parse(document *doc, size_t size, problem *p) {
    json_error_t error;
    doc->root = json_loadb(doc->text, size, JSON_REJECT_DUPLICATES, &error);
    if (!doc->root) {
        json_explain_error(doc->name, doc->text, &error, p);
        return false;
    }
    return json_is_object(doc->root) ||
           FAIL(p, STATUS_BAD_INPUT, "%s:1: the file must hold one JSON object", doc->name);
}

bool document_parse(const char *name, const char *text, document *doc, problem *p) {
    *doc = (document){.name = name, .text = text_copy(text)};
    return doc->text ? parse(doc, strlen(text), p) : FAIL_MEMORY(p);
}

bool document_take(const char *name, file_data data, document *doc, problem *p) {
    bool decoded = text_decode(name, &data, p);
    *doc = (document){.name = name, .text = data.bytes};
    return decoded && parse(doc, data.size, p);
}

bool document_load(const char *path, document *doc, problem *p) {
    *doc = (document){.name = path};
    file_data data;
    return file_read(path, DOCUMENT_MAX_BYTES, &data, p) && document_take(path, data, doc, p);
}

void document_destroy(document *doc) {
    json_decref(doc->root);
    free(doc->text);
    *doc = (document){0};
}

/* jansson keeps no positions, but it keeps order. So a place is found by counting the keys and values before it in the
 * tree, and then as many tokens in the text. */
static bool count_tokens_before(json_t *json, const json_t *target, const char *target_key, size_t *count) {
    if (json == target && !target_key)
        return true;
    ++*count;
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach (json, key, child) {
        if (json == target && strcmp(key, target_key) == 0)
            return true;
        ++*count;
        if (count_tokens_before(child, target, target_key, count))
            return true;
    }
    json_array_foreach (json, index, child)
        if (count_tokens_before(child, target, target_key, count))
            return true;
    return false;
}

/* The text is valid JSON. */
static const char *skip_token(const char *at) {
    if (*at == '{' || *at == '[')
        return at + 1;
    if (*at != '"')
        return at + strcspn(at, " \t\r\n,]}");
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static size_t line_of_token(const char *text, size_t index) {
    size_t line = 1;
    for (const char *at = text; *at;) {
        if (strchr(" \t\r\n,:]}", *at))
            line += *at++ == '\n';
        else if (index-- == 0)
            break;
        else
            at = skip_token(at);
    }
    return line;
}

bool reader_blame(const reader *r, const char *key) {
    size_t count = 0;
    bool found = count_tokens_before(r->doc->root, r->json, key && json_object_get(r->json, key) ? key : NULL, &count);
    problem_prefix(r->problem, "%s:%zu", r->doc->name, found ? line_of_token(r->doc->text, count) : 1);
    return false;
}

static bool offer_all(name_search *search, const char *const *names) {
    for (; names && *names; names++)
        if (name_offer(search, *names))
            return true;
    return false;
}

bool reader_check_keys(const reader *r, const char *const *required, const char *const *optional) {
    const char *key;
    json_t *value;
    json_object_foreach (r->json, key, value) {
        name_search search = {.given = key};
        if (!offer_all(&search, required) && !offer_all(&search, optional))
            return name_refuse(&search, "key", r->problem) || reader_blame(r, key);
    }
    for (; required && *required; required++)
        if (!json_object_get(r->json, *required))
            return READER_FAIL(r, NULL, "the key \"%s\" is missing", *required);
    return true;
}

bool reader_check_format(const reader *r, uint32_t newest) {
    uint32_t format = 0;
    if (!read_count(r, "format", 1, UINT32_MAX, &format))
        return false;
    if (!format)
        return READER_FAIL(r, NULL, "the key \"format\" is missing; this lodbench writes \"format\": %u", newest);
    return format <= newest ||
           READER_FAIL(r, "format", "format %u needs a newer lodbench; this one reads up to %u", format, newest);
}

bool read_child(const reader *r, const char *key, json_type type, reader *child) {
    static const char *const names[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "a list", [JSON_STRING] = "a string"};
    *child = (reader){r->doc, json_object_get(r->json, key), r->problem};
    return !child->json || json_typeof(child->json) == type ||
           READER_FAIL(r, key, "\"%s\" must be %s", key, names[type]);
}

bool read_string(const reader *r, const char *key, const char **value) {
    reader child;
    if (!read_child(r, key, JSON_STRING, &child))
        return false;
    *value = child.json ? json_string_value(child.json) : *value;
    return true;
}

bool read_switch(const reader *r, const char *key, bool *value) {
    const json_t *json = json_object_get(r->json, key);
    *value = json ? json_is_true(json) : *value;
    return !json || json_is_boolean(json) || READER_FAIL(r, key, "\"%s\" must be true or false", key);
}

static bool check_number(const reader *r, const char *key, const json_t *json, range allowed) {
    char subject[64];
    snprintf(subject, sizeof subject, "\"%s\"", key);
    if (!json_is_number(json))
        return READER_FAIL(r, key, "%s must be a number%s", subject, json_is_string(json) ? ", without quotes" : "");
    return range_check(allowed, json_number_value(json), subject, r->problem) || reader_blame(r, key);
}

bool read_float(const reader *r, const char *key, range allowed, float *value) {
    const json_t *json = json_object_get(r->json, key);
    if (json && !check_number(r, key, json, allowed))
        return false;
    *value = json ? (float)json_number_value(json) : *value;
    return true;
}

bool read_count(const reader *r, const char *key, uint32_t min, uint32_t max, uint32_t *value) {
    const json_t *json = json_object_get(r->json, key);
    if (json && !check_number(r, key, json, (range){min, max, true}))
        return false;
    *value = json ? (uint32_t)json_number_value(json) : *value;
    return true;
}

bool read_floats(const reader *r, const char *key, range allowed, size_t count, float *values) {
    const json_t *list = json_object_get(r->json, key);
    if (list && json_array_size(list) != count)
        return READER_FAIL(r, key, "\"%s\" must be a list of %zu numbers", key, count);
    for (size_t i = 0; list && i < count; i++) {
        if (!check_number(r, key, json_array_get(list, i), allowed))
            return false;
        values[i] = (float)json_number_value(json_array_get(list, i));
    }
    return true;
}

bool read_element(const reader *r, size_t index, reader *element) {
    *element = (reader){r->doc, json_array_get(r->json, index), r->problem};
    return json_is_object(element->json) || READER_FAIL(r, NULL, "item %zu of this list must be an object", index + 1);
}

json_t *json_at(const json_t *json, const char *path) {
    size_t length = strcspn(path, ".");
    json_t *child = json_object_getn(json, path, length);
    return path[length] ? json_at(child, path + length + 1) : child;
}

double json_number_at(const json_t *json, const char *path) {
    return json_number_value(json_at(json, path));
}

const char *json_text_at(const json_t *json, const char *path) {
    const char *text = json_string_value(json_at(json, path));
    return text ? text : "";
}

bool json_agree(const json_t *a, const json_t *b, const char *path) {
    const json_t *x = json_at(a, path), *y = json_at(b, path);
    if (json_is_number(x) && json_is_number(y)) /* Files keep twelve digits. */
        return fabs(json_number_value(x) - json_number_value(y)) <= 1e-11 * fabs(json_number_value(x));
    return x == y || json_equal(x, y);
}

json_t *json_printable(const char *text) {
    if (!text)
        return json_null();
    size_t size = TEXT_ESCAPE_GROWTH * strlen(text) + 1;
    char *escaped = malloc(size);
    if (escaped)
        text_escape(text, escaped, size);
    json_t *json = json_string(escaped);
    free(escaped);
    return json;
}

json_t *json_path(const char *path) {
    json_t *exact = json_string(path);
    return exact ? exact : json_printable(path);
}

json_t *json_without_home(const char *text) {
    char *copy = text_copy(text);
    if (copy)
        home_abbreviate(copy);
    json_t *json = copy ? json_path(copy) : NULL;
    free(copy);
    return json;
}

/* jansson escapes only the controls below a space, and never splits a character between two calls. */
static int write_escaped(const char *bytes, size_t size, void *file) {
    for (size_t at = 0, length; at < size; at += length) {
        unsigned control = 0;
        length = (unsigned char)bytes[at] < 0x7f ? 1 : text_character(bytes + at, &control);
        if (!length)
            return -1;
        if (control)
            fprintf(file, "\\u%04x", control);
        else
            fwrite(bytes + at, 1, length, file);
    }
    return 0;
}

void json_write(const json_t *json, FILE *file) {
    json_dump_callback(json, write_escaped, file, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', file);
}
