/* Charts of saved results and of logs. Each function adds the files that it writes into `folder` to a list. */
#ifndef REPORT_CHARTS_CHARTS_H
#define REPORT_CHARTS_CHARTS_H

#include "logs/frame_log.h"
#include "report/charts/gnuplot.h"
#include "results/folder.h"
#include "results/series/saved.h"

/* Shell patterns for the files that these functions write. */
#define SERIES_CHART_FILES                                                                                             \
    CHART_FILES("copies"), CHART_FILES("copies-[0-9]*"), CHART_FILES("gap"), CHART_FILES("gap-[0-9]*"),                \
        CHART_FILES("frontier"), CHART_FILES("frontier-[0-9]*"), CHART_FILES("popping"), CHART_FILES("popping-[0-9]*")
#define PLOT_FILES SERIES_CHART_FILES, CHART_FILES("*fps*"), CHART_FILES("*frametime*"), CHART_FILES("*percentiles*")

/* Each result's own charts. */
bool charts_draw_runs(const saved_results *set, const char *folder, json_t *written, problem *p);

/* Charts across the results that differ in their copies alone, or in their pixel error. */
bool charts_draw_series(const saved_results *set, const char *folder, json_t *written, problem *p);

/* The same two for a page. The result must have frames. */
bool charts_embed_run(const saved_result *r, chart_sink *sink, problem *p);
bool charts_embed_tradeoff(const saved_result *r, chart_sink *sink, problem *p); /* None without the image error. */
bool charts_deliver_series(const saved_results *set, chart_sink *sink, problem *p);

typedef struct log_charts {
    frame_log *logs;
    size_t count;
    bool chosen;         /* --process chose the streams. Otherwise only a game log's most likely one is drawn. */
    bool beside_results; /* The files' names must then differ from a result's. */
    const char *folder;
} log_charts;

/* The logs side by side. It sorts the streams' times. */
bool charts_draw_logs(const log_charts *request, json_t *written, problem *p);

#endif
