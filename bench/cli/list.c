#include "cli/commands.h"
#include "render/gl/devices.h"
#include "scene/scene.h"
#include "stage/method_spec.h"

static json_t *options_to_json(const lod_option *options, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const lod_option *o = &options[i];
        json_t *entry =
            json_pack("{ss ss so}", "name", o->name, "help", o->help, "default", option_value_to_json(o, o->initial));
        if (o->choices) {
            json_object_set_new(entry, "choices", json_array());
            for (uint32_t choice = 0; choice <= o->max; choice++)
                json_array_append_new(json_at(entry, "choices"), option_value_to_json(o, choice));
        } else {
            json_object_set_new(entry, "min", option_value_to_json(o, o->min));
            json_object_set_new(entry, "max", option_value_to_json(o, o->max));
        }
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *method_to_json(const char *name, const char *help, const lod_method *method) {
    return json_pack("{ss ss so}", "name", name, "help", help, "options",
                     options_to_json(method->options, method->option_count));
}

static bool add_scenes(json_t *scenes, problem *p) {
    short_text name;
    bool ok = true;
    for (uint32_t i = 0; ok && scene_builtin_name(i, &name); i++) {
        scene s;
        ok = scene_load(name.text, NULL, NULL, &s, p);
        if (ok)
            json_array_append_new(scenes, json_pack("{ss ss sI sI sI sO?}", "name", name.text, "help", s.description,
                                                    "objects_per_copy", (json_int_t)s.contents.objects, "copies",
                                                    (json_int_t)s.copies, "frames", (json_int_t)s.frames, "methods",
                                                    s.methods));
        scene_destroy(&s);
    }
    return ok;
}

static void print_options(const lod_option *options, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const lod_option *o = &options[i];
        char left[96], initial[32];
        snprintf(left, sizeof left, "%s=", o->name);
        snprintf(initial, sizeof initial, "%g", o->initial);
        for (uint32_t choice = 0; o->choices && choice <= o->max; choice++)
            text_append(left, sizeof left, "%s%s", choice ? "|" : "", o->choices[choice]);
        if (!o->choices)
            text_append(left, sizeof left, "%g..%g", o->min, o->max);
        printf("      %-24s %s (default: %s)\n", left, o->help, o->choices ? o->choices[(size_t)o->initial] : initial);
    }
}

static void print_names(const char *title, const json_t *list) {
    size_t index;
    const json_t *item;
    printf("%s\n", title);
    json_array_foreach (list, index, item) {
        const lod_method *method = json_at(item, "options") ? lod_method_find(json_text_at(item, "name")) : NULL;
        printf("  %-10s %s\n", json_text_at(item, "name"), json_text_at(item, "help"));
        if (method)
            print_options(method->options, method->option_count);
    }
}

static json_t *devices_to_json(void) {
    device_list all;
    uint32_t chosen = UINT32_MAX;
    devices_find(&all);
    devices_choose(&all, NULL, &chosen, &(problem){0});
    json_t *list = json_array();
    for (uint32_t i = 0; i < all.count; i++)
        json_array_append_new(list, json_pack("{sI ss sb sb sb}", "index", (json_int_t)i, "name", all.items[i].name,
                                              "software", all.items[i].software, "usable", all.items[i].usable,
                                              "default", i == chosen));
    return list;
}

static void print_devices(const json_t *list) {
    size_t index;
    const json_t *item;
    printf("\nDevices, for --gpu:%s\n", json_array_size(list) ? "" : " none");
    json_array_foreach (list, index, item)
        printf("  %-10zu %s%s%s\n", index, json_text_at(item, "name"),
               json_is_true(json_at(item, "software")) ? ", software" : "",
               json_is_true(json_at(item, "default")) ? ", the default" : "");
}

bool command_list(invocation *call, problem *p) {
    json_t *all = json_pack("{s[] s[] s[] so so}", "scenes", "shapes", "methods", "common_options",
                            options_to_json(spec_common_options, SPEC_COMMON_COUNT), "devices", devices_to_json());
    for (uint32_t i = 0; shape_kind_at(i); i++)
        json_array_append_new(json_at(all, "shapes"),
                              json_pack("{ss ss}", "name", shape_kind_at(i)->name, "help", shape_kind_at(i)->help));
    json_t *methods = json_at(all, "methods");
    for (uint32_t i = 0; lod_method_at(i); i++)
        json_array_append_new(methods,
                              method_to_json(lod_method_at(i)->name, lod_method_at(i)->help, lod_method_at(i)));
    json_array_append_new(
        methods, method_to_json(SPEC_ALIAS, "another name for " SPEC_ALIAS_OF, lod_method_find(SPEC_ALIAS_OF)));
    bool ok = all ? add_scenes(json_at(all, "scenes"), p) : FAIL_MEMORY(p);
    if (ok && call->arguments.json)
        return print_json(all, p);
    if (ok) {
        print_names("Scenes:", json_at(all, "scenes"));
        print_names("\nShapes:", json_at(all, "shapes"));
        print_names("\nMethods, written name[:option=value]...", methods);
        puts("  Every method also takes:");
        print_options(spec_common_options, SPEC_COMMON_COUNT);
        print_devices(json_at(all, "devices"));
    }
    json_decref(all);
    return ok;
}
