#include "cli/options/arguments.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_PARTS = 8,
    QUICK_WIDTH = 640,
    QUICK_HEIGHT = 360,
    QUICK_QUALITY_FRAMES = 6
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
    if (field == &a->run.settings.copies && (a->run.grows = strcmp(text, "auto") == 0)) {
        a->run.settings.copies = 0;
        return true;
    }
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
    if (strcmp(name, "-o") == 0 && command & (FOR_RUN | FOR_COMPARE | FOR_CHECK | FOR_SWEEP | FOR_AUDIT))
        search.nearest = "--out";
    if (strncmp(name, "--out", 5) == 0 &&
        command & (FOR_SHOT | FOR_PLOT | FOR_GENERATE | FOR_SIMPLIFY | FOR_DIFF | FOR_REPORT | FOR_TUNE | FOR_PROFILE))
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
    a->given[index] = true;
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

/* What some flags imply for others that were not given. */
static void apply_implications(uint32_t command, arguments *a) {
    run_settings *settings = &a->run.settings;
    if (!arguments_given(a, "--scene"))
        settings->scene = command == FOR_CHECK ? NULL : settings->model ? "crowd" : settings->scene;
    if (a->run.quick && !arguments_given(a, "--quality-frames"))
        settings->quality_frames = QUICK_QUALITY_FRAMES;
    if (a->run.quick && !arguments_given(a, "--size"))
        memcpy(settings->size, (const uint32_t[]){QUICK_WIDTH, QUICK_HEIGHT}, sizeof settings->size);
    if (arguments_given(a, "--quality-frames") && !settings->flip_frames)
        settings->flip_frames = settings->quality_frames;
    if (!arguments_given(a, "--warmup"))
        settings->warmup = SETTINGS_TIMED_WARMUP;
    a->run.needs_materials = command & (FOR_COMPARE | FOR_CHECK) && !a->allow_missing;
}

static bool refuse_growth(const arguments *a, problem *p) {
    return !a->run.grows || FAIL(p, STATUS_BAD_INPUT, "--copies auto is for run and compare; give a number");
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
        if (flag_at(i)->required_by & command && !a->given[i])
            return FAIL(p, STATUS_BAD_INPUT, "%s %s is missing", flag_at(i)->name, flag_at(i)->value);
    apply_implications(command, a);
    return command & (FOR_RUN | FOR_COMPARE) || refuse_growth(a, p);
}

void arguments_destroy(arguments *a) {
    free(a->operands);
    free(a->run.plugins.items);
    free(a->run.profiles.items);
    free(a->run.rules.allow_dirs.items);
    output_set_destroy(&a->run.rules.outputs);
    *a = (arguments){0};
}

const char *arguments_text(const arguments *a, const flag *f) {
    return *(const char *const *)((const char *)a + f->offset);
}

bool arguments_given(const arguments *a, const char *flag_name) {
    for (size_t i = 0; flag_at(i); i++)
        if (strcmp(flag_at(i)->name, flag_name) == 0)
            return a->given[i];
    return false;
}

bool arguments_set(arguments *a, const char *flag_name, const char *text, problem *p) {
    size_t index;
    return find_flag(FOR_ALL, flag_name, &index, p) && set_flag(flag_at(index), text, a, p) && refuse_growth(a, p);
}

bool arguments_check_output(const arguments *a, const char *ending, problem *p) {
    if (strchr(path_name(a->output), '.') && !text_ends_with(a->output, ending))
        return FAIL(p, STATUS_BAD_INPUT, "-o %s: this command writes only %s files", a->output, ending);
    return output_probe(a->output, p);
}

bool flag_is_setting(const flag *f) {
    return f->offset - offsetof(arguments, run.settings) < sizeof(run_settings);
}

bool flag_format_setting(const flag *f, const run_settings *settings, long_text *value) {
    assert(flag_is_setting(f));
    const void *member = (const char *)settings + f->offset - offsetof(arguments, run.settings);
    const uint32_t *counts = member;
    parts names;
    *value->text = '\0';
    if (f->type == FLAG_SWITCH)
        return *(const bool *)member;
    if (f->type == FLAG_TEXT && *(const char *const *)member) {
        snprintf(value->text, sizeof value->text, "%s", *(const char *const *)member);
    } else if (f->type == FLAG_NUMBER && *(const double *)member >= f->min) {
        snprintf(value->text, sizeof value->text, "%.15g", *(const double *)member);
    } else if (f->type == FLAG_COUNT && *counts >= f->min && *counts <= f->max) {
        snprintf(value->text, sizeof value->text, "%u", *counts);
    } else if (f->type == FLAG_SIZE) {
        snprintf(value->text, sizeof value->text, "%ux%u", counts[0], counts[1]);
    } else if (f->type == FLAG_CHOICE) {
        split(f->value, "|", &names);
        snprintf(value->text, sizeof value->text, "%s", names.items[*counts]);
    }
    /* A default goes unsaid, but not the scene's: --model alone would imply another. */
    return *value->text &&
           (f->type == FLAG_TEXT || f->type == FLAG_SIZE || !f->initial || strcmp(f->initial, value->text) != 0);
}
