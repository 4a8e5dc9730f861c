/* Warnings about an input, or notes on a result, gathered in a JSON array to be both printed and reported. */
#ifndef IO_NOTES_H
#define IO_NOTES_H

#include <jansson.h>

#include "base/problem.h"

PRINTF_LIKE(2) void notes_add(json_t *notes, const char *format, ...);

/* A line each on standard error. */
void warnings_print(const json_t *warnings);

#endif
