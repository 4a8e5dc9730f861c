#include "cli/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "base/home.h"

enum {
    MAX_PARTS = 4
};

typedef struct parts {
    char text[256];
    const char *items[MAX_PARTS];
    size_t count; /* 0 if the text is too long or has too many. */
} parts;

static void split(const char *text, const char *separators, parts *out) {
    *out = (parts){0};
    if (snprintf(out->text, sizeof out->text, "%s", text) >= (int)sizeof out->text)
        return;
    for (char *at = out->text; out->count < MAX_PARTS; *at++ = '\0') {
        out->items[out->count++] = at;
        at += strcspn(at, separators);
        if (!*at)
            return;
    }
    out->count = 0;
}

/* A count, a number, a size or a point. */
static bool parse_numbers(const flag *f, const char *text, void *field, problem *p) {
    bool whole = f->type == FLAG_COUNT || f->type == FLAG_SIZE;
    size_t count = 1u + (f->type == FLAG_SIZE) + 2u * (f->type == FLAG_POINT);
    parts numbers = {.items = {text}, .count = 1};
    if (count > 1)
        split(text, f->type == FLAG_SIZE ? "xX" : ",", &numbers);
    if (numbers.count != count)
        return FAIL(p, STATUS_BAD_INPUT, "%s must have the form %s, not \"%s\"", f->name, f->value, text);
    for (size_t i = 0; i < count; i++) {
        double value;
        char subject[64];
        snprintf(subject, sizeof subject, "%s%s", count > 1 ? "each part of " : "", f->name);
        if (!range_parse((range){f->min, f->max, whole}, numbers.items[i], subject, &value, p))
            return false;
        if (whole)
            ((uint32_t *)field)[i] = (uint32_t)value;
        else
            ((double *)field)[i] = value;
    }
    return true;
}

static bool add_path(const flag *f, const char *text, path_list *list, problem *p) {
    if (strcmp(f->value, "DIR") == 0 && !path_is_folder(text))
        return FAIL(p, STATUS_BAD_INPUT, "%s %s: there is no such folder", f->name, text);
    const char **items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items)
        return FAIL_MEMORY(p);
    items[list->count++] = text;
    list->items = items;
    return true;
}

static bool set_flag(const flag *f, const char *text, arguments *a, problem *p) {
    void *field = (char *)a + f->offset;
    if (f->type == FLAG_SWITCH) {
        *(bool *)field = true;
        return !text || FAIL(p, STATUS_BAD_INPUT, "%s takes no value", f->name);
    }
    if (!text || !*text)
        return FAIL(p, STATUS_BAD_INPUT, "%s needs a value: %s %s", f->name, f->name, f->value);
    if (f->type == FLAG_TEXT) {
        *(const char **)field = text;
        return true;
    }
    if (f->type == FLAG_PATHS)
        return add_path(f, text, field, p);
    if (f->type != FLAG_CHOICE)
        return parse_numbers(f, text, field, p);
    parts names;
    split(f->value, "|", &names);
    return name_choose(text, names.items, names.count, f->name, field, p);
}

static bool find_flag(uint32_t command, const char *name, size_t *index, problem *p) {
    name_search search = {.given = strcmp(name, "-h") == 0 ? "--help" : name};
    for (*index = 0; flag_at(*index); ++*index)
        if (flag_at(*index)->commands & command && name_offer(&search, flag_at(*index)->name))
            return true;
    if (strcmp(name, "-o") == 0 && command & (FOR_RUN | FOR_COMPARE | FOR_CHECK | FOR_SWEEP))
        search.nearest = "--out";
    if (strncmp(name, "--out", 5) == 0 &&
        command & (FOR_SHOT | FOR_PLOT | FOR_GENERATE | FOR_SIMPLIFY | FOR_DIFF | FOR_REPORT))
        search.nearest = "-o";
    if (strcmp(name, "--methods") == 0 && command == FOR_COMPARE)
        return FAIL(p, STATUS_BAD_INPUT, "compare takes no --methods: lodbench compare CANDIDATE BASELINE");
    return name_refuse(&search, "flag", p);
}

/* Takes "--name value" or "--name=value". Returns how many words it used, or 0 on failure. */
static int parse_flag(uint32_t command, const char *word, const char *next, arguments *a, problem *p) {
    char name[128];
    size_t length = strcspn(word, "="), index;
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    if (!find_flag(command, name, &index, p))
        return 0;
    a->given |= (uint64_t)1 << index;
    const char *value = word[length] ? word + length + 1 : NULL;
    bool takes_next = !value && flag_at(index)->type != FLAG_SWITCH && next && strncmp(next, "--", 2) != 0;
    value = takes_next ? next : value;
    static const char *const list_flags[SWEEP_LISTS] = SWEEP_LIST_FLAGS;
    for (size_t list = 0; command == FOR_SWEEP && value && list < SWEEP_LISTS; list++) {
        if (strcmp(name, list_flags[list]) == 0) {
            a->lists[list] = value;
            return 1 + takes_next;
        }
    }
    return set_flag(flag_at(index), value, a, p) ? 1 + takes_next : 0;
}

bool arguments_parse(uint32_t command, int count, char *const *words, arguments *a, problem *p) {
    *a = (arguments){.operands = calloc((size_t)count + 1, sizeof(const char *))};
    if (!a->operands)
        return FAIL_MEMORY(p);
    for (size_t i = 0; flag_at(i); i++)
        if (flag_at(i)->initial && !set_flag(flag_at(i), flag_at(i)->initial, a, p))
            return false;
    bool flags_over = false;
    for (int i = 0, used = 1; i < count; i += used) {
        used = 1;
        if (flags_over || words[i][0] != '-')
            a->operands[a->operand_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            flags_over = true;
        else
            used = parse_flag(command, words[i], i + 1 < count ? words[i + 1] : NULL, a, p);
        if (!used)
            return false;
    }
    for (size_t i = 0; !a->help && !a->version && flag_at(i); i++)
        if (flag_at(i)->required_by & command && !(a->given >> i & 1))
            return FAIL(p, STATUS_BAD_INPUT, "%s %s is missing", flag_at(i)->name, flag_at(i)->value);
    return true;
}

void arguments_destroy(arguments *a) {
    free(a->operands);
    free(a->plugins.items);
    free(a->rules.allow_dirs.items);
    output_set_destroy(&a->rules.outputs);
    *a = (arguments){0};
}

const char *arguments_text(const arguments *a, const flag *f) {
    return *(const char *const *)((const char *)a + f->offset);
}

bool arguments_given(const arguments *a, const char *flag_name) {
    for (size_t i = 0; flag_at(i); i++)
        if (strcmp(flag_at(i)->name, flag_name) == 0)
            return a->given >> i & 1;
    return false;
}

bool arguments_set(arguments *a, const char *flag_name, const char *text, problem *p) {
    size_t index;
    return find_flag(FOR_ALL, flag_name, &index, p) && set_flag(flag_at(index), text, a, p);
}

bool arguments_check_output(const arguments *a, const char *ending, problem *p) {
    if (strchr(path_name(a->output), '.') && !text_ends_with(a->output, ending))
        return FAIL(p, STATUS_BAD_INPUT, "-o %s: this command writes only %s files", a->output, ending);
    return output_probe(a->output, p);
}

static bool flag_from_json(const flag *f, const json_t *value, arguments *a, problem *p) {
    char number[32];
    snprintf(number, sizeof number, "%.17g", json_number_value(value));
    if (!value && f->optional)
        return true;
    if (json_is_null(value) && !f->initial && f->type != FLAG_COUNT)
        return true;
    if (f->type == FLAG_SWITCH && json_is_boolean(value))
        return json_is_false(value) || set_flag(f, NULL, a, p);
    if (f->type == FLAG_TEXT || f->type == FLAG_CHOICE ? json_is_string(value) : json_is_number(value))
        return set_flag(f, json_is_string(value) ? json_string_value(value) : number, a, p);
    return FAIL(p, STATUS_BAD_INPUT, "the setting \"%s\" is missing or has the wrong type", f->saved);
}

/* The document keeps the expanded path, for the arguments to point to. */
static bool expand_setting(const reader *settings, const flag *f) {
    const char *stored = json_string_value(json_object_get(settings->json, f->saved));
    char path[PATH_SIZE];
    return f->type != FLAG_TEXT || !stored ||
           (home_expand(stored, path, settings->problem) &&
            (json_object_set_new(settings->json, f->saved, json_string_nocheck(path)) == 0 ||
             FAIL_MEMORY(settings->problem)));
}

bool arguments_from_settings(const reader *settings, arguments *a) {
    for (size_t i = 0; flag_at(i); i++) {
        const flag *f = flag_at(i);
        if (f->saved && !(a->given >> i & 1) &&
            !(expand_setting(settings, f) &&
              flag_from_json(f, json_object_get(settings->json, f->saved), a, settings->problem)))
            return reader_blame(settings, f->saved);
    }
    a->duration = 0; /* The stored laps are what it came to. */
    a->given = UINT64_MAX;
    return reader_require(settings, "width", JSON_REAL) && reader_require(settings, "height", JSON_REAL) &&
           read_count(settings, "width", 1, MAX_PICTURE_SIDE, &a->size[0]) &&
           read_count(settings, "height", 1, MAX_PICTURE_SIDE, &a->size[1]);
}

static json_t *path_to_json(const char *path) {
    if (!path)
        return json_null();
    char stored[PATH_SIZE + 2]; /* A folder that is really named "~" must not be read back as the home folder. */
    snprintf(stored, sizeof stored, "%s%s", strncmp(path, "~/", 2) == 0 ? "./" : "", path);
    home_abbreviate(stored);
    return json_path(stored);
}

static json_t *flag_to_json(const flag *f, const void *field) {
    parts names;
    switch (f->type) {
    case FLAG_SWITCH:
        return json_boolean(*(const bool *)field);
    case FLAG_TEXT:
        return path_to_json(*(const char *const *)field);
    case FLAG_CHOICE:
        split(f->value, "|", &names);
        return json_string(names.items[*(const uint32_t *)field]);
    case FLAG_NUMBER: /* One below its range was not given. */
        return *(const double *)field < f->min ? json_null() : json_real(*(const double *)field);
    default:
        return json_integer(*(const uint32_t *)field);
    }
}

json_t *arguments_to_settings(const arguments *a) {
    json_t *settings = json_object();
    for (size_t i = 0; flag_at(i); i++)
        if (flag_at(i)->saved)
            json_object_set_new(settings, flag_at(i)->saved,
                                flag_to_json(flag_at(i), (const char *)a + flag_at(i)->offset));
    json_object_set_new(settings, "width", json_integer(a->size[0]));
    json_object_set_new(settings, "height", json_integer(a->size[1]));
    return settings;
}
