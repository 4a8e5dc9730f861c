/* Many results as text. */
#ifndef REPORT_TEXT_SWEEP_TABLE_H
#define REPORT_TEXT_SWEEP_TABLE_H

#include "results/series/conclusions.h"

/* One table for each machine. */
void sweep_table_print(const saved_results *set, FILE *file);

/* A row for each ranked model, of which there must be one. Names are shown without the folder. */
void sweep_table_print_models(const conclusions *c, const char *folder, FILE *file);

long_text crossover_sentence(const crossover *c);

#endif
