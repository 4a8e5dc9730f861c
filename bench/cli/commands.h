/* The commands. Each prints its own result on standard output, and leaves its error to the caller. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "chains/viewing.h"
#include "cli/options/arguments.h"
#include "import/asset.h"
#include "logs/frame_log.h"
#include "platform/interrupt.h"

typedef struct invocation {
    arguments arguments;
    interrupt interrupt;
} invocation;

typedef struct command {
    const char *name, *usage, *help;
    uint32_t id;         /* FOR_RUN and so on. */
    const char *operand; /* What its operands are, if it needs any. */
    size_t min_operands, max_operands;
    bool (*run)(invocation *call, problem *p);
} command;

bool command_run(invocation *call, problem *p);
bool command_compare(invocation *call, problem *p);
bool command_check(invocation *call, problem *p);
bool command_profile(invocation *call, problem *p);
bool command_tune(invocation *call, problem *p);
bool command_audit(invocation *call, problem *p);
bool command_sweep(invocation *call, problem *p);
bool command_diff(invocation *call, problem *p);
bool command_view(invocation *call, problem *p);
bool command_shot(invocation *call, problem *p);
bool command_plot(invocation *call, problem *p);
bool command_report(invocation *call, problem *p);
bool command_stats(invocation *call, problem *p);
bool command_generate(invocation *call, problem *p);
bool command_inspect(invocation *call, problem *p);
bool command_simplify(invocation *call, problem *p);
bool command_list(invocation *call, problem *p);

/* Loads the model that the first operand names, without its texels. Destroy it even if this fails. */
bool load_operand(const arguments *a, asset *file, problem *p);

/* Reads a log, or a result's frames.csv, applies --process, --from and --to, and prints the warnings. Destroy it even
 * if this fails. */
bool load_log(const char *path, const arguments *a, frame_log *log, problem *p);

/* From --size, --fov and --pixel-error. */
bool viewing_from_arguments(const arguments *a, viewing *v, problem *p);

/* Prints the command that makes a report of a folder. */
void announce_report(const char *folder);

/* Prints a command's help, with all `count` commands after it if it is the first of them. */
bool print_help(const command *commands, size_t count, const command *chosen, bool as_json, problem *p);

/* Prints the value on standard output and releases it. NULL, from a failed allocation, is an error. */
static inline bool print_json(json_t *json, problem *p) {
    if (!json)
        return FAIL_MEMORY(p);
    json_write(json, stdout);
    json_decref(json);
    return true;
}

#endif
