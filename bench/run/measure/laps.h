/* Runs the laps: estimates their time, warms up, lets the methods take turns, and saves after each lap. */
#ifndef RUN_MEASURE_LAPS_H
#define RUN_MEASURE_LAPS_H

#include "platform/interrupt.h"
#include "results/folder.h"
#include "stage/stage.h"

typedef struct lap_rule {
    uint32_t laps;  /* At least this many, */
    double seconds; /* and more until every method has had this long, */
    double budget;  /* unless all of them together have had this long. 0 sets no limit. */
} lap_rule;

/* From --laps and --duration, each 0 when it is not given. */
lap_rule lap_rule_from(uint32_t laps, double duration);

/* The laps that the rule calls for, if each takes this long for the fastest method, and this long for all. */
uint32_t lap_rule_laps(const lap_rule *rule, double fastest_seconds, double total_seconds);

typedef struct laps_def {
    stage *stages; /* One for each of the result's methods. */
    measurements *measured;
    const result_folder *folder;
    interrupt *interrupt;
    lap_rule rule;
    uint32_t warmup, in_flight;
    /* If the measurements are sequential, these replace the rule: the laps go on until the verdict is settled and its
     * interval is clear of the limit, or until the next would end after so many seconds. There are at least two. */
    double seconds, slowdown_limit;
} laps_def;

/* When it is interrupted or fails, the result still holds the frames that every method finished. */
bool laps_run(const laps_def *def, problem *p);

#endif
