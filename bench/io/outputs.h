/* The files that a command will replace. Each file that it reads is held against them, so that none is lost. */
#ifndef IO_OUTPUTS_H
#define IO_OUTPUTS_H

#include <jansson.h>

#include "platform/files.h"

typedef struct output_set {
    json_t *files; /* For each identity, the words that name it in a message. */
} output_set;

/* `from` may be all zeros, which is an empty set that nothing can be added to. */
bool output_set_copy(const output_set *from, output_set *set, problem *p);
void output_set_destroy(output_set *set);

/* `flag` is what asked for the file, such as "--junit". One that does not exist yet can be no input, and is left out.
 */
bool output_set_add(output_set *set, const char *flag, const char *path, problem *p);

/* Adds the folder's files whose names match one of the shell patterns, which end with NULL. Refuses a link among them:
 * the user never named the file that it leads to. */
bool output_set_add_folder(output_set *set, const char *flag, const char *folder, const char *const *patterns,
                           problem *p);

/* Refuses an input that is one of the outputs, under any name. */
bool output_set_spare(const output_set *set, const char *input, problem *p);

#endif
