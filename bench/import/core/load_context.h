/* What all the loading of one scene or model shares: the rules on what may be read, the files that were, and the
 * warnings. Each function takes NULL for a context with the default rules that keeps no record. */
#ifndef IMPORT_CORE_LOAD_CONTEXT_H
#define IMPORT_CORE_LOAD_CONTEXT_H

#include "io/outputs.h"
#include "results/settings.h"

typedef struct read_rules {
    path_list allow_dirs;
    output_set outputs;
} read_rules;

/* Start with `rules` set and the rest zero. */
typedef struct load_context {
    read_rules rules;
    bool quiet;           /* Warnings are kept, and not printed. */
    json_t *files;        /* By identity, each as [path, hash]. */
    json_t *warnings;     /* They are its keys, in order. */
    size_t missing_count; /* Textures and material files that are missing or unreadable. */
    problem first_missing;
} load_context;

void load_context_destroy(load_context *c);

/* Refuses a file that is one of the command's outputs, or that the file `owner` names and may not read. With no owner,
 * the user named it. */
bool load_admit(const load_context *c, const char *owner, const char *path, problem *p);

/* Lists a file with the hash of its bytes. It frees them if it fails. */
bool load_record(load_context *c, const char *path, file_data *data, problem *p);

/* Reads an admitted file, and records it. */
bool load_read(load_context *c, const char *path, size_t max_size, file_data *data, problem *p);

/* One line on standard error, unless the same has been said. */
PRINTF_LIKE(2) void load_warn(load_context *c, const char *format, ...);

/* Counts a texture or a material file that is left out. The warning is the caller's to give. */
void load_count_missing(load_context *c, const char *message);

/* The files that were read. Their texts stay the context's. */
hashed_files load_list_files(const load_context *c, schema_memory *memory);

/* A new list of the warnings, as sentences. */
json_t *load_warnings_to_json(const load_context *c);

#endif
