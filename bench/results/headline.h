/* What a result comes to: the winner of a plain run, if there is one, and what to ship after a comparison. */
#ifndef RESULTS_HEADLINE_H
#define RESULTS_HEADLINE_H

#include "results/summary.h"

/* For a plain run of two or more methods that have time ratios. A winner is no worse than any other in both time and
 * image error. Otherwise it states the trade. */
void headline_of_run(const summary *s, char *text, size_t size);

typedef struct choice {
    const method_summary *method;
    char reason[512]; /* A clause. */
} choice;

/* The summary must have a verdict. */
choice headline_choose(const summary *s);

#endif
