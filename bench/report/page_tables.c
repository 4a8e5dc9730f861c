#include "report/page_parts.h"
#include "report/table.h"
#include "results/series.h"

static void open_table(const page *pg, const table_block *block, const json_t *methods) {
    html(pg->file, "<table><thead><tr><th scope=\"col\">%s</th>", block->title);
    for (const table_column *c = block->columns; c->title; c++)
        if (table_shows(c, methods))
            html(pg->file, "<th scope=\"col\">%s</th>", c->title);
    fputs("</tr></thead>\n", pg->file);
}

/* `group` heads the rows, unless it is NULL. */
static void write_rows(const page *pg, const table_block *block, const char *group, const json_t *methods) {
    size_t index, width = 1;
    for (const table_column *c = block->columns; c->title; c++)
        width += table_shows(c, methods);
    fputs("<tbody>\n", pg->file);
    if (group)
        html(pg->file, "<tr class=\"group\"><th scope=\"rowgroup\" colspan=\"%zu\">%s</th></tr>\n", width, group);
    const json_t *method;
    json_array_foreach (methods, index, method) {
        fputs("<tr><th scope=\"row\">", pg->file);
        html_method(pg->file, pg->methods, json_text_at(method, "label"));
        fputs("</th>", pg->file);
        for (const table_column *c = block->columns; c->title; c++)
            if (table_shows(c, methods))
                html(pg->file, "<td>%s</td>",
                     json_at(method, c->path) ? c->format(json_number_at(method, c->path)).text : "–");
        fputs("</tr>\n", pg->file);
    }
    fputs("</tbody>\n", pg->file);
}

static void write_hitches(const page *pg, const json_t *method) {
    const json_t *hitches = json_at(method, "hitches"), *hitch, *worst = json_array_get(hitches, 0);
    size_t index, count = json_array_size(hitches);
    json_array_foreach (hitches, index, hitch)
        worst = json_number_at(hitch, "ms") > json_number_at(worst, "ms") ? hitch : worst;
    if (worst)
        html(pg->file,
             "<li>%s hitches in every lap at %zu frame%s. The longest is frame %.0f: %.1f ms among frames of %.1f, "
             "uploading %s.</li>\n",
             json_text_at(method, "label"), count, count == 1 ? "" : "s", json_number_at(worst, "frame"),
             json_number_at(worst, "ms"), json_number_at(worst, "typical_ms"),
             text_bytes(json_number_at(worst, "upload_bytes")).text);
}

void page_tables(const page *pg, const json_t *result_json) {
    const json_t *methods = json_at(result_json, "methods"), *first = json_array_get(methods, 0), *item;
    double laps = json_number_at(result_json, "laps_finished");
    html(pg->file, "<p>%s objects with %s triangles in full; %s frames of each method (%.0f whole lap%s).</p>\n",
         text_count(json_number_at(result_json, "scene.objects")).text,
         text_count(json_number_at(result_json, "scene.triangles")).text,
         text_count(json_number_at(first, "frames")).text, laps, laps == 1 ? "" : "s");
    for (const table_block *block = table_blocks; block->title; block++) {
        if (!json_at(first, block->columns[0].path))
            continue;
        open_table(pg, block, methods);
        write_rows(pg, block, NULL, methods);
        fputs("</table>\n", pg->file);
    }
    fputs("<ul class=\"notes\">\n", pg->file);
    if (json_at(first, "steady_fps"))
        fputs("<li>Steady FPS takes each frame’s median over the laps, which drops the machine’s hiccups.</li>\n",
              pg->file);
    if (json_at(first, "quality"))
        fputs("<li>FLIP is the visible difference from the full meshes, from 0 to 1. Popping is the change that LOD "
              "alone causes between two frames. Coverage is the share of the full meshes’ pixels that objects "
              "cover.</li>\n",
              pg->file);
    size_t index;
    json_array_foreach (methods, index, item)
        write_hitches(pg, item);
    json_array_foreach (json_at(result_json, "notes"), index, item)
        if (json_is_string(item))
            html(pg->file, "<li>%s</li>\n", json_string_value(item));
    fputs("</ul>\n", pg->file);
}

void page_overview(const page *pg, const saved_results *set) {
    open_table(pg, &table_overview, NULL);
    for (const saved_result *r = set->items; r < set->items + set->count; r++) {
        char group[1024];
        result_headline(r->json, NULL, group, sizeof group);
        if (!json_is_true(json_at(r->json, "complete")))
            text_append(group, sizeof group, " (stopped early)");
        write_rows(pg, &table_overview, group, saved_has_frames(r) ? json_at(r->json, "methods") : NULL);
    }
    fputs("</table>\n", pg->file);
}

void page_models(const page *pg, const json_t *rows) {
    fputs("<p>The ratio is the fastest other method’s frame time over the first method’s, at the same pixel error, and "
          "the lowest ranks first. With one method, the slowest model does. A model’s runs are averaged.</p>\n",
          pg->file);
    open_table(pg, &table_models, NULL);
    size_t index;
    const json_t *row;
    json_array_foreach (rows, index, row) {
        char group[PATH_SIZE] = "";
        text_append(group, sizeof group, "%zu. %s: %s triangles", index + 1, json_text_at(row, "model"),
                    text_count(json_number_at(row, "triangles")).text);
        if (json_array_size(json_at(row, "methods")) > 1)
            text_append(group, sizeof group, ", ratio %.3f", json_number_at(row, "ratio"));
        write_rows(pg, &table_models, group, json_at(row, "methods"));
    }
    fputs("</table>\n", pg->file);
}
