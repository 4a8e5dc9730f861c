#include "report/text/verdict_lines.h"

#include <string.h>

#include "base/shell.h"
#include "results/headline.h"

#define LINE_SIZE sizeof(((verdict_lines *)NULL)->lines[0])
#define BAKE_GEOMETRY_SHARE 0.3

static char *next_line(verdict_lines *out) {
    char *line = out->lines[out->count++];
    line[0] = '\0';
    return line;
}

static void add_comparison(const summary *s, const comparison *c, verdict_lines *out) {
    char *line = next_line(out);
    summary_terms(s, c, line, LINE_SIZE);
    text_append(line, LINE_SIZE, ": %s. %s.", c->verdict, c->sentence);
    if (c->advice && c == summary_verdict(s))
        text_append(line, LINE_SIZE, " %s", c->advice);
}

static void append_flag(char *line, const char *flag, const char *value) {
    if (!value)
        return;
    shell_append_word(line, LINE_SIZE, flag);
    shell_append_stored_path(line, LINE_SIZE, value);
}

/* On the same content. */
static void append_compare(const summary *s, const method_summary *candidate, const method_summary *baseline,
                           char *line) {
    const run_settings *settings = &s->settings;
    text_append(line, LINE_SIZE, " lodbench compare");
    shell_append_stored_path(line, LINE_SIZE, candidate->spec);
    shell_append_stored_path(line, LINE_SIZE, baseline->spec);
    append_flag(line, "--scene", settings->model && strcmp(settings->scene, "crowd") == 0 ? NULL : settings->scene);
    append_flag(line, "--model", settings->model);
    append_flag(line, "--up", settings->up ? "z" : NULL);
    append_flag(line, "--camera", settings->camera);
    if (settings->animation) {
        text_append(line, LINE_SIZE, " --animation");
        shell_append_word(line, LINE_SIZE, settings->animation);
    }
    text_append(line, LINE_SIZE, settings->copies ? " --copies %u" : " --copies auto", settings->copies);
    text_append(line, LINE_SIZE, " --size %ux%u%s", settings->size[0], settings->size[1],
                settings->shadows ? " --shadows" : "");
    if (settings->pixel_error != 1)
        text_append(line, LINE_SIZE, " --pixel-error %g", settings->pixel_error);
    if (settings->seed != 1)
        text_append(line, LINE_SIZE, " --seed %u", settings->seed);
    if (settings->shadows)
        text_append(line, LINE_SIZE, " --shadow-size %u", settings->shadow_size);
    text_append(line, LINE_SIZE, "%s", settings->instancing ? "" : " --instancing off");
}

/* Unless one side has tried it, or pixels take so much of the frame that fewer triangles could not help. */
static void suggest_bake(const summary *s, const method_summary *chosen, verdict_lines *out) {
    const method_summary *methods = s->methods.items;
    if (strstr(methods[0].spec, "bake=") || strstr(methods[1].spec, "bake=") || !method_has_quality(chosen) ||
        chosen->quality.flip_mean == 0 || !(chosen->geometry_share >= BAKE_GEOMETRY_SHARE) ||
        s->measure != RESULT_MEASURE)
        return;
    char *line = next_line(out);
    text_append(line, LINE_SIZE, "Geometry is %.0f%% of the frame, so baked normal maps may beat both. To try them:",
                100 * chosen->geometry_share);
    append_compare(s, &(method_summary){.spec = "dlod:bake=normals"}, chosen, line);
}

static void add_recommendation(const summary *s, const char *folder, verdict_lines *out) {
    const method_summary *methods = s->methods.items;
    choice made = headline_choose(s);
    suggest_bake(s, made.method, out);
    char *line = next_line(out);
    text_append(line, LINE_SIZE, "Ship %s: %s.", made.method->label, made.reason);
    if (summary_is_cpu_bound(s) && !s->scene.streams) {
        summary grown = *s;
        grown.settings.copies = 0;
        text_append(line, LINE_SIZE, " Next, to make drawing the limit:");
        append_compare(&grown, &methods[RESULT_CANDIDATE], &methods[RESULT_BASELINE], line);
        return;
    }
    if (paired_verdict(summary_verdict(s)->ratio) == VERDICT_UNCLEAR || !method_has_quality(methods) || !s->complete ||
        s->measure != RESULT_MEASURE) {
        text_append(line, LINE_SIZE, " Next, to settle it:");
        append_compare(s, &methods[RESULT_CANDIDATE], &methods[RESULT_BASELINE], line);
        text_append(line, LINE_SIZE, " --budget 600");
        return;
    }
    text_append(line, LINE_SIZE, " Next, to keep that true in CI: lodbench check");
    shell_append_stored_path(line, LINE_SIZE, folder ? folder : "RESULT");
    for (size_t i = 0; i < s->settings.plugins.count; i++)
        append_flag(line, "--plugin", s->settings.plugins.items[i].path);
}

void verdict_lines_write(const summary *s, const char *folder, verdict_lines *out) {
    const comparison *c = summary_verdict(s);
    out->count = 0;
    if (c) {
        add_comparison(s, c, out);
        if (c != &s->comparison && s->comparison.candidate)
            add_comparison(s, &s->comparison, out);
        if (c->cause)
            text_append(next_line(out), LINE_SIZE, "%s", c->cause);
        if (s->methods.count > (c == &s->comparison ? RESULT_BASELINE : RESULT_MATCHED))
            add_recommendation(s, folder, out);
    } else if (s->methods.count > 1 && s->methods.items[1].time_ratio.over) {
        headline_of_run(s, next_line(out), LINE_SIZE);
        char *line = next_line(out);
        text_append(line, LINE_SIZE, "Next, for a verdict at equal image quality:");
        /* The quickest of the rest against the first, unless that has no error to match. */
        const method_summary *first = s->methods.items, *quickest = first + 1;
        for (const method_summary *m = quickest; m < first + s->methods.count; m++)
            quickest = m->ms.frame < quickest->ms.frame ? m : quickest;
        append_compare(s, quickest, first->quality.flip_mean == 0 ? &(method_summary){.spec = "dlod"} : first, line);
    }
}
