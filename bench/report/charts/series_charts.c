#include "report/charts/charts.h"

#include <math.h>

#include "report/charts/gnuplot.h"
#include "results/series/series.h"

/* $data gets a block for each method, with a row for each run: the setting, and then the method's figures. */
typedef struct series_kind {
    const char *name, *heading;
    varied_setting setting; /* Charts over the pixel error need the methods' image error. */
    figure_id figures[4];   /* A 0 ends them. */
} series_kind;

static const series_kind kinds[] = {
    {"copies", "Frame rate against copies", VARIED_COPIES, {FIGURE(fps.avg), FIGURE(fps.low_1)}},
    {"gap",
     "How far the 0.1% low falls below the average",
     VARIED_COPIES,
     {FIGURE(fps.avg), FIGURE(fps.low_01), FIGURE(steady_fps.avg), FIGURE(steady_fps.low_01)}},
    {"frontier",
     "Frame time against image error",
     VARIED_PIXEL_ERROR,
     {FIGURE(quality.flip_mean), FIGURE(ms.frame), FIGURE(pixel_error)}},
    {"popping", "Popping against pixel error", VARIED_PIXEL_ERROR, {FIGURE(pixel_error), FIGURE(quality.pop)}},
};

typedef struct plotter {
    const series_kind *kind;
    chart_sink *sink;
} plotter;

static bool can_show(const series_kind *kind, const method_summary *m) {
    return m && (kind->setting != VARIED_PIXEL_ERROR || method_has_quality(m));
}

static void write_block(const series_kind *kind, const series *s, const char *label, FILE *file) {
    for (size_t run = 0; run < s->count; run++) {
        const method_summary *m = methods_find(&s->runs[run]->summary.methods, label);
        if (!can_show(kind, m))
            continue;
        fprintf(file, "%g", series_value(s->runs[run], kind->setting));
        for (size_t i = 0; i < COUNT_OF(kind->figures) && kind->figures[i]; i++)
            fprintf(file, " %g", method_figure(m, kind->figures[i]));
        fputc('\n', file);
    }
    fputs("\n\n", file);
}

static bool draw_series(void *context, const series *s, unsigned number, problem *p) {
    const plotter *pl = context;
    method_list methods = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < s->methods.count; i++)
        ok = !can_show(pl->kind, &s->methods.items[i]) || LIST_ADD(methods, s->methods.items[i]) || FAIL_MEMORY(p);
    char name[32] = "";
    text_append(name, sizeof name, number > 1 ? "%s-%u" : "%s", pl->kind->name, number);
    chart c;
    ok = ok && (!methods.count || chart_begin(&c, pl->kind->heading, &s->runs[0]->summary, pl->kind->setting, p));
    if (ok && methods.count) {
        chart_set_methods(&c, &methods, pl->sink);
        fputs("$data << EOD\n", c.file);
        for (size_t i = 0; i < methods.count; i++)
            write_block(pl->kind, s, methods.items[i].label, c.file);
        fputs("EOD\n", c.file);
        ok = chart_deliver(&c, pl->kind->name, name, &methods, pl->sink, p);
    }
    free(methods.items);
    return ok;
}

bool charts_deliver_series(const saved_results *set, chart_sink *sink, problem *p) {
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!series_each(set, kinds[i].setting, draw_series, &(plotter){&kinds[i], sink}, p))
            return false;
    return true;
}

bool charts_draw_series(const saved_results *set, const char *folder, json_t *written, problem *p) {
    return charts_deliver_series(set, &(chart_sink){.folder = folder, .written = written}, p);
}
