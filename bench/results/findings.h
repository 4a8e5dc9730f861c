/* What a run's samples show beyond their averages: hitches, and one method against another. */
#ifndef RESULTS_FINDINGS_H
#define RESULTS_FINDINGS_H

#include "results/measurements.h"

/* The frames that are slow in every lap, in route order. None with fewer than two laps. False without memory. */
bool findings_hitches(const measurements *all, const method_measurements *m, hitch_list *hitches,
                      schema_memory *memory);

/* Gives a summary whose methods have their averages their time ratios and, if the run compared two, its comparisons.
 * There must be PAIRED_MIN_FRAMES. False without memory. */
bool findings_compare(const measurements *all, summary *s);

#endif
