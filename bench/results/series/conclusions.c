#include "results/series/conclusions.h"

#include <string.h>

#include "results/series/series.h"

#define CONTROL "fixed"

static double mean_of(const saved_result *runs, size_t count, size_t method, figure_id figure) {
    double sum = 0;
    for (const saved_result *r = runs; r < runs + count; r++)
        sum += method < r->summary.methods.count ? method_figure(&r->summary.methods.items[method], figure) : NAN;
    return sum / (double)count;
}

static bool rank_model(const saved_result *runs, size_t count, ranked_model *row) {
    *row = (ranked_model){.model = runs->summary.settings.model, .triangles = runs->summary.scene.model_triangles};
    if (!methods_merge(&row->methods, &runs->summary.methods))
        return false;
    double first_ms = mean_of(runs, count, 0, FIGURE(ms.frame)), least = 0;
    for (size_t i = 0; i < row->methods.count; i++) {
        method_summary *m = &row->methods.items[i];
        m->ms.frame = mean_of(runs, count, i, FIGURE(ms.frame));
        m->triangles.mean = mean_of(runs, count, i, FIGURE(triangles.mean));
        m->quality.flip_mean = mean_of(runs, count, i, FIGURE(quality.flip_mean));
        if (i <= 1 || m->ms.frame < least) {
            least = m->ms.frame;
            row->fastest = i == 0 || least < first_ms ? m->label : row->fastest;
        }
    }
    row->ratio = first_ms > 0 ? least / first_ms : 1;
    return true;
}

static int compare_ranks(const void *first, const void *second) {
    const ranked_model *a = first, *b = second;
    double order = a->ratio != b->ratio ? a->ratio - b->ratio : b->methods.items->ms.frame - a->methods.items->ms.frame;
    return order != 0 ? (order > 0) - (order < 0) : strcmp(a->model, b->model);
}

bool conclusions_rank_models(const saved_results *set, conclusions *c, problem *p) {
    for (size_t first = 0, end = 0; first < set->count; first = end) {
        while (end < set->count &&
               strcmp(set->items[end].summary.settings.model, set->items[first].summary.settings.model) == 0)
            end++;
        if (!LIST_ADD(c->models, (ranked_model){0}) ||
            !rank_model(&set->items[first], end - first, &c->models.items[c->models.count - 1]))
            return FAIL_MEMORY(p);
    }
    if (c->models.count)
        qsort(c->models.items, c->models.count, sizeof *c->models.items, compare_ranks);
    return true;
}

static bool beats_control(const saved_result *r, const char *label) {
    const method_list *methods = &r->summary.methods;
    const method_summary *own = methods_find(methods, label), *control = methods_find(methods, CONTROL);
    size_t count = own ? r->times.counts[own - methods->items] : 0;
    if (count < PAIRED_MIN_FRAMES || !control || count != r->times.counts[control - methods->items])
        return false;
    paired_times times = {r->times.ms[own - methods->items], r->times.ms[control - methods->items], count,
                          r->summary.settings.frames, own->uses_worker || control->uses_worker};
    paired_ratio ratio;
    return paired_compare(&times, &ratio) && paired_verdict(ratio) == VERDICT_FASTER &&
           own->late_share <= RESULT_LATE_SHARE;
}

static bool add_crossovers(void *context, const series *s, unsigned number, problem *p) {
    (void)number;
    conclusions *c = context;
    for (size_t i = 0; methods_find(&s->methods, CONTROL) && i < s->methods.count; i++) {
        const char *label = s->methods.items[i].label;
        size_t from = s->count;
        while (from > 0 && beats_control(s->runs[from - 1], label))
            from--;
        const summary *run = &s->runs[from - (from == s->count)]->summary;
        crossover found = {label, from < s->count ? run->settings.copies : 0, run, from == 0};
        if (strcmp(label, CONTROL) != 0 && !LIST_ADD(c->crossovers, found))
            return FAIL_MEMORY(p);
    }
    return true;
}

bool conclusions_find_crossovers(const saved_results *set, conclusions *c, problem *p) {
    return series_each(set, VARIED_COPIES, add_crossovers, c, p);
}

void conclusions_destroy(conclusions *c) {
    for (size_t i = 0; i < c->models.count; i++)
        free(c->models.items[i].methods.items);
    free(c->models.items);
    free(c->crossovers.items);
    *c = (conclusions){0};
}
