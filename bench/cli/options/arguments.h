/* The command line. Each flag is declared once, and that row drives parsing, --help and the command that repeats a run.
 */
#ifndef CLI_OPTIONS_ARGUMENTS_H
#define CLI_OPTIONS_ARGUMENTS_H

#include "run/config.h"

#define MAX_FLAGS 128u

/* The flags for which `sweep` takes lists. */
#define SWEEP_LISTS 4u
#define SWEEP_LIST_FLAGS                                                                                               \
    { "--scene", "--copies", "--size", "--pixel-error" }

/* Commands, as bits, so that a flag can name all that take it. */
enum {
    FOR_RUN = 1,
    FOR_SHOT = 2,
    FOR_PLOT = 4,
    FOR_GENERATE = 8,
    FOR_INSPECT = 16,
    FOR_SIMPLIFY = 32,
    FOR_LIST = 64,
    FOR_COMPARE = 128,
    FOR_CHECK = 256,
    FOR_SWEEP = 512,
    FOR_DIFF = 1024,
    FOR_STATS = 2048,
    FOR_REPORT = 4096,
    FOR_VIEW = 8192,
    FOR_TUNE = 16384,
    FOR_AUDIT = 32768,
    FOR_PROFILE = 65536,
    FOR_ALL = INT32_MAX
};

/* A number that has no default is 0, and a text NULL, until it is given. */
typedef struct arguments {
    char *const *words; /* The whole command line, once the caller has set it. */
    int word_count;
    const char **operands; /* The words that are not flags. */
    size_t operand_count;
    bool given[MAX_FLAGS]; /* By row of the table. */
    run_config run;        /* The other commands' --seed, --up, --pixel-error and --allow-dir are there too. */
    bool help, json, version, fail_on_unclear, update, jobs, allow_missing, bake;
    const char *method, *output, *tolerance, *shard, *process;
    const char *lists[SWEEP_LISTS];
    uint32_t frame, resolution, octaves, craters, triangles;
    double roughness, frequency, max_slowdown;
    double eye[3];
    const char *height_map, *outlines;
    double error, min_angle, extent, height, shore;
    uint32_t show;    /* A place among --show's choices. */
    uint32_t species; /* A tree_species. */
    double from, to;  /* Seconds into a log. */
    double fov, seconds;
    uint32_t engine, as; /* An engine, and a chain_file_kind. */
} arguments;

typedef enum flag_type {
    FLAG_SWITCH,
    FLAG_TEXT,
    FLAG_COUNT,
    FLAG_NUMBER,
    FLAG_CHOICE, /* One of the names in `value`, which are separated by "|". */
    FLAG_SIZE,
    FLAG_POINT,
    FLAG_PATHS /* Each use adds one to a path_list. */
} flag_type;

/* What the command does with the path that a text flag gives. The loaders check scenes and models themselves. */
typedef enum flag_access {
    FLAG_NO_ACCESS,
    FLAG_READS,
    FLAG_WRITES
} flag_access;

typedef struct flag {
    const char *name, *value, *help;
    const char *initial; /* Parsed as if it had been typed; or NULL. */
    size_t offset;       /* In `arguments`. */
    double min, max;
    flag_type type;
    flag_access access;
    uint32_t commands, required_by;
} flag;

/* NULL past the last. */
const flag *flag_at(size_t index);

/* Parses the words after the command's name. They must outlive the arguments. Destroy those even if this fails. */
bool arguments_parse(uint32_t command, int count, char *const *words, arguments *a, problem *p);
void arguments_destroy(arguments *a);

/* A text flag's value, or NULL. */
const char *arguments_text(const arguments *a, const flag *f);

bool arguments_given(const arguments *a, const char *flag_name);

/* As if the flag had been typed with this value, which must outlive the arguments. */
bool arguments_set(arguments *a, const char *flag_name, const char *text, problem *p);

/* Refuses an -o that has another ending, or cannot be written. */
bool arguments_check_output(const arguments *a, const char *ending, problem *p);

/* Whether the flag is one of the settings that a result stores. */
bool flag_is_setting(const flag *f);

/* The value that the flag would need to give these settings, or "" for a switch that is on. False if it is left out. */
bool flag_format_setting(const flag *f, const run_settings *settings, long_text *value);

#endif
