/* A result as text, built from its JSON so that the two cannot disagree. */
#ifndef REPORT_TABLE_H
#define REPORT_TABLE_H

#include "base/json.h"

/* One line such as "forest, 18 copies, 1280x720, 1 px error". */
void result_headline(const json_t *result_json, bool with_copies, char *line, size_t size);

void table_print(const json_t *result_json, FILE *file);

/* The result's notes, a line each. */
void table_print_notes(const json_t *result_json, FILE *file);

#endif
