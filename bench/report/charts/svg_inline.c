#include "report/charts/svg_inline.h"

#include <string.h>

#include "report/text/method_colors.h"

static bool starts(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? found + strlen(mark) : text + strlen(text);
}

static bool starts_with_rgb(const char *text, uint32_t rgb) {
    char written[32];
    snprintf(written, sizeof written, "rgb(%3u, %3u, %3u)", rgb >> 16, rgb >> 8 & 255, rgb & 255);
    if (starts(text, written))
        return true;
    snprintf(written, sizeof written, "rgb(%u,%u,%u)", rgb >> 16, rgb >> 8 & 255, rgb & 255); /* As text has it. */
    return starts(text, written);
}

/* Takes a colour from the start of the text, and returns the rest. */
static const char *copy_color(const char *text, FILE *page) {
    static const struct {
        uint32_t rgb;
        const char *variable;
    } greys[] = {{0x000000, "ink"}, {0x333333, "ink"}, {0x777777, "axis"}, {0xe4e4e4, "rule"}}; /* From style.gp. */
    if (starts(text, "black")) {
        fputs("var(--ink)", page);
        return text + strlen("black");
    }
    for (size_t i = 0; starts(text, "rgb(") && i < CHART_COLORS + COUNT_OF(greys); i++) {
        if (!starts_with_rgb(text, i < CHART_COLORS ? method_color_rgb(i, false) : greys[i - CHART_COLORS].rgb))
            continue;
        if (i < CHART_COLORS)
            fprintf(page, "var(--color-%zu)", i);
        else
            fprintf(page, "var(--%s)", greys[i - CHART_COLORS].variable);
        return after(text, ")");
    }
    return text;
}

static void copy_tag(const char *tag, const char *end, size_t number, FILE *page) {
    for (const char *at = tag; at < end;) {
        fputc(*at++, page);
        if (at - tag < 6)
            continue;
        bool opens_value = (at[-1] == '"' || at[-1] == '\'') && (at[-2] == '=' || starts(at - 3, "= "));
        if ((opens_value && starts(at - 5, " id=")) || starts(at - 5, "url(#") ||
            (at[-1] == '#' && starts(at - 6, "ref=")))
            fprintf(page, "chart-%zu-", number);
        else if (opens_value)
            at = copy_color(at, page);
    }
}

/* Where the copy goes on if this element is left out; otherwise NULL. */
static const char *skip_element(const char *tag, const char *end) {
    static const char *const unwanted[][2] = {
        {"<title", "</title>"}, {"<desc", "</desc>"}, {"<script", "</script>"}, {"<filter", "</filter>"}};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        if (starts(tag, unwanted[i][0]))
            return starts(end - 2, "/>") ? end : after(tag, unwanted[i][1]);
    if (starts(tag, "<g ") && starts(end, "\n</g>"))
        return after(end, "</g>");
    /* A line's points of size 0 are most of a long chart's bytes. */
    for (const char *at = tag; starts(tag, "<use") && at < end; at++)
        if (starts(at, "scale(0.00)"))
            return end;
    return NULL;
}

void svg_inline(const char *svg, size_t number, FILE *page) {
    const char *box = after(svg, "viewBox=\"");
    fprintf(page, "<svg viewBox=\"%.*s\" aria-hidden=\"true\">", (int)strspn(box, "0123456789. "), box);
    for (const char *at = after(box, ">"); *at;) {
        if (*at == '<') {
            const char *end = after(at, ">"), *next = skip_element(at, end);
            if (!next)
                copy_tag(at, end, number, page);
            at = next ? next : end;
        } else if (*at == '\n' || *at == '\t') {
            at++;
        } else {
            fputc(*at++, page);
        }
    }
}
