#include "report/gnuplot.h"

#include <errno.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "base/files.h"
#include "platform/process.h"
#include "report/table.h"
#include "results/series.h"

/* Okabe and Ito's colours, which colour-blind readers can tell apart, and then some of Paul Tol's. */
static const struct {
    const char *method;
    unsigned rgb;
} palette[CHART_COLORS] = {{"dlod", 0x0072b2}, {"collapse", 0xd55e00}, {"remesh", 0x009e73}, {"fixed", 0xcc79a7},
                           {"full", 0x555555}, {"cluster", 0x7b3294},  {"", 0x56b4e9},       {"", 0xe69f00},
                           {"", 0x117733},     {"", 0x999933}};

enum {
    FIRST_SPARE = 6
};

bool chart_begin(chart *c, const char *heading, const json_t *result_json, const char *varied, problem *p) {
    char subheading[512];
    result_headline(result_json, varied, subheading, sizeof subheading);
    text_append(subheading, sizeof subheading, ", on %s%s", json_text_at(result_json, "machine.renderer"),
                json_is_true(json_at(result_json, "complete")) ? "" : " (stopped early)");
    return chart_open(c, heading, subheading, p);
}

bool chart_open(chart *c, const char *heading, const char *subheading, problem *p) {
    *c = (chart){0};
    c->file = open_memstream(&c->text, &c->size);
    if (!c->file)
        return FAIL_MEMORY(p);
    fputs("heading = ", c->file);
    chart_quote(c, heading);
    fputs("\nsubheading = ", c->file);
    chart_quote(c, subheading);
    fputc('\n', c->file);
    return true;
}

/* gnuplot runs commands between backquotes and expands macros before it parses a line, so each character that could
 * matter to it is written as an octal escape. One that starts with 0 takes four digits. */
void chart_quote(chart *c, const char *text) {
    fputc('"', c->file);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (strchr("\"'`\\@#$;", *at))
            fprintf(c->file, "\\%04o", *at);
        else
            fputc(*at < ' ' ? ' ' : *at, c->file);
    }
    fputc('"', c->file);
}

static void set_count(chart *c, size_t count) {
    fprintf(c->file, "count = %zu\narray labels[count]\narray colors[count]\n", count);
}

static void set_line(chart *c, size_t index, size_t color, const char *label) {
    fprintf(c->file, "colors[%zu] = %u\nlabels[%zu] = ", index + 1, palette[color].rgb, index + 1);
    chart_quote(c, label);
    fputc('\n', c->file);
}

void chart_set_labels(chart *c, const json_t *labels) {
    set_count(c, json_array_size(labels));
    for (size_t i = 0; i < json_array_size(labels); i++)
        set_line(c, i, i % CHART_COLORS, json_string_value(json_array_get(labels, i)));
}

void chart_set_methods(chart *c, const json_t *methods) {
    set_count(c, json_array_size(methods));
    size_t index, spares = 0;
    const json_t *method;
    bool taken[FIRST_SPARE] = {0};
    json_array_foreach (methods, index, method) {
        /* A method keeps its colour in every chart; its entry without options has the first claim. */
        const char *name =
            strcmp(json_text_at(method, "name"), "clod") == 0 ? "collapse" : json_text_at(method, "name");
        size_t color = 0, plain = methods_find(methods, json_text_at(method, "name"));
        bool yields = plain != index && plain < json_array_size(methods);
        while (color < FIRST_SPARE && (yields || taken[color] || strcmp(palette[color].method, name) != 0))
            color++;
        if (color < FIRST_SPARE)
            taken[color] = true;
        else
            color += spares++ % (COUNT_OF(palette) - FIRST_SPARE);
        set_line(c, index, color, json_text_at(method, "label"));
    }
}

/* gnuplot does not report a failed write, so the picture comes back through a pipe and is written here. */
static bool run_gnuplot(FILE *input, const char *path, problem *p) {
    output out;
    if (fflush(input) != 0 || ferror(input))
        return FAIL_ERRNO(p, errno, "cannot write", "a temporary file");
    rewind(input);
    if (!output_open(path, &out, p))
        return false;
    int status = process_run("gnuplot", input, out.file);
    if (status == 0)
        return output_commit(&out, p);
    output_discard(&out);
    if (status < 0)
        return FAIL(p, STATUS_MACHINE, "charts need gnuplot; on Debian or Ubuntu, install gnuplot-nox");
    return FAIL(p, STATUS_MACHINE, "gnuplot failed to draw %s", path);
}

static bool draw(const chart *c, const char *script, const char *kind, const char *path, problem *p) {
    FILE *input = tmpfile();
    if (!input)
        return FAIL_ERRNO(p, errno, "cannot write", "a temporary file");
    char name[64];
    snprintf(name, sizeof name, "%s.gp", script);
    fprintf(input, "kind = '%s'\n%s%s%s", kind, c->text, embedded_text("style.gp"), embedded_text(name));
    bool ok = run_gnuplot(input, path, p);
    fclose(input);
    return ok;
}

bool chart_finish(chart *c, const char *script, const char *path, json_t *written, problem *p) {
    static const char *const kinds[] = {"png", "svg"};
    bool ok = fclose(c->file) == 0 || FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
        char file[PATH_SIZE + 8];
        snprintf(file, sizeof file, "%s.%s", path, kinds[i]);
        ok = draw(c, script, kinds[i], file, p);
        if (ok)
            json_array_append_new(written, json_printable(file));
    }
    free(c->text);
    return ok;
}

void chart_discard(chart *c) {
    fclose(c->file);
    free(c->text);
}
