#include "report/charts/charts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/charts/chart_data.h"
#include "report/charts/gnuplot.h"
#include "results/series/series.h"
#include "stats/frame_stats.h"

/* Each data writer follows chart_set_methods. Series go into $data as one block for each method. */
typedef bool data_writer(FILE *file, const saved_result *r);

static bool write_rates(FILE *file, const saved_result *r) {
    static const struct {
        const char *name;
        figure_id figure;
    } groups[] = {{"average", FIGURE(fps.avg)},
                  {"1% low", FIGURE(fps.low_1)},
                  {"0.1% low", FIGURE(fps.low_01)},
                  {"steady average", FIGURE(steady_fps.avg)},
                  {"steady 1% low", FIGURE(steady_fps.low_1)},
                  {"steady 0.1% low", FIGURE(steady_fps.low_01)}};
    const method_list *methods = &r->summary.methods;
    for (size_t g = 0; g < COUNT_OF(groups) && !isnan(method_figure(methods->items, groups[g].figure)); g++) {
        fprintf(file, "\"%s\"", groups[g].name);
        for (size_t m = 0; m < methods->count; m++)
            fprintf(file, " %g", method_figure(&methods->items[m], groups[g].figure));
        fputc('\n', file);
    }
    return true;
}

static bool write_route(FILE *file, const saved_result *r) {
    for (size_t m = 0; m < r->summary.methods.count; m++) {
        size_t count = r->times.counts[m];
        size_t frames = (size_t)fmax(1, fmin(r->summary.settings.frames, (double)count));
        double *medians = calloc(frames, sizeof *medians);
        bool ok = medians && stats_frame_medians(r->times.ms[m], frames, count / frames, medians);
        if (ok)
            chart_data_series(file, medians, frames, 0);
        free(medians);
        if (!ok)
            return false;
    }
    return true;
}

static bool write_percentiles(FILE *file, const saved_result *r) {
    for (size_t m = 0; m < r->summary.methods.count; m++) {
        size_t count = r->times.counts[m];
        double *sorted = calloc(count, sizeof *sorted);
        if (!sorted)
            return false;
        stats_sort(memcpy(sorted, r->times.ms[m], count * sizeof *sorted), count);
        chart_data_percentiles(file, sorted, count);
        free(sorted);
    }
    return true;
}

/* Each interval is that of the method's time ratio, on the scale of the method that it is over. */
static bool write_tradeoff(FILE *file, const saved_result *r) {
    const method_list *methods = &r->summary.methods;
    for (const method_summary *m = methods->items; m < methods->items + methods->count; m++) {
        paired_ratio own = m->time_ratio.over ? m->time_ratio.ratio : (paired_ratio){1, 1, 1, false};
        fprintf(file, "%g %g %g %g\n\n\n", m->quality.flip_mean, m->ms.frame, m->ms.frame * own.low / own.ratio,
                m->ms.frame * own.high / own.ratio);
    }
    return true;
}

typedef struct chart_kind {
    const char *name, *heading;
    data_writer *write;
} chart_kind;

/* `stem` goes before the file's name, unless it is NULL. */
static bool draw_chart(const saved_result *r, const chart_kind *kind, const char *stem, chart_sink *sink, problem *p) {
    char name[300];
    snprintf(name, sizeof name, "%s%s%s", stem ? stem : "", stem ? "-" : "", kind->name);
    chart c;
    if (!chart_begin(&c, kind->heading, &r->summary, VARIED_NOTHING, p))
        return false;
    chart_set_methods(&c, &r->summary.methods, sink);
    fputs("$data << EOD\n", c.file);
    if (!kind->write(c.file, r)) {
        chart_discard(&c);
        return FAIL_MEMORY(p);
    }
    fputs("EOD\n", c.file);
    return chart_deliver(&c, kind->name, name, &r->summary.methods, sink, p);
}

static bool draw_result(const saved_result *r, bool several, chart_sink *sink, problem *p) {
    static const chart_kind kinds[] = {{"fps", "Average and low frame rates", write_rates},
                                       {"frametime", "Frame time along the route (each frame's median)", write_route},
                                       {"percentiles", "Frame time by percentile", write_percentiles}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!draw_chart(r, &kinds[i], several ? r->name : NULL, sink, p))
            return false;
    return true;
}

bool charts_embed_tradeoff(const saved_result *r, chart_sink *sink, problem *p) {
    return !method_has_quality(r->summary.methods.items) ||
           draw_chart(r, &(chart_kind){"tradeoff", "Frame time against image error", write_tradeoff}, NULL, sink, p);
}

bool charts_draw_runs(const saved_results *set, const char *folder, json_t *written, problem *p) {
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        if (!saved_has_frames(r))
            inform("warning: %s has no frames to draw", r->name);
        else if (!draw_result(r, set->count > 1, &(chart_sink){.folder = folder, .written = written}, p))
            return false;
    }
    return true;
}

bool charts_embed_run(const saved_result *r, chart_sink *sink, problem *p) {
    return draw_result(r, false, sink, p);
}
