/* A result's conclusion, as lines of plain text. */
#ifndef REPORT_TEXT_VERDICT_LINES_H
#define REPORT_TEXT_VERDICT_LINES_H

#include "platform/files.h"
#include "results/summary.h"

#define VERDICT_MAX_LINES 5

typedef struct verdict_lines {
    char lines[VERDICT_MAX_LINES][2 * PATH_SIZE];
    size_t count;
} verdict_lines;

/* A comparison has its verdict, the same as configured, its cause, any bake to try, and last what to ship and the next
 * command. A plain run has its headline and the next command. `folder` is the result's, or NULL if it is not known. */
void verdict_lines_write(const summary *s, const char *folder, verdict_lines *out);

#endif
