/* From a run's samples to its summary. */
#ifndef RESULTS_SUMMARIZE_H
#define RESULTS_SUMMARIZE_H

#include "results/measurements.h"
#include "stats/frame_stats.h"

/* Destroy the summary even if this fails. */
bool summarize(const measurements *all, summary *s, problem *p);

frame_rates summarize_rates(const frame_stats *stats);
frame_ms summarize_times(const frame_stats *stats, double lod_ms);

/* This program's. */
build_summary summarize_build(char meshoptimizer[16]);

#endif
