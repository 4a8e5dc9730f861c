/* A folder of models, ranked: one row for each. */
#ifndef REPORT_ASSET_TABLE_H
#define REPORT_ASSET_TABLE_H

#include "results/saved.h"

/* A list with "rank", "model", "triangles", "fastest", "ratio" and "methods" for each model in the results, which are
 * in order of model. A model's runs are averaged. First is the model on which another method gains most over the first
 * method; with one method, the slowest. NULL without memory. */
json_t *asset_table_rank(const saved_results *set);

/* Names are shown without the folder. */
void asset_table_print(const json_t *rows, const char *folder, FILE *file);

#endif
