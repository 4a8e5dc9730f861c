/* Many results in one table, a machine at a time. */
#ifndef REPORT_SWEEP_TABLE_H
#define REPORT_SWEEP_TABLE_H

#include "results/saved.h"

void sweep_table_print(const saved_results *set, FILE *file);

/* For each series over copies that has `fixed` in it, and each other method there: the copies from which on that method
 * is faster than `fixed` beyond the noise. Each entry has "method", "copies" (null for never) and "sentence". */
bool sweep_find_crossovers(const saved_results *set, json_t *list, problem *p);

#endif
