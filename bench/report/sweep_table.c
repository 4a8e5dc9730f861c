#include "report/sweep_table.h"

#include <string.h>

#include "report/table.h"
#include "results/series.h"
#include "stats/paired.h"

#define CONTROL "fixed"

static void print_run(const json_t *result_json, FILE *file) {
    char headline[512];
    result_headline(result_json, NULL, headline, sizeof headline);
    fprintf(file, "%s\n", headline);
    size_t index;
    const json_t *method;
    json_array_foreach (json_at(result_json, "methods"), index, method) {
        fprintf(file, "  %-26s %9.1f %9.1f %9.1f %12s", json_text_at(method, "label"),
                json_number_at(method, "fps.avg"), json_number_at(method, "fps.low_1"),
                json_number_at(method, "fps.low_01"), text_count(json_number_at(method, "triangles.mean")).text);
        if (json_at(method, "quality"))
            fprintf(file, " %9.5f %9.5f", json_number_at(method, "quality.flip_mean"),
                    json_number_at(method, "quality.pop"));
        if (json_is_true(json_at(method, "uses_worker")))
            fprintf(file, "  %.1f%% late", 100 * json_number_at(method, "late_share"));
        fputc('\n', file);
    }
    if (json_number_at(result_json, "other_cpu_share") > RESULT_BUSY_SHARE)
        fprintf(file, "  Note: other processes took %.0f%% of the CPU.\n",
                100 * json_number_at(result_json, "other_cpu_share"));
}

static bool same_machine(const saved_result *a, const saved_result *b) {
    return a == b || json_equal(json_at(a->json, "machine"), json_at(b->json, "machine"));
}

void sweep_table_print(const saved_results *set, FILE *file) {
    const saved_result *end = set->items + set->count;
    for (const saved_result *first = set->items; first < end; first++) {
        const saved_result *r = set->items;
        while (!same_machine(r, first))
            r++;
        if (r < first)
            continue;
        fprintf(file, "On %s, %.0f cores, %s\n\n%-28s %9s %9s %9s %12s", json_text_at(first->json, "machine.cpu"),
                json_number_at(first->json, "machine.cores"), json_text_at(first->json, "machine.renderer"), "",
                "avg FPS", "1% low", "0.1% low", "triangles");
        fputs(json_at(json_array_get(json_at(first->json, "methods"), 0), "quality") ? "      FLIP   popping\n" : "\n",
              file);
        for (; r < end; r++)
            if (same_machine(r, first))
                print_run(r->json, file);
        if (json_is_true(json_at(first->json, "machine.software")))
            fputs("\nNote: " TABLE_SOFTWARE_NOTE "\n", file);
        fputc('\n', file);
    }
}

static bool beats_control(const saved_result *r, const char *label) {
    const json_t *methods = json_at(r->json, "methods");
    size_t own = methods_find(methods, label), control = methods_find(methods, CONTROL),
           count = json_array_size(methods);
    if (own == count || control == count || r->times.counts[own] != r->times.counts[control] ||
        r->times.counts[own] < PAIRED_MIN_FRAMES)
        return false;
    paired_times times = {r->times.ms[own], r->times.ms[control], r->times.counts[own],
                          (size_t)json_number_at(r->json, "settings.frames"),
                          json_is_true(json_at(json_array_get(methods, own), "uses_worker")) ||
                              json_is_true(json_at(json_array_get(methods, control), "uses_worker"))};
    paired_ratio ratio;
    return paired_compare(&times, &ratio) && paired_verdict(ratio) == VERDICT_FASTER &&
           json_number_at(json_array_get(methods, own), "late_share") <= RESULT_LATE_SHARE;
}

static bool add_crossovers(void *list, const series *s, unsigned number, problem *p) {
    (void)number;
    if (methods_find(s->methods, CONTROL) == json_array_size(s->methods))
        return true;
    char headline[512];
    result_headline(s->runs[0]->json, "copies", headline, sizeof headline);
    size_t index;
    const json_t *method;
    json_array_foreach (s->methods, index, method) {
        const char *label = json_text_at(method, "label");
        if (strcmp(label, CONTROL) == 0)
            continue;
        size_t from = s->count;
        while (from > 0 && beats_control(s->runs[from - 1], label))
            from--;
        json_t *copies = json_at(s->runs[from - (from == s->count)]->json, "settings.copies");
        const char *finding = from == s->count ? "does not overtake " CONTROL " by"
                              : from           ? "overtakes " CONTROL " at"
                                               : "is ahead of " CONTROL " from";
        json_t *sentence = json_sprintf("%s %s %.0f %s (%s).", label, finding, json_number_value(copies),
                                        json_number_value(copies) == 1 ? "copy" : "copies", headline);
        if (json_array_append_new(list, json_pack("{ss sO? so}", "method", label, "copies",
                                                  from < s->count ? copies : NULL, "sentence", sentence)) != 0)
            return FAIL_MEMORY(p);
    }
    return true;
}

bool sweep_find_crossovers(const saved_results *set, json_t *list, problem *p) {
    return series_each(set, "copies", add_crossovers, list, p);
}
