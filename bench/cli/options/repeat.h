/* The command line that repeats a saved result. */
#ifndef CLI_OPTIONS_REPEAT_H
#define CLI_OPTIONS_REPEAT_H

#include "results/summary.h"

/* `lodbench run ...` or `lodbench compare ...`, quoted for a shell. The caller frees it. NULL if the settings name no
 * methods or are longer than any run's, and without memory. */
char *repeat_command(const summary *s);

#endif
