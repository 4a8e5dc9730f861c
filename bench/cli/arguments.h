/* The command line. Each flag is declared once, and that row drives parsing, --help and the saved settings. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "base/json.h"
#include "import/load_context.h"
#include "report/ci_files.h"

#define MAX_PICTURE_SIDE 16384u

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
    FOR_ALL = 16383
};

/* A number that has no default is 0, and a text NULL, until it is given. */
typedef struct arguments {
    const char **operands; /* The words that are not flags. */
    size_t operand_count;
    uint64_t given; /* A bit for each row of the table. */
    bool help, json, version, quick, window, require_hardware, fail_on_unclear, update, jobs;
    const char *scene, *model, *methods, *method, *out, *output, *tolerance, *shard, *process;
    const char *lists[SWEEP_LISTS];
    ci_files ci_files;
    uint32_t quality, instancing; /* 0 for off. */
    uint32_t quality_frames;
    uint32_t copies, frames, warmup, laps, in_flight, seed, frame, resolution, octaves, craters, triangles;
    uint32_t size[2];
    uint32_t policy; /* A lod_policy. */
    uint32_t up;     /* An asset_up. */
    double duration, pixel_error, roughness, frequency, max_slowdown;
    double eye[3];
    const char *height_map, *outlines;
    double error, min_angle, extent, height, shore;
    uint32_t species; /* A tree_species. */
    bool shadows;
    uint32_t shadow_size;
    double upload_budget; /* Kilobytes a frame. */
    double from, to;      /* Seconds into a log. */
    read_rules rules;
    bool allow_missing;
    path_list plugins;
    const reader *stored_methods; /* A baseline's list of methods, of which the first `stored_method_count` are run. */
    size_t stored_method_count;
    const char *model_owner; /* The folder in which a sweep found the model, if that is a link. */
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
    const char *saved;   /* Its key in a result's settings; or NULL. */
    size_t offset;       /* In `arguments`. */
    double min, max;
    flag_type type;
    flag_access access;
    bool optional; /* Stored settings may lack it, and then it has its default. */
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

/* Takes from a result's settings every flag that was not given. The document must outlive the arguments. */
bool arguments_from_settings(const reader *settings, arguments *a);

/* The flags that a result keeps. NULL without memory. */
json_t *arguments_to_settings(const arguments *a);

#endif
