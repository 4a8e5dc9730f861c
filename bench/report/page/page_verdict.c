#include <string.h>

#include "report/page/page_parts.h"
#include "report/text/table.h"
#include "report/text/verdict_lines.h"
#include "results/series/series.h"

static const char *relation(verdict v) {
    static const char *const words[] = {[VERDICT_SAME] = "is as fast as",
                                        [VERDICT_FASTER] = "is faster than",
                                        [VERDICT_SLOWER] = "is slower than",
                                        [VERDICT_UNCLEAR] = "is not clearly faster or slower than"};
    return words[v];
}

static void write_comparison(const page *pg, const summary *s, const verdict_lines *lines) {
    const comparison *headline = summary_verdict(s);
    html(pg->file, "<p class=\"lead\">%s %s %s %s%s%s.</p>\n", headline->candidate,
         relation(paired_verdict(headline->ratio)), headline->baseline,
         headline->matched                    ? "at equal image quality"
         : headline == &s->comparison_matched ? "at the nearest setting, but equal image quality was not reached"
                                              : "as configured, which is not at equal image quality",
         summary_limit(s) ? ", but " : "", summary_limit(s) ? summary_limit(s) : "");
    for (size_t i = 0; i < lines->count; i++)
        html(pg->file, "<p>%s</p>\n", lines->lines[i]);
}

static void write_against(const page *pg, const method_summary *method, const method_summary *first) {
    paired_ratio r = method->time_ratio.ratio;
    fputs("<li>", pg->file);
    html_method(pg->file, pg->methods, method->label);
    html(pg->file, " <b>%s</b> %s: %.3f× its frame time (95%% interval %.3f to %.3f)", relation(paired_verdict(r)),
         method->time_ratio.over, r.ratio, r.low, r.high);
    double own = method->quality.flip_mean, other = first->quality.flip_mean;
    if (method_has_quality(method) && other > 0)
        html(pg->file, ", with %.2f× its image error", own / other);
    else if (method_has_quality(method) && method_has_quality(first))
        html(pg->file, ", with an image error of %.5f against none", own);
    fputs(".</li>\n", pg->file);
}

static void write_plain(const page *pg, const method_list *methods, const verdict_lines *lines, bool brief) {
    const method_summary *first = methods->items;
    if (methods->count == 1) {
        html(pg->file, "<p class=\"lead\">%s ran alone, at %.1f FPS on average and a 1%% low of %.1f.</p>\n",
             first->label, first->fps.avg, first->fps.low_1);
        return;
    }
    if (!methods->items[1].time_ratio.over) {
        fputs("<p class=\"lead\">Too few frames were measured to compare the methods.</p>\n", pg->file);
        return;
    }
    if (!brief)
        html(pg->file, "<p class=\"lead\">%s</p>\n", lines->lines[0]);
    fputs("<ul class=\"findings\">\n", pg->file);
    for (size_t i = 1; i < methods->count; i++)
        if (methods->items[i].time_ratio.over)
            write_against(pg, &methods->items[i], first);
    fputs("</ul>\n", pg->file);
    if (!brief)
        page_plain_caveat(pg);
}

static void write_tally(const page *pg, const saved_results *set, const char *label, const char *over) {
    size_t counts[VERDICT_UNCLEAR + 1] = {0}, runs = 0;
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        const method_summary *m = methods_find(&r->summary.methods, label);
        if (!m || !m->time_ratio.over || strcmp(m->time_ratio.over, over) != 0 || summary_verdict(&r->summary) ||
            !r->summary.complete)
            continue;
        counts[paired_verdict(m->time_ratio.ratio)]++;
        runs++;
    }
    if (runs < 2)
        return;
    static const verdict order[] = {VERDICT_FASTER, VERDICT_SLOWER, VERDICT_SAME, VERDICT_UNCLEAR};
    fputs("<p class=\"lead\">", pg->file);
    html_method(pg->file, pg->methods, label);
    html(pg->file, " against %s, in %zu runs", over, runs);
    for (size_t i = 0, written = 0; i < COUNT_OF(order); i++)
        if (counts[order[i]])
            html(pg->file, "%s %s in %zu", written++ ? "," : ":", verdict_name(order[i]), counts[order[i]]);
    fputs(".</p>\n", pg->file);
}

void page_tally(const page *pg, const saved_results *set) {
    for (size_t over = 0; over < pg->methods->count; over++)
        for (size_t own = 0; own < pg->methods->count; own++)
            write_tally(pg, set, pg->methods->items[own].label, pg->methods->items[over].label);
}

void page_plain_caveat(const page *pg) {
    fputs(
        "<p class=\"caveat\">A plain run takes the methods as configured, so it is <b>not at equal image quality</b>: "
        "a faster method may look worse. <code>lodbench compare</code> matches the quality first.</p>\n",
        pg->file);
}

void page_verdict(const page *pg, const summary *s, bool brief) {
    const method_list *methods = &s->methods;
    const method_summary *first = methods->items;
    double frames = first->frames;
    if (frames < 1) {
        fputs("<p class=\"lead\">This run stopped before its first frame.</p>\n", pg->file);
        return;
    }
    verdict_lines lines;
    verdict_lines_write(s, NULL, &lines);
    if (summary_verdict(s))
        write_comparison(pg, s, &lines);
    else
        write_plain(pg, methods, &lines, brief);
    if (!s->complete)
        html(pg->file, "<p class=\"caveat\">This run <b>stopped early</b>, after %s frames of each method.</p>\n",
             text_count(frames).text);
    if (!method_has_quality(first))
        fputs("<p class=\"caveat\">The image error was not measured.</p>\n", pg->file);
    if (s->other_cpu_share > RESULT_BUSY_SHARE)
        html(pg->file, "<p class=\"caveat\">Other processes took %.0f%% of the CPU.</p>\n", 100 * s->other_cpu_share);
}
