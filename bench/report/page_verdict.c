#include <string.h>

#include "report/page_parts.h"
#include "report/table.h"
#include "results/findings.h"
#include "results/series.h"

static const char *relation(verdict v) {
    static const char *const words[] = {[VERDICT_SAME] = "is as fast as",
                                        [VERDICT_FASTER] = "is faster than",
                                        [VERDICT_SLOWER] = "is slower than",
                                        [VERDICT_UNCLEAR] = "is not clearly faster or slower than"};
    return words[v];
}

static void write_comparison(const page *pg, const json_t *result_json) {
    const json_t *headline = findings_headline(result_json), *matched = json_at(headline, "matched");
    html(pg->file, "<p class=\"lead\">%s %s %s %s.</p>\n", json_text_at(headline, "candidate"),
         relation(paired_verdict(findings_ratio_from_json(headline))), json_text_at(headline, "baseline"),
         json_is_true(matched) ? "at equal image quality"
         : matched             ? "at the nearest setting, but equal image quality was not reached"
                               : "as configured, which is not at equal image quality");
    char line[1600];
    for (size_t i = 0; verdict_line(result_json, i, line, sizeof line); i++)
        html(pg->file, "<p>%s</p>\n", line);
}

static void write_against(const page *pg, const json_t *method, const json_t *first) {
    const json_t *time = json_at(method, "time_ratio");
    paired_ratio r = findings_ratio_from_json(time);
    fputs("<li>", pg->file);
    html_method(pg->file, pg->methods, json_text_at(method, "label"));
    html(pg->file, " <b>%s</b> %s: %.3f× its frame time (95%% interval %.3f to %.3f)", relation(paired_verdict(r)),
         json_text_at(time, "over"), r.ratio, r.low, r.high);
    double own = json_number_at(method, "quality.flip_mean"), other = json_number_at(first, "quality.flip_mean");
    if (json_at(method, "quality") && other > 0)
        html(pg->file, ", with %.2f× its image error", own / other);
    else if (json_at(method, "quality") && json_at(first, "quality"))
        html(pg->file, ", with an image error of %.5f against none", own);
    fputs(".</li>\n", pg->file);
}

/* The method with the least of a figure, if no other has as little. */
static const json_t *find_least(const json_t *methods, const char *figure) {
    const json_t *least = json_array_get(methods, 0);
    bool tied = false;
    for (size_t i = 1; i < json_array_size(methods); i++) {
        const json_t *method = json_array_get(methods, i);
        if (json_number_at(method, figure) > json_number_at(least, figure))
            continue;
        tied = json_number_at(method, figure) == json_number_at(least, figure);
        least = method;
    }
    return tied ? NULL : least;
}

static void write_lead(const page *pg, const json_t *methods) {
    const json_t *quickest = find_least(methods, "ms.frame"), *truest = find_least(methods, "quality.flip_mean");
    fputs("<p class=\"lead\">", pg->file);
    if (quickest)
        html(pg->file, "%s had the lowest mean frame time in this run, %.2f&nbsp;ms. ", json_text_at(quickest, "label"),
             json_number_at(quickest, "ms.frame"));
    if (json_at(truest, "quality"))
        html(pg->file, "%s had the least image error.", truest == quickest ? "It also" : json_text_at(truest, "label"));
    fputs("</p>\n", pg->file);
}

static void write_plain(const page *pg, const json_t *methods, bool brief) {
    const json_t *first = json_array_get(methods, 0);
    if (json_array_size(methods) == 1) {
        html(pg->file, "<p class=\"lead\">%s ran alone, at %.1f FPS on average and a 1%% low of %.1f.</p>\n",
             json_text_at(first, "label"), json_number_at(first, "fps.avg"), json_number_at(first, "fps.low_1"));
        return;
    }
    if (!json_at(json_array_get(methods, 1), "time_ratio")) {
        fputs("<p class=\"lead\">Too few frames were measured to compare the methods.</p>\n", pg->file);
        return;
    }
    if (!brief)
        write_lead(pg, methods);
    fputs("<ul class=\"findings\">\n", pg->file);
    for (size_t i = 1; i < json_array_size(methods); i++)
        if (json_at(json_array_get(methods, i), "time_ratio"))
            write_against(pg, json_array_get(methods, i), first);
    fputs("</ul>\n", pg->file);
    if (!brief)
        page_plain_caveat(pg);
}

static void write_tally(const page *pg, const saved_results *set, const char *label, const char *over) {
    size_t counts[VERDICT_UNCLEAR + 1] = {0}, runs = 0;
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        const json_t *methods = json_at(r->json, "methods");
        const json_t *time = json_at(json_array_get(methods, methods_find(methods, label)), "time_ratio");
        if (!time || strcmp(json_text_at(time, "over"), over) != 0 || findings_headline(r->json) ||
            !json_is_true(json_at(r->json, "complete")))
            continue;
        counts[paired_verdict(findings_ratio_from_json(time))]++;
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
    for (size_t over = 0; over < json_array_size(pg->methods); over++)
        for (size_t own = 0; own < json_array_size(pg->methods); own++)
            write_tally(pg, set, json_text_at(json_array_get(pg->methods, own), "label"),
                        json_text_at(json_array_get(pg->methods, over), "label"));
}

void page_plain_caveat(const page *pg) {
    fputs(
        "<p class=\"caveat\">A plain run takes the methods as configured, so it is <b>not at equal image quality</b>: "
        "a faster method may look worse. <code>lodbench compare</code> matches the quality first.</p>\n",
        pg->file);
}

void page_verdict(const page *pg, const json_t *result_json, bool brief) {
    const json_t *methods = json_at(result_json, "methods"), *first = json_array_get(methods, 0);
    double frames = json_number_at(first, "frames");
    if (frames < 1) {
        fputs("<p class=\"lead\">This run stopped before its first frame.</p>\n", pg->file);
        return;
    }
    if (findings_headline(result_json))
        write_comparison(pg, result_json);
    else
        write_plain(pg, methods, brief);
    if (!json_is_true(json_at(result_json, "complete")))
        html(pg->file, "<p class=\"caveat\">This run <b>stopped early</b>, after %s frames of each method.</p>\n",
             text_count(frames).text);
    if (!json_at(first, "quality"))
        fputs("<p class=\"caveat\">The pictures were not judged, so the image error is unknown.</p>\n", pg->file);
    if (json_number_at(result_json, "other_cpu_share") > RESULT_BUSY_SHARE)
        html(pg->file, "<p class=\"caveat\">Other processes took %.0f%% of the CPU.</p>\n",
             100 * json_number_at(result_json, "other_cpu_share"));
}
