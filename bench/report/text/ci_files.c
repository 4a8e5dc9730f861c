#include "report/text/ci_files.h"

#include <stdlib.h>
#include <string.h>

#include "platform/files.h"
#include "report/text/table.h"
#include "report/text/verdict_lines.h"
#include "results/folder.h"

static size_t count_failures(const gate_list *gates) {
    size_t failures = 0;
    for (size_t i = 0; i < gates->count; i++)
        failures += !gates->items[i].passed;
    return failures;
}

/* Numeric references are plain text in XML and in Markdown alike. */
static void put_text(const char *text, const char *special, FILE *file) {
    for (const char *start = text; *text; text++) {
        bool home =
            strncmp(text, "~/", 2) == 0 && (text == start || text[-1] == ' '); /* It can end no strikethrough. */
        if (strchr(special, *text) && !home)
            fprintf(file, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' ? ' ' : *text, file);
    }
}

static void put_markdown(const char *before, const char *text, const char *after, FILE *file) {
    fputs(before, file);
    put_text(text, "<>&|*_`[]\\~@$", file);
    fputs(after, file);
}

static void put_xml(const char *before, const char *text, const char *after, FILE *file) {
    fputs(before, file);
    put_text(text, "<>&\"", file);
    fputs(after, file);
}

typedef struct ci_report {
    const char *headline;
    const summary *summary; /* Or NULL. */
    const json_t *table;    /* Or NULL. */
    const gate_list *gates;
} ci_report;

static void write_table(const json_t *table, FILE *file) {
    const json_t *row, *cell;
    size_t index, column;
    json_array_foreach (table, index, row) {
        json_array_foreach (row, column, cell)
            put_markdown("| ", json_is_string(cell) ? json_string_value(cell) : "", " ", file);
        for (column = 0; index == 0 && column < json_array_size(row); column++)
            fputs(column ? "| ---: " : "|\n| --- ", file);
        fputs("|\n", file);
    }
}

static void write_summary(const summary *s, FILE *file) {
    verdict_lines said;
    verdict_lines_write(s, NULL, &said);
    for (size_t i = 0; i < said.count; i++)
        put_markdown(i ? "" : "**", said.lines[i], i ? "\n\n" : "**\n\n", file);
    fputs("| method | average FPS | 1% low | 0.1% low | triangles | memory | FLIP | popping |\n"
          "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n",
          file);
    for (const method_summary *m = s->methods.items; m < s->methods.items + s->methods.count; m++) {
        put_markdown("| ", m->label, "", file);
        fprintf(file, " | %.1f | %.1f | %.1f | %s | %s", m->fps.avg, m->fps.low_1, m->fps.low_01,
                text_count(m->triangles.mean).text, text_bytes(m->memory_bytes).text);
        if (method_has_quality(m))
            fprintf(file, " | %.5f | %.5f |\n", m->quality.flip_mean, m->quality.pop);
        else
            fputs(" | | |\n", file);
    }
}

static void write_markdown(const ci_report *report, FILE *file) {
    const summary *s = report->summary;
    const gate_list *gates = report->gates;
    put_markdown("### lodbench: ", report->headline, "\n\n", file);
    if (s)
        write_summary(s, file);
    write_table(report->table, file);
    fprintf(file, "\n%zu of %zu gates passed.\n\n", gates->count - count_failures(gates), gates->count);
    for (size_t i = 0; i < gates->count; i++)
        if (!gates->items[i].passed)
            put_markdown("- **Failed:** ", gates->items[i].message, "\n", file);
    for (size_t i = 0; s && i < s->notes.count; i++)
        put_markdown("- ", s->notes.items[i], "\n", file);
    fputc('\n', file);
}

static void write_junit(const ci_report *report, FILE *file) {
    const gate_list *gates = report->gates;
    put_xml("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"lodbench: ",
            report->headline, "\"", file);
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", gates->count, count_failures(gates));
    for (size_t i = 0; i < gates->count; i++) {
        const gate *g = &gates->items[i];
        put_xml("    <testcase classname=\"lodbench\" name=\"", g->name, "\">", file);
        if (g->passed)
            put_xml("<system-out>", g->message, "</system-out></testcase>\n", file);
        else
            put_xml("<failure message=\"", g->message, "\"/></testcase>\n", file);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
}

static json_t *ratio_to_json(const comparison *c, const char *terms) {
    return json_pack("{so ss sf so ss}", "name",
                     json_sprintf("%s over %s: frame time%s", c->candidate, c->baseline, terms), "unit", "ratio",
                     "value", c->ratio.ratio, "range", json_sprintf("± %.3f", (c->ratio.high - c->ratio.low) / 2),
                     "extra", c->sentence);
}

/* For github-action-benchmark's customSmallerIsBetter. Absolute times are left out: they follow the runner. Names stay
 * the same from run to run, so the matched method, whose pixel error moves, is not named by its spec. */
static void write_benchmark_json(const ci_report *report, FILE *file) {
    const summary *s = report->summary;
    static const struct {
        figure_id id;
        const char *name, *unit;
    } figures[] = {{FIGURE(triangles.mean), "triangles", "triangles"},
                   {FIGURE(upload_bytes), "uploads", "bytes"},
                   {FIGURE(memory_bytes), "memory", "bytes"},
                   {FIGURE(quality.flip_mean), "image error", "FLIP"},
                   {FIGURE(quality.pop), "popping", "FLIP"}};
    json_t *list = json_array();
    if (s->comparison.candidate)
        json_array_append_new(list, ratio_to_json(&s->comparison, ""));
    if (s->comparison_matched.matched)
        json_array_append_new(list, ratio_to_json(&s->comparison_matched, " at equal quality"));
    for (size_t index = 0; index < s->methods.count; index++) {
        const method_summary *m = &s->methods.items[index];
        bool matched = index == RESULT_MATCHED && s->comparison_matched.candidate;
        for (size_t i = 0; (!matched || s->comparison_matched.matched) && i < COUNT_OF(figures); i++)
            if (!isnan(method_figure(m, figures[i].id)))
                json_array_append_new(list,
                                      json_pack("{so ss sf}", "name",
                                                json_sprintf("%s%s: %s", matched ? s->comparison.candidate : m->label,
                                                             matched ? " at equal quality" : "", figures[i].name),
                                                "unit", figures[i].unit, "value", method_figure(m, figures[i].id)));
    }
    json_write(list, file);
    json_decref(list);
}

/* A job's summary may already hold what the step wrote before. */
static void keep_step_summary(const char *path, FILE *file) {
    const char *step = getenv("GITHUB_STEP_SUMMARY");
    file_data old = {0};
    if (step && strcmp(step, path) == 0 && file_read(path, 1 << 24, &old, &(problem){0}))
        fwrite(old.bytes, 1, old.size, file);
    free(old.bytes);
}

/* Also for two that do not exist yet. */
static bool name_one_file(const char *a, const char *b) {
    char a_folder[PATH_SIZE], b_folder[PATH_SIZE];
    path_folder(a, a_folder);
    path_folder(b, b_folder);
    return paths_are_one_file(a, b) ||
           (strcmp(path_name(a), path_name(b)) == 0 && paths_are_one_file(a_folder, b_folder));
}

bool ci_files_probe(const ci_files *files, problem *p) {
    const char *const paths[] = {files->markdown, files->junit, files->benchmark_json};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!paths[i])
            continue;
        bool clash = strcmp(path_name(paths[i]), RESULT_FILE) == 0 || strcmp(path_name(paths[i]), FRAMES_FILE) == 0;
        for (size_t other = 0; other < i; other++)
            clash |= paths[other] && name_one_file(paths[other], paths[i]);
        if (clash)
            return FAIL(p, STATUS_BAD_INPUT, "%s is a result or another output; give each CI file a name of its own",
                        paths[i]);
        if (!output_probe(paths[i], p))
            return false;
    }
    return true;
}

static bool write_files(const ci_files *files, const ci_report *report, problem *p) {
    const struct {
        const char *path;
        void (*write)(const ci_report *, FILE *);
    } kinds[] = {
        {files->markdown, write_markdown}, {files->junit, write_junit}, {files->benchmark_json, write_benchmark_json}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        output out;
        if (!kinds[i].path)
            continue;
        if (!output_open(kinds[i].path, &out, p))
            return false;
        keep_step_summary(kinds[i].path, out.file);
        kinds[i].write(report, out.file);
        if (!output_commit(&out, p))
            return false;
    }
    return true;
}

bool ci_files_write(const ci_files *files, const summary *s, const gate_list *gates, problem *p) {
    char headline[512];
    result_headline(s, VARIED_NOTHING, headline, sizeof headline);
    return write_files(files, &(ci_report){headline, s, NULL, gates}, p);
}

bool ci_files_write_gates(const ci_files *files, const char *headline, const json_t *table, const gate_list *gates,
                          problem *p) {
    assert(!files->benchmark_json);
    return write_files(files, &(ci_report){headline, NULL, table, gates}, p);
}
