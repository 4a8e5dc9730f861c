/* Keeps every command's outputs off its inputs. */
#ifndef CLI_OPTIONS_OUTPUT_CHECK_H
#define CLI_OPTIONS_OUTPUT_CHECK_H

#include "cli/options/arguments.h"

/* Fills in the outputs of the arguments' rules from the flags, and refuses an input on the command line that is one of
 * them. The loaders then hold each further file against those rules. */
bool output_check_start(uint32_t command, arguments *a, problem *p);

#endif
