#include "stage/method_spec.h"

#include <string.h>

#include "base/hash.h"
#include "platform/home.h"
#include "stage/plugin.h"

const lod_option spec_common_options[SPEC_COMMON_COUNT] = {
    [SPEC_PIXEL_ERROR] = {.name = "pixel-error",
                          .initial = 1,
                          .max = SETTINGS_MAX_PIXEL_ERROR,
                          .help = "this method's own --pixel-error"},
    [SPEC_HANDICAP] = {.name = "handicap",
                       .max = 1000,
                       .help = "spin for this percentage of each frame's time, to test a runner"},
    [SPEC_CULL_BELOW] = {.name = "cull-below",
                         .max = 10000,
                         .help = "drop objects that are fewer pixels across than this"},
    [SPEC_STREAM] = {.name = "stream",
                     .max = 1,
                     .whole = true,
                     .choices = (const char *const[]){"async", "sync"},
                     .help = "build a streaming scene's cells on a worker, or in the frame"},
};

/* Ends the text at the separator, and returns what follows it, or NULL if there is none. */
static char *cut(char *text, char separator) {
    char *at = strchr(text, separator);
    if (at)
        *at++ = '\0';
    return at;
}

static bool find_method(const char *name, method_spec *s, problem *p) {
    if (!*name)
        return FAIL(p, STATUS_BAD_INPUT, "a method's name is empty; is there a comma too many?");
    if (plugin_is_path(name)) {
        char path[PATH_SIZE];
        s->is_plugin = true;
        if (!home_expand(name, path, p))
            return false;
        s->def = lod_selector_def_default(plugin_load(path, &s->plugin_hash, p));
        s->name = s->def.method ? s->def.method->name : NULL;
        return s->name != NULL;
    }
    name_search search = {.given = name};
    const lod_method *method = NULL;
    for (uint32_t i = 0; !method && lod_method_at(i); i++)
        method = name_offer(&search, lod_method_at(i)->name) ? lod_method_at(i) : NULL;
    if (!method && !name_offer(&search, SPEC_ALIAS))
        return name_refuse(&search, "method", p);
    s->name = method ? method->name : SPEC_ALIAS;
    s->def = lod_selector_def_default(method ? method : lod_method_find(SPEC_ALIAS_OF));
    return true;
}

static bool parse_value(const lod_option *option, const char *text, double *value, problem *p) {
    if (!text)
        return FAIL(p, STATUS_BAD_INPUT, "%s needs a value, as in %s=%s", option->name, option->name,
                    option->choices ? option->choices[1] : "NUMBER");
    if (!option->choices)
        return range_parse((range){option->min, option->max, option->whole}, text, option->name, value, p);
    char kind[64];
    snprintf(kind, sizeof kind, "%s value", option->name);
    uint32_t index;
    bool ok = name_choose(text, option->choices, (size_t)option->max + 1, kind, &index, p);
    *value = index;
    return ok;
}

/* `given` has a bit for each option that has been set, the common ones first. */
static bool parse_option(char *text, method_spec *s, uint32_t *given, problem *p) {
    const char *value = cut(text, '=');
    name_search search = {.given = text};
    for (uint32_t i = 0; i < SPEC_COMMON_COUNT + s->def.method->option_count; i++) {
        bool common = i < SPEC_COMMON_COUNT;
        const lod_option *option = common ? &spec_common_options[i] : &s->def.method->options[i - SPEC_COMMON_COUNT];
        if (!name_offer(&search, option->name))
            continue;
        if (*given & 1u << i)
            return FAIL(p, STATUS_BAD_INPUT, "%s is given twice", option->name);
        *given |= 1u << i;
        return parse_value(option, value, common ? &s->common[i] : &s->def.setup.options[i - SPEC_COMMON_COUNT], p);
    }
    return name_refuse(&search, "option", p);
}

static bool parse_span(const char *text, size_t length, double pixel_error, method_spec *s, problem *p) {
    *s = (method_spec){.common[SPEC_PIXEL_ERROR] = pixel_error};
    char parts[sizeof s->text] = "";
    if (length >= sizeof parts)
        return FAIL(p, STATUS_BAD_INPUT, "the method \"%.40s...\" is longer than %zu characters", text,
                    sizeof parts - 1);
    memcpy(parts, text, length);
    if (!text_is_printable(parts) || strchr(parts, '"'))
        return FAIL(p, STATUS_BAD_INPUT, "a method must be plain UTF-8 without double quotes, unlike %s", parts);
    memcpy(s->text, text, length);
    home_abbreviate(s->text);
    memcpy(s->label, s->text, sizeof s->text);
    char *next = cut(parts, ':');
    if (!find_method(parts, s, p))
        return false;
    for (uint32_t given = 0; next;) {
        char *option = next;
        next = cut(option, ':');
        if (!parse_option(option, s, &given, p)) {
            problem_prefix(p, "%s", s->text);
            return false;
        }
    }
    return !spec_is_on(s, "async") || !spec_is_on(s, "every-frame") ||
           FAIL(p, STATUS_BAD_INPUT, "%s: every-frame keeps no old mesh for async to draw; choose one", s->text);
}

bool spec_parse(const char *text, double pixel_error, method_spec *s, problem *p) {
    return parse_span(text, strlen(text), pixel_error, s, p);
}

bool spec_list_add(spec_list *list, const char *text, double pixel_error, problem *p) {
    do {
        if (list->count == COUNT_OF(list->specs))
            return FAIL(p, STATUS_BAD_INPUT, "a run takes at most %zu methods", COUNT_OF(list->specs));
        text += strspn(text, " ");
        size_t length = strcspn(text, ",");
        method_spec *added = &list->specs[list->count++];
        if (!parse_span(text, length, pixel_error, added, p))
            return false;
        uint32_t appearance = 1;
        for (const method_spec *earlier = list->specs; earlier < added; earlier++)
            appearance += strcmp(earlier->text, added->text) == 0;
        if (appearance > 1)
            text_append(added->label, sizeof added->label, "#%u", appearance);
        text += length;
    } while (*text++ == ',');
    return true;
}

static bool add_typed_plugin(spec_list *list, const char *stored_spec, const path_list *typed, double pixel_error,
                             problem *p) {
    if (!typed)
        return FAIL(p, STATUS_BAD_INPUT, "a scene cannot name a plug-in; give it with --methods");
    char name[TEXT_ITEM_SIZE], stored[PATH_SIZE], text[2 * PATH_SIZE];
    size_t length = strcspn(stored_spec, ":");
    snprintf(name, sizeof name, "%.*s", (int)length, stored_spec);
    if (!home_expand(name, stored, p))
        return false;
    const char *path = plugin_match(stored, typed);
    uint64_t stored_hash = hash_bytes(0, name, length);
    /* Two builds of one plug-in must not both become the one that was typed. */
    for (const method_spec *s = list->specs; path && s < list->specs + list->count; s++)
        if (s->typed_path == path && s->stored_path_hash != stored_hash)
            path = NULL;
    if (!path)
        return FAIL(p, STATUS_BAD_INPUT,
                    "it needs the plug-in %.300s, and only the command line can name code to run; if you trust it, add "
                    "--plugin PATH, with the same file name",
                    name);
    if (strpbrk(path, ":,"))
        return FAIL(p, STATUS_BAD_INPUT, "a plug-in's path cannot hold a colon or a comma, unlike %s", path);
    snprintf(text, sizeof text, "%s%s%s", plugin_is_path(path) ? "" : "./", path, stored_spec + length);
    if (!spec_list_add(list, text, pixel_error, p))
        return false;
    list->specs[list->count - 1].typed_path = path;
    list->specs[list->count - 1].stored_path_hash = stored_hash;
    return true;
}

bool spec_list_add_stored(spec_list *list, const char *text, const path_list *plugins, double pixel_error, problem *p) {
    char item[TEXT_ITEM_SIZE], name[TEXT_ITEM_SIZE];
    for (size_t i = 0; text_list_item(text, i, item); i++) {
        const char *one = item + strspn(item, " ");
        snprintf(name, sizeof name, "%.*s", (int)strcspn(one, ":"), one);
        if (!(plugin_is_path(name) ? add_typed_plugin(list, one, plugins, pixel_error, p)
                                   : spec_list_add(list, one, pixel_error, p)))
            return false;
    }
    return true;
}

bool spec_list_add_at(spec_list *list, const method_spec *original, double pixel_error, problem *p) {
    char text[2 * sizeof original->text];
    const char *own = strstr(original->text, ":pixel-error="), *rest = own ? own + 1 + strcspn(own + 1, ":") : "";
    snprintf(text, sizeof text, "%.*s%s:pixel-error=%g", own ? (int)(own - original->text) : (int)sizeof text,
             original->text, rest, pixel_error);
    return spec_list_add(list, text, pixel_error, p);
}

bool spec_list_describe(const spec_list *list, run_settings *settings, schema_memory *memory) {
    settings->methods = (text_list){schema_allocate(memory, list->count, sizeof(const char *)), 0, 0};
    settings->plugins = (hashed_files){schema_allocate(memory, list->count, sizeof(hashed_file)), 0, 0};
    for (const method_spec *s = list->specs; !memory->failed && s < list->specs + list->count; s++) {
        settings->methods.items[settings->methods.count++] = s->text;
        if (s->is_plugin)
            settings->plugins.items[settings->plugins.count++] =
                (hashed_file){schema_keep(memory, json_stringn(s->text, strcspn(s->text, ":"))),
                              schema_keep(memory, json_string(hash_text(s->plugin_hash).text))};
    }
    return !memory->failed;
}

bool spec_spare_plugin(const method_spec *s, const output_set *outputs, problem *p) {
    char name[sizeof s->text], path[PATH_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(s->text, ":"), s->text);
    return !s->is_plugin || (home_expand(name, path, p) && output_set_spare(outputs, path, p));
}

bool spec_has_source(const method_spec *s, const char *source) {
    for (uint32_t i = 0; !s->is_plugin && i < s->def.method->option_count; i++) {
        const lod_option *option = &s->def.method->options[i];
        if (option->choices && strcmp(option->name, "source") == 0)
            return strcmp(option->choices[(size_t)s->def.setup.options[i]], source) == 0;
    }
    return false;
}

bool spec_is_on(const method_spec *s, const char *option) {
    for (uint32_t i = 0; !s->is_plugin && i < s->def.method->option_count; i++)
        if (strcmp(s->def.method->options[i].name, option) == 0)
            return s->def.setup.options[i] != 0;
    return false;
}

bool spec_check_chain(const method_spec *s, bool has_chain, problem *p) {
    return has_chain || !spec_has_source(s, "authored") ||
           FAIL(p, STATUS_BAD_INPUT,
                "%s needs a model with levels of its own: meshes or files named Name_LOD0, Name_LOD1 and so on, or "
                "\"lods\" in a scene",
                s->text);
}

json_t *option_value_to_json(const lod_option *option, double value) {
    if (option->choices)
        return json_string(option->choices[(size_t)value]);
    return option->whole ? json_integer((json_int_t)value) : json_real(value);
}

static void add_values(json_t *json, const lod_option *options, const double *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        json_object_set_new(json, options[i].name, option_value_to_json(&options[i], values[i]));
}

json_t *spec_options_to_json(const method_spec *s) {
    json_t *json = json_object();
    add_values(json, s->def.method->options, s->def.setup.options, s->def.method->option_count);
    add_values(json, spec_common_options, s->common, SPEC_COMMON_COUNT);
    return json;
}
