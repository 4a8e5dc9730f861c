#include "report/page/page_parts.h"
#include "report/text/table.h"
#include "results/series/series.h"

enum {
    MESHES_SHOWN = 15 /* By each of the two shares. */
};

static void open_table(const page *pg, const table_block *block, const method_list *methods) {
    html(pg->file, "<table><thead><tr><th scope=\"col\">%s</th>", block->title);
    for (const table_column *c = block->columns; c->title; c++)
        if (table_shows(c, methods))
            html(pg->file, "<th scope=\"col\">%s</th>", c->title);
    fputs("</tr></thead>\n", pg->file);
}

/* `group` heads the rows, unless it is NULL. */
static void write_rows(const page *pg, const table_block *block, const char *group, const method_list *methods) {
    size_t width = 1;
    for (const table_column *c = block->columns; c->title; c++)
        width += table_shows(c, methods);
    fputs("<tbody>\n", pg->file);
    if (group)
        html(pg->file, "<tr class=\"group\"><th scope=\"rowgroup\" colspan=\"%zu\">%s</th></tr>\n", width, group);
    for (size_t i = 0; methods && i < methods->count; i++) {
        const method_summary *method = &methods->items[i];
        fputs("<tr><th scope=\"row\">", pg->file);
        html_method(pg->file, pg->methods, method->label);
        fputs("</th>", pg->file);
        for (const table_column *c = block->columns; c->title; c++)
            if (table_shows(c, methods))
                html(pg->file, "<td>%s</td>", table_cell(c, method, "–").text);
        fputs("</tr>\n", pg->file);
    }
    fputs("</tbody>\n", pg->file);
}

static void write_hitches(const page *pg, const method_summary *method) {
    const hitch *worst = NULL;
    size_t count = method->hitches.count;
    for (size_t i = 0; i < count; i++)
        worst = !worst || method->hitches.items[i].ms > worst->ms ? &method->hitches.items[i] : worst;
    if (worst)
        html(pg->file,
             "<li>%s hitches in every lap at %zu frame%s. The longest is frame %.0f: %.1f ms among frames of %.1f, "
             "uploading %s.</li>\n",
             method->label, count, count == 1 ? "" : "s", worst->frame, worst->ms, worst->typical_ms,
             text_bytes(worst->upload_bytes).text);
}

void page_tables(const page *pg, const summary *s) {
    const method_list *methods = &s->methods;
    const method_summary *first = methods->items;
    double laps = s->laps_finished;
    html(pg->file, "<p>%s objects with %s triangles in full; %s frames of each method (%.0f whole lap%s).</p>\n",
         text_count(s->scene.objects).text, text_count(s->scene.triangles).text, text_count(first->frames).text, laps,
         laps == 1 ? "" : "s");
    for (const table_block *block = table_blocks; block->title; block++) {
        if (isnan(method_figure(first, block->columns->figure)))
            continue;
        open_table(pg, block, methods);
        write_rows(pg, block, NULL, methods);
        fputs("</table>\n", pg->file);
    }
    fputs("<ul class=\"notes\">\n", pg->file);
    if (!isnan(first->steady_fps.avg))
        fputs("<li>Steady FPS takes each frame’s median over the laps, which drops the machine’s hiccups.</li>\n",
              pg->file);
    if (method_has_quality(first))
        fputs("<li>FLIP is the visible difference from the full meshes, from 0 to 1. Popping is the change that LOD "
              "alone causes between two frames. Coverage is the share of the full meshes’ pixels that objects "
              "cover.</li>\n",
              pg->file);
    for (size_t i = 0; i < methods->count; i++)
        write_hitches(pg, &methods->items[i]);
    for (size_t i = 0; i < s->notes.count; i++)
        html(pg->file, "<li>%s</li>\n", s->notes.items[i]);
    fputs("</ul>\n", pg->file);
}

static int compare_falling(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x < y) - (x > y);
}

/* The greatest share of the triangles that is not among those shown for it. */
static double least_shown(const mesh_share_list *meshes) {
    double greatest[MESHES_SHOWN + 1] = {0};
    for (size_t i = 0; i < meshes->count; i++) {
        greatest[MESHES_SHOWN] = meshes->items[i].triangle_share;
        qsort(greatest, COUNT_OF(greatest), sizeof *greatest, compare_falling);
    }
    return greatest[MESHES_SHOWN];
}

void page_meshes(const page *pg, const summary *s) {
    fputs("<p>Mend the meshes at the top first. Each table has those with the greatest shares of the method’s image "
          "error or of its triangles; result.json has them all.</p>\n",
          pg->file);
    for (const method_summary *m = s->methods.items; m < s->methods.items + s->methods.count; m++) {
        fputs("<table><thead><tr><th scope=\"col\">", pg->file);
        html_method(pg->file, pg->methods, m->label);
        fputs("</th><th scope=\"col\">image error</th><th scope=\"col\">triangles</th><th "
              "scope=\"col\">objects</th></tr></thead>\n<tbody>\n",
              pg->file);
        double least = least_shown(&m->meshes);
        for (size_t i = 0; i < m->meshes.count; i++) {
            const mesh_share *own = &m->meshes.items[i];
            if (i < MESHES_SHOWN || own->triangle_share > least)
                html(pg->file, "<tr><th scope=\"row\">%s</th><td>%s</td><td>%s</td><td>%s</td></tr>\n", own->name,
                     table_share(own->error_share).text, table_share(own->triangle_share).text,
                     text_count(own->objects).text);
        }
        fputs("</tbody></table>\n", pg->file);
    }
}

void page_overview(const page *pg, const saved_results *set) {
    open_table(pg, &table_overview, NULL);
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        char group[1024];
        result_headline(&r->summary, VARIED_NOTHING, group, sizeof group);
        if (!r->summary.complete)
            text_append(group, sizeof group, " (stopped early)");
        write_rows(pg, &table_overview, group, saved_has_frames(r) ? &r->summary.methods : NULL);
    }
    fputs("</table>\n", pg->file);
}

void page_models(const page *pg, const conclusions *c) {
    fputs("<p>The ratio is the fastest other method’s frame time over the first method’s, at the same pixel error, and "
          "the lowest ranks first. With one method, the slowest model does. A model’s runs are averaged.</p>\n",
          pg->file);
    open_table(pg, &table_models, NULL);
    for (size_t i = 0; i < c->models.count; i++) {
        const ranked_model *row = &c->models.items[i];
        char group[PATH_SIZE] = "";
        text_append(group, sizeof group, "%zu. %s: %s triangles", i + 1, row->model, text_count(row->triangles).text);
        if (row->methods.count > 1)
            text_append(group, sizeof group, ", ratio %.3f", row->ratio);
        write_rows(pg, &table_models, group, &row->methods);
    }
    fputs("</table>\n", pg->file);
}
