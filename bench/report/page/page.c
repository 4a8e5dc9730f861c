#include "report/page/page.h"

#include <assert.h>

#include "base/embedded.h"
#include "base/version.h"
#include "report/charts/charts.h"
#include "report/page/machine_groups.h"
#include "report/page/page_parts.h"
#include "report/text/sweep_table.h"
#include "report/text/table.h"
#include "results/series/series.h"

enum {
    PICTURE_BUDGET = 12000000, /* Bytes for the whole page, before base64 adds a third. */
    VERDICTS_SHOWN = 4         /* Of one machine. More are folded away. */
};

typedef struct writer {
    page pg;
    chart_sink charts;
    const saved_results *set;
    command_writer *command;
    machine_groups machines;
} writer;

static void write_heading(const writer *w, size_t level, const char *title) {
    html(w->pg.file, "<h%zu>%s</h%zu>\n", level, title, level);
}

static void write_colors(FILE *file, bool dark) {
    fputs(":root{", file);
    for (size_t i = 0; i < CHART_COLORS; i++)
        fprintf(file, "--color-%zu:#%06x;", i, method_color_rgb(i, dark));
    fputs("}", file);
}

static void write_head(const writer *w) {
    FILE *file = w->pg.file;
    char title[512] = "";
    if (w->set->count == 1)
        result_headline(&w->set->items->summary, VARIED_NOTHING, title, sizeof title);
    else
        text_append(title, sizeof title, "%zu results on %zu machine%s", w->set->count, w->machines.count,
                    w->machines.count == 1 ? "" : "s");
    html(file,
         "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
         "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>lodbench: %s</title>\n<style>\n",
         title);
    write_colors(file, false);
    fputs("\n@media screen and (prefers-color-scheme: dark){", file);
    write_colors(file, true);
    fprintf(file, "}\n%s</style>\n</head>\n<body>\n", embedded_text("report.css"));
    html(file, "<header><p>lodbench report</p><h1>%s</h1></header>\n<main>\n", title);
}

/* Its place in the whole set, of which a machine's results are copies. */
static size_t number_of(const writer *w, const saved_result *r) {
    size_t number = 0;
    while (w->set->items[number].folder != r->folder)
        number++;
    return number;
}

static void write_machine_name(const writer *w, size_t index) {
    const machine_summary *machine = &w->machines.items[index].results.items->summary.machine;
    html(w->pg.file, "Machine %zu: %s, %s", index + 1, machine->cpu, machine->renderer);
}

static void write_machine(const writer *w, const summary *s) {
    const machine_summary *machine = &s->machine;
    html(w->pg.file,
         "<dl><dt>CPU</dt><dd>%s, %.0f cores</dd>\n<dt>Renderer</dt><dd>%s%s</dd>\n<dt>OpenGL</dt><dd>%s</dd>\n"
         "<dt>System</dt><dd>%s</dd></dl>\n",
         machine->cpu, machine->cores, machine->renderer, machine->software ? ", in software" : "", machine->gl_version,
         machine->os);
}

static void write_command(const writer *w, const summary *s) {
    const build_summary *build = &s->build;
    char *command = w->command(s);
    if (command)
        html(w->pg.file, "<pre><code class=\"command\">%s</code></pre>\n", command);
    else
        fputs("<p class=\"caveat\">The result’s settings do not give a command.</p>\n", w->pg.file);
    free(command);
    html(w->pg.file,
         "<p class=\"notes\">Measured at %s by lodbench %s (commit %s%s) with meshoptimizer %s. Paths are as the run "
         "was given them, with ~ for the home folder.</p>\n",
         s->started, build->version, build->commit, build->modified ? ", modified" : "", build->meshoptimizer);
}

static bool write_result(writer *w, const saved_result *r, size_t level, problem *p) {
    size_t number = number_of(w, r);
    if (saved_has_frames(r)) {
        if (!charts_embed_tradeoff(r, &w->charts, p))
            return false;
        write_heading(w, level, "Worst frames");
        page_frames(&w->pg, &r->summary, r->folder, number, PICTURE_BUDGET / w->set->count);
        write_heading(w, level, "Figures");
        page_tables(&w->pg, &r->summary);
        if (r->summary.methods.items->meshes.count) {
            write_heading(w, level, "Meshes");
            page_meshes(&w->pg, &r->summary);
        }
        write_heading(w, level, "Charts");
        if (!charts_embed_run(r, &w->charts, p))
            return false;
    }
    if (w->set->count == 1) {
        write_heading(w, level, "Machine");
        write_machine(w, &r->summary);
    }
    write_heading(w, level, "Repeat this run");
    write_command(w, &r->summary);
    return true;
}

static void write_group_verdict(const writer *w, const machine_group *group) {
    FILE *file = w->pg.file;
    page_tally(&w->pg, &group->results);
    for (size_t i = 0; i < group->found.crossovers.count; i++)
        html(file, "<p>%s</p>\n", crossover_sentence(&group->found.crossovers.items[i]).text);
    if (group->found.models.count > 1)
        html(file, "<p class=\"lead\">Of %zu models, %s ranks first; %s had the lowest mean frame time on it.</p>\n",
             group->found.models.count, group->found.models.items->model, group->found.models.items->fastest);
    bool folded = group->results.count > VERDICTS_SHOWN, plain = false;
    html(file, "<details class=\"verdicts\"%s><summary>Run by run</summary>\n", folded ? "" : " open");
    for (const saved_result *r = group->results.items; r < group->results.items + group->results.count; r++) {
        char headline[512];
        result_headline(&r->summary, VARIED_NOTHING, headline, sizeof headline);
        html(file, "<p class=\"run\"><a href=\"#result-%zu\">%s</a><small>%s</small></p>\n", number_of(w, r), headline,
             r->name);
        page_verdict(&w->pg, &r->summary, true);
        plain |= !summary_verdict(&r->summary) && r->summary.methods.count > 1;
    }
    fputs("</details>\n", file);
    if (plain)
        page_plain_caveat(&w->pg);
}

static void write_verdict(const writer *w) {
    FILE *file = w->pg.file;
    fputs("<section class=\"verdict\">\n<h2>Verdict</h2>\n", file);
    if (w->machines.count > 1)
        fputs("<p>Each machine has its own verdict, tables and charts. Their results are never pooled.</p>\n", file);
    for (size_t i = 0; i < w->machines.count; i++) {
        const machine_group *group = &w->machines.items[i];
        if (w->machines.count > 1) {
            html(file, "<h3><a href=\"#machine-%zu\">", i + 1);
            write_machine_name(w, i);
            fputs("</a></h3>\n", file);
        }
        if (w->set->count == 1)
            page_verdict(&w->pg, &w->set->items->summary, false);
        else
            write_group_verdict(w, group);
        if (group->results.items->summary.machine.software)
            fputs("<p class=\"caveat\">" TABLE_SOFTWARE_NOTE "</p>\n", file);
    }
    fputs("</section>\n", file);
}

static bool write_sweep(writer *w, const machine_group *group, size_t level, problem *p) {
    if (group->found.models.count > 1) {
        write_heading(w, level, "Models");
        page_models(&w->pg, &group->found);
        if (group->unranked)
            html(w->pg.file,
                 "<p class=\"caveat\">Left out of the ranking: %zu of the results, which are unfinished, comparisons, "
                 "or of another build or other methods.</p>\n",
                 group->unranked);
    }
    write_heading(w, level, "Across the runs");
    page_overview(&w->pg, &group->results);
    return charts_deliver_series(&group->results, &w->charts, p);
}

static bool write_group(writer *w, size_t index, problem *p) {
    FILE *file = w->pg.file;
    const machine_group *group = &w->machines.items[index];
    size_t level = w->machines.count > 1 ? 3 : 2;
    html(file, "<section id=\"machine-%zu\">\n", index + 1);
    if (w->machines.count > 1) {
        fputs("<h2>", file);
        write_machine_name(w, index);
        fputs("</h2>\n", file);
    }
    if (group->results.count > 1 && !write_sweep(w, group, level, p))
        return false;
    write_heading(w, level, "Each run");
    for (const saved_result *r = group->results.items; r < group->results.items + group->results.count; r++) {
        char headline[512];
        result_headline(&r->summary, VARIED_NOTHING, headline, sizeof headline);
        html(file, "<details class=\"result\" id=\"result-%zu\"%s><summary>%s<small>%s</small></summary>\n",
             number_of(w, r), group->results.count == 1 ? " open" : "", headline, r->name);
        if (!write_result(w, r, level + 1, p))
            return false;
        fputs("</details>\n", file);
    }
    write_heading(w, level, "Machine");
    write_machine(w, &group->results.items->summary);
    fputs("</section>\n", file);
    return true;
}

bool page_write(const saved_results *set, command_writer *command, FILE *file, problem *p) {
    assert(set->count > 0);
    method_list methods = {0};
    writer w = {.pg = {file, &methods}, .charts = {.page = file, .methods = &methods}, .set = set, .command = command};
    bool ok = machine_groups_create(set, &w.machines, p);
    for (size_t i = 0; ok && i < set->count; i++)
        ok = methods_merge(&methods, &set->items[i].summary.methods) || FAIL_MEMORY(p);
    if (ok) {
        write_head(&w);
        write_verdict(&w);
    }
    for (size_t i = 0; ok && i < w.machines.count; i++)
        ok = set->count == 1 ? write_result(&w, set->items, 2, p) : write_group(&w, i, p);
    html(file, "</main>\n<footer>Written by lodbench %s (%s).</footer>\n", lodbench_version, lodbench_commit);
    fprintf(file, "<script>\n%s</script>\n</body>\n</html>\n", embedded_text("report.js"));
    machine_groups_destroy(&w.machines);
    free(methods.items);
    return ok;
}
