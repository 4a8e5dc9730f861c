/* A method with its options, as users write it: name[:option=value]... */
#ifndef STAGE_METHOD_SPEC_H
#define STAGE_METHOD_SPEC_H

#include "io/json.h"
#include "io/outputs.h"
#include "results/measurements.h"

/* The options that every method takes, because the program applies them. */
enum {
    SPEC_PIXEL_ERROR,
    SPEC_HANDICAP,
    SPEC_CULL_BELOW,
    SPEC_STREAM,
    SPEC_COMMON_COUNT
};

enum {
    SPEC_STREAM_ASYNC,
    SPEC_STREAM_SYNC
};

extern const lod_option spec_common_options[SPEC_COMMON_COUNT];

#define SPEC_ALIAS "clod"
#define SPEC_ALIAS_OF "collapse"
#define SPEC_AUTHORED "dlod:source=authored"

typedef struct method_spec {
    char text[256];       /* With "~" for the home folder. */
    char label[272];      /* The text, with "#2" and so on when a list repeats it. */
    const char *name;     /* As given, so it may be the alias. */
    lod_selector_def def; /* With only the method and its options set. */
    double common[SPEC_COMMON_COUNT];
    bool is_plugin;
    uint64_t plugin_hash;
    const char *typed_path;    /* For a plug-in that a file named: the --plugin that was loaded in its place, */
    uint64_t stored_path_hash; /* and which path the file gave. */
} method_spec;

typedef struct spec_list {
    method_spec specs[RESULT_MAX_METHODS];
    uint32_t count;
} spec_list;

/* These two load plug-ins, so their text must come from the command line. pixel_error holds unless the spec gives its
 * own. */
bool spec_parse(const char *text, double pixel_error, method_spec *s, problem *p);

/* Appends specs that are separated by commas. */
bool spec_list_add(spec_list *list, const char *text, double pixel_error, problem *p);

/* The same for text from a file. A plug-in that it names is loaded from the matching one of `plugins`, which the user
 * typed. A scene gives NULL, and can name none. */
bool spec_list_add_stored(spec_list *list, const char *text, const path_list *plugins, double pixel_error, problem *p);

/* Appends a copy of a spec with this pixel error in place of its own. */
bool spec_list_add_at(spec_list *list, const method_spec *original, double pixel_error, problem *p);

/* Fills in the methods and plug-ins of the settings. False without memory. */
bool spec_list_describe(const spec_list *list, run_settings *settings, schema_memory *memory);

/* Refuses a plug-in whose file is one of the outputs. */
bool spec_spare_plugin(const method_spec *s, const output_set *outputs, problem *p);

/* Whether a built-in method has the option `source`, with this value. */
bool spec_has_source(const method_spec *s, const char *source);

/* Whether a built-in method has this option, and it is switched on. */
bool spec_is_on(const method_spec *s, const char *option);

/* Refuses a spec that asks for authored levels where there are none. */
bool spec_check_chain(const method_spec *s, bool has_chain, problem *p);

/* A value as a spec would give it: a name, or a number. */
json_t *option_value_to_json(const lod_option *option, double value);

/* Every option's value, defaults included. */
json_t *spec_options_to_json(const method_spec *s);

#endif
