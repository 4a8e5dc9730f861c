/* What several results show together: which models gain most, and where a method overtakes the control. */
#ifndef RESULTS_SERIES_CONCLUSIONS_H
#define RESULTS_SERIES_CONCLUSIONS_H

#include "results/series/saved.h"

typedef struct ranked_model {
    const char *model, *fastest;
    double triangles;
    double ratio;        /* The fastest other method's frame time over the first method's. */
    method_list methods; /* Their ms.frame, triangles.mean and quality.flip_mean are means over the model's runs. */
} ranked_model;

typedef struct crossover {
    const char *method;
    uint32_t copies;     /* From which on it is faster than `fixed` beyond the noise; 0 for never. */
    const summary *last; /* The run that shows it. */
    bool from_start;
} crossover;

/* Start with all zeros. It points into the results. */
typedef struct conclusions {
    LIST(ranked_model) models;
    LIST(crossover) crossovers;
} conclusions;

/* The results must be in order of model. First comes the model on which another method gains most over the first
 * method; with one method, the slowest. */
bool conclusions_rank_models(const saved_results *set, conclusions *c, problem *p);

/* For each series over copies that has `fixed` in it, and each other method there. */
bool conclusions_find_crossovers(const saved_results *set, conclusions *c, problem *p);

void conclusions_destroy(conclusions *c);

#endif
