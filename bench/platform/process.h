#ifndef PLATFORM_PROCESS_H
#define PLATFORM_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* Runs a program from the PATH, with no shell and in a UTF-8 locale, and copies what it prints to `result`, where any
 * write error stays. Returns its exit status, or -1 if it could not be started. */
int process_run(const char *program, FILE *input, FILE *result);

/* Whether standard output is a pipe that nobody reads any more. */
bool process_reader_has_left(void);

/* Whether standard error is a terminal. */
bool process_has_terminal(void);

#endif
