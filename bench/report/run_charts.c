#include "report/charts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/gnuplot.h"
#include "report/table.h"
#include "results/saved.h"
#include "stats/frame_stats.h"

typedef struct plotter {
    saved_results results;
    const char *folder;
    json_t *written;
} plotter;

/* Each data writer follows chart_set_methods. Series go into $data as one block for each method. */
typedef bool data_writer(FILE *file, const saved_result *r);

static const json_t *methods_of(const saved_result *r) {
    return json_at(r->json, "methods");
}

static bool write_rates(FILE *file, const saved_result *r) {
    static const char *const groups[][2] = {{"average", "fps.avg"},
                                            {"1% low", "fps.low_1"},
                                            {"0.1% low", "fps.low_01"},
                                            {"steady average", "steady_fps.avg"},
                                            {"steady 1% low", "steady_fps.low_1"},
                                            {"steady 0.1% low", "steady_fps.low_01"}};
    for (size_t g = 0; g < COUNT_OF(groups) && json_at(json_array_get(methods_of(r), 0), groups[g][1]); g++) {
        fprintf(file, "\"%s\"", groups[g][0]);
        for (size_t m = 0; m < json_array_size(methods_of(r)); m++)
            fprintf(file, " %g", json_number_at(json_array_get(methods_of(r), m), groups[g][1]));
        fputc('\n', file);
    }
    return true;
}

static bool write_route(FILE *file, const saved_result *r) {
    for (size_t m = 0; m < json_array_size(methods_of(r)); m++) {
        size_t count = r->times.counts[m];
        size_t frames = (size_t)fmax(1, fmin(json_number_at(r->json, "settings.frames"), (double)count));
        double *medians = calloc(frames, sizeof *medians);
        bool ok = medians && stats_frame_medians(r->times.ms[m], frames, count / frames, medians);
        for (size_t frame = 0; ok && frame < frames; frame++)
            fprintf(file, "%zu %g\n", frame, medians[frame]);
        fputs("\n\n", file);
        free(medians);
        if (!ok)
            return false;
    }
    return true;
}

/* x is "one frame in x is this slow", which spreads out the slow end where the lows are. */
static bool write_percentiles(FILE *file, const saved_result *r) {
    for (size_t m = 0; m < json_array_size(methods_of(r)); m++) {
        size_t count = r->times.counts[m];
        double *sorted = calloc(count, sizeof *sorted);
        if (!sorted)
            return false;
        stats_sort(memcpy(sorted, r->times.ms[m], count * sizeof *sorted), count);
        for (size_t slower = 1; slower < count; slower += 1 + slower / 100)
            fprintf(file, "%g %g\n", (double)count / (double)slower, sorted[count - slower]);
        fprintf(file, "1 %g\n\n\n", sorted[0]);
        free(sorted);
    }
    return true;
}

static bool begin(chart *c, const char *heading, const saved_result *r, bool with_copies, problem *p) {
    char subheading[512];
    result_headline(r->json, with_copies, subheading, sizeof subheading);
    text_append(subheading, sizeof subheading, ", on %s%s", json_text_at(r->json, "machine.renderer"),
                json_is_true(json_at(r->json, "complete")) ? "" : " (stopped early)");
    return chart_begin(c, heading, subheading, p);
}

static bool draw_result(const plotter *pl, const saved_result *r, problem *p) {
    static const struct {
        const char *name, *heading;
        data_writer *write;
    } kinds[] = {{"fps", "Average and low frame rates", write_rates},
                 {"frametime", "Frame time along the route (median of the laps)", write_route},
                 {"percentiles", "Frame time by percentile", write_percentiles}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        bool several = pl->results.count > 1;
        char name[300], path[PATH_SIZE];
        snprintf(name, sizeof name, "%s%s%s", several ? r->name : "", several ? "-" : "", kinds[i].name);
        chart c;
        if (!path_join(path, pl->folder, name, p) || !begin(&c, kinds[i].heading, r, true, p))
            return false;
        chart_set_methods(&c, methods_of(r));
        fputs("$data << EOD\n", c.file);
        if (!kinds[i].write(c.file, r)) {
            chart_discard(&c);
            return FAIL_MEMORY(p);
        }
        fputs("EOD\n", c.file);
        if (!chart_finish(&c, kinds[i].name, path, pl->written, p))
            return false;
    }
    return true;
}

static bool has_frames(const saved_result *r) {
    for (size_t m = 0; m < json_array_size(methods_of(r)); m++)
        if (!r->times.counts[m])
            return false;
    return true;
}

/* Runs share a line only if nothing that bears on a frame's time differs but their copies. */
static bool same_series(const saved_result *a, const saved_result *b) {
    static const char *const paths[] = {
        "machine",         "build.meshoptimizer", "settings.scene",  "settings.model_hash",
        "settings.width",  "settings.height",     "settings.policy", "settings.pixel_error",
        "settings.window", "settings.in_flight",  "settings.seed"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const json_t *x = json_at(a->json, paths[i]), *y = json_at(b->json, paths[i]);
        if (x != y && !json_equal(x, y))
            return false;
    }
    return has_frames(a) && has_frames(b);
}

static const json_t *find_method(const json_t *methods, const char *label) {
    size_t index;
    const json_t *method;
    json_array_foreach (methods, index, method)
        if (strcmp(json_text_at(method, "label"), label) == 0)
            return method;
    return NULL;
}

/* FPS against copies, for `first` and the later runs of its series. */
static bool draw_copies(const plotter *pl, const saved_result *first, const char *path, problem *p) {
    const saved_result *end = pl->results.items + pl->results.count;
    chart c;
    if (!begin(&c, "Frame rate against copies", first, false, p))
        return false;
    json_t *all = json_array(), *method;
    size_t index;
    for (const saved_result *r = first; r < end; r++)
        json_array_foreach (methods_of(r), index, method)
            if (same_series(first, r) && !find_method(all, json_text_at(method, "label")))
                json_array_append(all, method);
    chart_set_methods(&c, all);
    fputs("$data << EOD\n", c.file);
    json_array_foreach (all, index, method) {
        for (const saved_result *r = first; r < end; r++) {
            const json_t *own = find_method(methods_of(r), json_text_at(method, "label"));
            if (own && same_series(first, r))
                fprintf(c.file, "%g %g %g\n", json_number_at(r->json, "settings.copies"),
                        json_number_at(own, "fps.avg"), json_number_at(own, "fps.low_1"));
        }
        fputs("\n\n", c.file);
    }
    fputs("EOD\n", c.file);
    json_decref(all);
    return chart_finish(&c, "copies", path, pl->written, p);
}

/* Whether r is the first of a series that has more than one number of copies. */
static bool starts_series(const saved_results *set, const saved_result *r) {
    bool varies = false;
    for (const saved_result *other = set->items; other < set->items + set->count; other++) {
        if (!same_series(r, other))
            continue;
        if (other < r)
            return false;
        varies = varies || json_number_at(other->json, "settings.copies") != json_number_at(r->json, "settings.copies");
    }
    return varies;
}

static bool draw_all(const plotter *pl, problem *p) {
    unsigned series = 0;
    for (const saved_result *r = pl->results.items; r < pl->results.items + pl->results.count; r++) {
        if (!has_frames(r))
            inform("warning: %s has no frames to draw", r->name);
        else if (!draw_result(pl, r, p))
            return false;
        if (!starts_series(&pl->results, r))
            continue;
        char name[32] = "copies", path[PATH_SIZE];
        if (++series > 1)
            text_append(name, sizeof name, "-%u", series);
        if (!path_join(path, pl->folder, name, p) || !draw_copies(pl, r, path, p))
            return false;
    }
    if (pl->results.count > 1 && !series)
        inform("No chart against copies: that needs runs which differ in --copies alone.");
    return true;
}

bool charts_draw(const char *const *paths, size_t count, const char *folder, json_t *written, problem *p) {
    plotter pl = {.folder = folder, .written = written};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = saved_results_add(&pl.results, paths[i], p);
    ok = ok && folder_make(folder, p) && draw_all(&pl, p);
    saved_results_destroy(&pl.results);
    return ok;
}
