#include "report/ci_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "report/table.h"
#include "results/findings.h"
#include "results/folder.h"

static bool has_passed(const json_t *gate) {
    return json_is_true(json_at(gate, "passed"));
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

static void write_markdown(const json_t *result_json, const json_t *gates, FILE *file) {
    char line[1600];
    result_headline(result_json, NULL, line, sizeof line);
    put_markdown("### lodbench: ", line, "\n\n", file);
    for (size_t i = 0; verdict_line(result_json, i, line, sizeof line); i++)
        put_markdown(i ? "" : "**", line, i ? "\n\n" : "**\n\n", file);
    fputs("| method | average FPS | 1% low | 0.1% low | triangles | memory | FLIP | popping |\n"
          "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n",
          file);
    size_t index, passed = 0;
    const json_t *item;
    json_array_foreach (json_at(result_json, "methods"), index, item) {
        put_markdown("| ", json_text_at(item, "label"), "", file);
        fprintf(file, " | %.1f | %.1f | %.1f | %s | %s", json_number_at(item, "fps.avg"),
                json_number_at(item, "fps.low_1"), json_number_at(item, "fps.low_01"),
                text_count(json_number_at(item, "triangles.mean")).text,
                text_bytes(json_number_at(item, "memory_bytes")).text);
        if (json_at(item, "quality"))
            fprintf(file, " | %.5f | %.5f |\n", json_number_at(item, "quality.flip_mean"),
                    json_number_at(item, "quality.pop"));
        else
            fputs(" | | |\n", file);
    }
    json_array_foreach (gates, index, item)
        passed += has_passed(item);
    fprintf(file, "\n%zu of %zu gates passed.\n\n", passed, json_array_size(gates));
    json_array_foreach (gates, index, item)
        if (!has_passed(item))
            put_markdown("- **Failed:** ", json_text_at(item, "message"), "\n", file);
    json_array_foreach (json_at(result_json, "notes"), index, item)
        put_markdown("- ", json_string_value(item), "\n", file);
    fputc('\n', file);
}

static void write_junit(const json_t *result_json, const json_t *gates, FILE *file) {
    char headline[512];
    result_headline(result_json, NULL, headline, sizeof headline);
    size_t index, failures = 0;
    const json_t *gate;
    json_array_foreach (gates, index, gate)
        failures += !has_passed(gate);
    put_xml("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"lodbench: ", headline, "\"",
            file);
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", json_array_size(gates), failures);
    json_array_foreach (gates, index, gate) {
        put_xml("    <testcase classname=\"lodbench\" name=\"", json_text_at(gate, "name"), "\">", file);
        if (has_passed(gate))
            put_xml("<system-out>", json_text_at(gate, "message"), "</system-out></testcase>\n", file);
        else
            put_xml("<failure message=\"", json_text_at(gate, "message"), "\"/></testcase>\n", file);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
}

/* For github-action-benchmark's customSmallerIsBetter. Absolute times are left out: they follow the runner. Names stay
 * the same from run to run, so the matched method, whose pixel error moves, is not named by its spec. */
static void write_benchmark_json(const json_t *result_json, const json_t *gates, FILE *file) {
    (void)gates;
    static const char *const figures[][3] = {{"triangles.mean", "triangles", "triangles"},
                                             {"upload_bytes", "uploads", "bytes"},
                                             {"memory_bytes", "memory", "bytes"},
                                             {"quality.flip_mean", "image error", "FLIP"},
                                             {"quality.pop", "popping", "FLIP"}};
    json_t *list = json_array();
    for (int matched = 0; matched < 2; matched++) {
        const json_t *c = json_at(result_json, matched ? "comparison_matched" : "comparison");
        paired_ratio r = findings_ratio_from_json(c);
        if (c && !json_is_false(json_at(c, "matched")))
            json_array_append_new(
                list, json_pack("{so ss sf so ss}", "name",
                                json_sprintf("%s over %s: frame time%s", json_text_at(c, "candidate"),
                                             json_text_at(c, "baseline"), matched ? " at equal quality" : ""),
                                "unit", "ratio", "value", r.ratio, "range",
                                json_sprintf("± %.3f", (r.high - r.low) / 2), "extra", json_text_at(c, "sentence")));
    }
    size_t index;
    const json_t *method;
    json_array_foreach (json_at(result_json, "methods"), index, method) {
        bool matched = index == RESULT_MATCHED && json_at(result_json, "comparison_matched");
        const char *label = matched ? json_text_at(result_json, "comparison.candidate") : json_text_at(method, "label");
        if (matched && !json_is_true(json_at(result_json, "comparison_matched.matched")))
            continue;
        for (size_t i = 0; i < COUNT_OF(figures) && json_at(method, figures[i][0]); i++)
            json_array_append_new(
                list, json_pack("{so ss sO}", "name",
                                json_sprintf("%s%s: %s", label, matched ? " at equal quality" : "", figures[i][1]),
                                "unit", figures[i][2], "value", json_at(method, figures[i][0])));
    }
    json_write(list, file);
    json_decref(list);
}

/* A job's summary may already hold what the step wrote before. */
static void keep_step_summary(const char *path, FILE *file) {
    const char *summary = getenv("GITHUB_STEP_SUMMARY");
    file_data old = {0};
    if (summary && strcmp(summary, path) == 0 && file_read(path, 1 << 24, &old, &(problem){0}))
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

static bool write_all(const ci_files *files, const json_t *result_json, const json_t *gates, problem *p) {
    const struct {
        const char *path;
        void (*write)(const json_t *, const json_t *, FILE *);
    } kinds[] = {
        {files->markdown, write_markdown}, {files->junit, write_junit}, {files->benchmark_json, write_benchmark_json}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        output out;
        if (!kinds[i].path)
            continue;
        if (!output_open(kinds[i].path, &out, p))
            return false;
        keep_step_summary(kinds[i].path, out.file);
        kinds[i].write(result_json, gates, out.file);
        if (!output_commit(&out, p))
            return false;
    }
    return true;
}

bool ci_files_write(const ci_files *files, const json_t *result_json, const json_t *gates, problem *p) {
    json_t *shown = json_for_display(result_json), *shown_gates = json_for_display(gates);
    bool ok = shown && shown_gates ? write_all(files, shown, shown_gates, p) : FAIL_MEMORY(p);
    json_decref(shown);
    json_decref(shown_gates);
    return ok;
}
