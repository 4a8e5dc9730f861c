/* Warnings about an input, gathered in a JSON array so that they can be both printed and reported. */
#ifndef BASE_WARNINGS_H
#define BASE_WARNINGS_H

#include <jansson.h>

#include "base/problem.h"

PRINTF_LIKE(2) void warnings_add(json_t *warnings, const char *format, ...);

/* A line each on standard error. */
void warnings_print(const json_t *warnings);

#endif
