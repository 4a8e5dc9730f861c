#include "report/charts/gnuplot.h"

#include <errno.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "platform/files.h"
#include "platform/process.h"
#include "report/charts/svg_inline.h"
#include "report/text/html.h"
#include "report/text/table.h"

bool chart_begin(chart *c, const char *heading, const summary *s, varied_setting varied, problem *p) {
    char subheading[512];
    result_headline(s, varied, subheading, sizeof subheading);
    text_append(subheading, sizeof subheading, ", on %s%s", s->machine.renderer, s->complete ? "" : " (stopped early)");
    return chart_open(c, heading, subheading, p);
}

bool chart_open(chart *c, const char *heading, const char *subheading, problem *p) {
    *c = (chart){.heading = heading};
    snprintf(c->subheading, sizeof c->subheading, "%s", subheading);
    c->file = memory_stream_open(&c->text, &c->size);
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
    fprintf(c->file, "colors[%zu] = %u\nlabels[%zu] = ", index + 1, method_color_rgb(color, false), index + 1);
    chart_quote(c, label);
    fputc('\n', c->file);
}

void chart_set_labels(chart *c, const json_t *labels) {
    set_count(c, json_array_size(labels));
    for (size_t i = 0; i < json_array_size(labels); i++)
        set_line(c, i, i % CHART_COLORS, json_string_value(json_array_get(labels, i)));
}

void chart_set_methods(chart *c, const method_list *methods, const chart_sink *sink) {
    set_count(c, methods->count);
    for (size_t i = 0; i < methods->count; i++) {
        const char *label = methods->items[i].label;
        /* A page has the names in a key of its own, which can wrap. */
        set_line(c, i, method_color(sink->page ? sink->methods : methods, label), sink->page ? "" : label);
    }
}

/* gnuplot does not report a failed write, so the picture comes back through a pipe and is written here. */
static bool run_gnuplot(const chart *c, const char *script, const char *kind, FILE *picture, problem *p) {
    FILE *input = tmpfile();
    if (!input)
        return FAIL_ERRNO(p, errno, "cannot write", "a temporary file");
    char name[64];
    snprintf(name, sizeof name, "%s.gp", script);
    fprintf(input, "kind = '%s'\n%s%s%s", kind, c->text, embedded_text("style.gp"), embedded_text(name));
    bool ok = (fflush(input) == 0 && !ferror(input)) || FAIL_ERRNO(p, errno, "cannot write", "a temporary file");
    rewind(input);
    int status = ok ? process_run("gnuplot", input, picture) : 0;
    fclose(input);
    if (status < 0)
        return FAIL(p, STATUS_MACHINE, "charts need gnuplot; on Debian or Ubuntu, install gnuplot-nox");
    return ok && (status == 0 || FAIL(p, STATUS_MACHINE, "gnuplot failed to draw the %s chart", script));
}

static bool draw(const chart *c, const char *script, const char *kind, const char *path, problem *p) {
    output out;
    if (!output_open(path, &out, p))
        return false;
    if (run_gnuplot(c, script, kind, out.file, p))
        return output_commit(&out, p);
    output_discard(&out);
    return false;
}

static bool draw_inline(const chart *c, const char *script, const char *kind, chart_sink *sink, problem *p) {
    char *svg = NULL;
    size_t size;
    FILE *picture = memory_stream_open(&svg, &size);
    if (!picture)
        return FAIL_MEMORY(p);
    bool ok = run_gnuplot(c, script, kind, picture, p);
    ok = (fclose(picture) == 0 || FAIL_MEMORY(p)) && ok;
    if (ok) {
        html(sink->page, "<div class=\"%s\" role=\"img\" aria-label=\"%s\">", kind, c->heading);
        svg_inline(svg, ++sink->drawings, sink->page);
        fputs("</div>\n", sink->page);
    }
    free(svg);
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
            json_array_append_new(written, json_path(file));
    }
    free(c->text);
    return ok;
}

bool chart_deliver(chart *c, const char *script, const char *name, const method_list *methods, chart_sink *sink,
                   problem *p) {
    if (!sink->page) {
        char path[PATH_SIZE];
        if (path_join(path, sink->folder, name, p))
            return chart_finish(c, script, path, sink->written, p);
        chart_discard(c);
        return false;
    }
    html(sink->page, "<figure class=\"chart\"><figcaption><b>%s</b><small>%s</small></figcaption>\n", c->heading,
         c->subheading);
    /* Shrunk to a phone's width, the wide one's text could not be read. */
    bool ok = (fclose(c->file) == 0 || FAIL_MEMORY(p)) && draw_inline(c, script, "wide", sink, p) &&
              draw_inline(c, script, "narrow", sink, p);
    free(c->text);
    fputs("<p class=\"key\">", sink->page);
    for (size_t i = 0; i < methods->count; i++)
        html_method(sink->page, sink->methods, methods->items[i].label);
    fputs("</p></figure>\n", sink->page);
    return ok;
}

void chart_discard(chart *c) {
    fclose(c->file);
    free(c->text);
}
