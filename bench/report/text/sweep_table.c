#include "report/text/sweep_table.h"

#include <assert.h>
#include <string.h>

#include "report/text/table.h"

static void print_run(const summary *s, FILE *file) {
    char headline[512];
    result_headline(s, VARIED_NOTHING, headline, sizeof headline);
    fprintf(file, "%s\n", headline);
    for (const method_summary *m = s->methods.items; m < s->methods.items + s->methods.count; m++) {
        fprintf(file, "  %-26s %9.1f %9.1f %9.1f %12s", m->label, m->fps.avg, m->fps.low_1, m->fps.low_01,
                text_count(m->triangles.mean).text);
        if (method_has_quality(m))
            fprintf(file, " %9.5f %9.5f", m->quality.flip_mean, m->quality.pop);
        if (m->uses_worker)
            fprintf(file, "  %.1f%% late", 100 * m->late_share);
        fputc('\n', file);
    }
    if (s->other_cpu_share > RESULT_BUSY_SHARE)
        fprintf(file, "  Note: other processes took %.0f%% of the CPU.\n", 100 * s->other_cpu_share);
}

void sweep_table_print(const saved_results *set, FILE *file) {
    for (size_t first = 0; first < set->count; first++) {
        const summary *s = &set->items[first].summary;
        size_t i = 0;
        while (!summary_same_machine(&set->items[i].summary, s))
            i++;
        if (i < first)
            continue;
        fprintf(file, "On %s, %.0f cores, %s\n\n%-28s %9s %9s %9s %12s%s\n", s->machine.cpu, s->machine.cores,
                s->machine.renderer, "", "avg FPS", "1% low", "0.1% low", "triangles",
                method_has_quality(s->methods.items) ? "      FLIP   popping" : "");
        for (; i < set->count; i++)
            if (summary_same_machine(&set->items[i].summary, s))
                print_run(&set->items[i].summary, file);
        fputs(s->machine.software ? "\nNote: " TABLE_SOFTWARE_NOTE "\n\n" : "\n", file);
    }
}

static const char *short_name(const ranked_model *row, const char *folder) {
    return strncmp(row->model, folder, strlen(folder)) == 0 ? row->model + strlen(folder) : row->model;
}

static void print_cells(const ranked_model *row, const method_list *columns, FILE *file) {
    fprintf(file, " %11s %6.3f", text_count(row->triangles).text, row->ratio);
    for (size_t i = 0; i < columns->count; i++) {
        const method_summary *m = methods_find(&row->methods, columns->items[i].label);
        char cell[64] = "-";
        if (m)
            snprintf(cell, sizeof cell, method_has_quality(m) ? "%.2f ms, %.4f" : "%.2f ms", m->ms.frame,
                     m->quality.flip_mean);
        fprintf(file, " %21s", cell);
    }
    fputc('\n', file);
}

void sweep_table_print_models(const conclusions *c, const char *folder, FILE *file) {
    assert(c->models.count > 0);
    const ranked_model *rows = c->models.items;
    method_list columns = {0};
    int width = text_width("model");
    for (size_t i = 0; i < c->models.count; i++) {
        width = text_width(short_name(&rows[i], folder)) > width ? text_width(short_name(&rows[i], folder)) : width;
        methods_merge(&columns, &rows[i].methods);
    }
    fprintf(file, "rank  %-*s %11s %6s", width, "model", "triangles", "ratio");
    for (size_t i = 0; i < columns.count; i++)
        fprintf(file, " %21s", columns.items[i].label);
    fputc('\n', file);
    for (size_t i = 0; i < c->models.count; i++) {
        const char *name = short_name(&rows[i], folder);
        fprintf(file, "%4zu  %s%*s", i + 1, name, width - text_width(name), "");
        print_cells(&rows[i], &columns, file);
    }
    fprintf(file, "\nEach method has its mean frame time%s.\n",
            method_has_quality(rows->methods.items) ? " and its image error (FLIP)" : "");
    if (columns.count > 1)
        fprintf(file,
                "The ratio is the fastest other method's time over %s's, at the same pixel error.\nFor a verdict at "
                "equal image quality: lodbench compare --model FILE\n",
                columns.items->label);
    free(columns.items);
}

long_text crossover_sentence(const crossover *c) {
    char headline[512];
    result_headline(c->last, VARIED_COPIES, headline, sizeof headline);
    long_text sentence;
    snprintf(sentence.text, sizeof sentence.text, "%s %s %u %s (%s).", c->method,
             !c->copies      ? "does not overtake fixed by"
             : c->from_start ? "is ahead of fixed from"
                             : "overtakes fixed at",
             c->last->settings.copies, c->last->settings.copies == 1 ? "copy" : "copies", headline);
    return sentence;
}
