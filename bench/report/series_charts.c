#include "report/charts.h"

#include <math.h>

#include "report/gnuplot.h"
#include "results/series.h"

/* $data gets a block for each method, with a row for each run: the setting, and then the method's figures. */
typedef struct series_kind {
    const char *name, *heading, *setting;
    const char *needs; /* A key that the methods must have. */
    const char *figures[4];
} series_kind;

static const series_kind kinds[] = {
    {"copies", "Frame rate against copies", "copies", "fps", {"fps.avg", "fps.low_1"}},
    {"gap",
     "How far the 0.1% low falls below the average",
     "copies",
     "fps",
     {"fps.avg", "fps.low_01", "steady_fps.avg", "steady_fps.low_01"}},
    {"frontier",
     "Frame time against image error",
     "pixel_error",
     "quality",
     {"quality.flip_mean", "ms.frame", "pixel_error"}},
    {"popping", "Popping against pixel error", "pixel_error", "quality", {"pixel_error", "quality.pop"}},
};

typedef struct plotter {
    const series_kind *kind;
    chart_sink *sink;
} plotter;

static void write_block(const series_kind *kind, const series *s, const char *label, FILE *file) {
    for (size_t run = 0; run < s->count; run++) {
        const json_t *json = s->runs[run]->json, *methods = json_at(json, "methods");
        const json_t *method = json_array_get(methods, methods_find(methods, label));
        if (!json_at(method, kind->needs))
            continue;
        fprintf(file, "%g", json_number_at(json_at(json, "settings"), kind->setting));
        for (size_t i = 0; i < COUNT_OF(kind->figures) && kind->figures[i]; i++) {
            const json_t *figure = json_at(method, kind->figures[i]);
            fprintf(file, " %g", figure ? json_number_value(figure) : NAN);
        }
        fputc('\n', file);
    }
    fputs("\n\n", file);
}

static bool draw_series(void *context, const series *s, unsigned number, problem *p) {
    const plotter *pl = context;
    json_t *methods = json_array(), *method;
    size_t index;
    json_array_foreach (s->methods, index, method)
        if (json_at(method, pl->kind->needs))
            json_array_append(methods, method);
    char name[32] = "";
    text_append(name, sizeof name, number > 1 ? "%s-%u" : "%s", pl->kind->name, number);
    chart c;
    bool wanted = json_array_size(methods) > 0;
    bool ok = !wanted || chart_begin(&c, pl->kind->heading, s->runs[0]->json, pl->kind->setting, p);
    if (ok && wanted) {
        chart_set_methods(&c, methods, pl->sink);
        fputs("$data << EOD\n", c.file);
        json_array_foreach (methods, index, method)
            write_block(pl->kind, s, json_text_at(method, "label"), c.file);
        fputs("EOD\n", c.file);
        ok = chart_deliver(&c, pl->kind->name, name, methods, pl->sink, p);
    }
    json_decref(methods);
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
