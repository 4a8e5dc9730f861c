#include "report/text/table.h"

#include "animation/animation_set.h"
#include "report/text/verdict_lines.h"

#include <string.h>

#include "platform/files.h"

enum {
    HITCHES_SHOWN = 5,
    MESHES_SHOWN = 5
};

static short_text seconds(double ms) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.2f s", ms / 1000);
    return digits;
}

static short_text fraction(double value) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.5f", value);
    return digits;
}

static short_text percent(double share) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.0f%%", 100 * share);
    return digits;
}

short_text table_share(double share) {
    short_text digits = {"-"};
    if (!isnan(share))
        snprintf(digits.text, sizeof digits.text, "%.1f%%", 100 * share);
    return digits;
}

static const table_column quality_columns[] = {
    {"mean FLIP", FIGURE(quality.flip_mean), fraction},  {"worst frame", FIGURE(quality.flip_max), fraction},
    {"popping", FIGURE(quality.pop), fraction},          {"worst pop", FIGURE(quality.pop_max), fraction},
    {"coverage", FIGURE(quality.coverage), table_share}, {0}};

static const table_column raw_columns[] = {{"average", FIGURE(fps.avg), text_figure},
                                           {"min", FIGURE(fps.min), text_figure},
                                           {"max", FIGURE(fps.max), text_figure},
                                           {"1% low", FIGURE(fps.low_1), text_figure},
                                           {"0.1% low", FIGURE(fps.low_01), text_figure},
                                           {"late", FIGURE(late_share), table_share},
                                           {0}};

static const table_column steady_columns[] = {
    {"average", FIGURE(steady_fps.avg), text_figure},     {"min", FIGURE(steady_fps.min), text_figure},
    {"max", FIGURE(steady_fps.max), text_figure},         {"1% low", FIGURE(steady_fps.low_1), text_figure},
    {"0.1% low", FIGURE(steady_fps.low_01), text_figure}, {0}};

static const table_column time_columns[] = {
    {"mean", FIGURE(ms.frame), text_figure},   {"median", FIGURE(ms.p50), text_figure},
    {"99%", FIGURE(ms.p99), text_figure},      {"99.9%", FIGURE(ms.p999), text_figure},
    {"LOD work", FIGURE(ms.lod), text_figure}, {"geometry", FIGURE(geometry_share), percent},
    {"bound", FIGURE(geometry_share), NULL},   {0}};

static const table_column cost_columns[] = {{"triangles", FIGURE(triangles.mean), text_count},
                                            {"in shadows", FIGURE(shadow_triangles.mean), text_count},
                                            {"upload/lap", FIGURE(upload_bytes), text_bytes},
                                            {"memory", FIGURE(memory_bytes), text_bytes},
                                            {"build", FIGURE(build_ms), seconds},
                                            {"measuring", FIGURE(measure_ms), seconds},
                                            {0}};

static short_text factor(double value) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.3f", value);
    return digits;
}

#define COUNTER(kind) FIGURE(counters.work.of[WORK_##kind])

static const table_column work_columns[] = {{"draws", COUNTER(DRAWS), text_count},
                                            {"instances", COUNTER(INSTANCES), text_count},
                                            {"vertices", COUNTER(VERTICES), text_count},
                                            {"quads", COUNTER(QUADS), text_count},
                                            {"fragments", COUNTER(FRAGMENTS), text_count},
                                            {"uploads", FIGURE(counters.upload_bytes), text_bytes},
                                            {0}};

static const table_column size_columns[] = {{"under 1 px", COUNTER(TRIANGLES_UNDER_1), text_count},
                                            {"1 to 4", COUNTER(TRIANGLES_UNDER_4), text_count},
                                            {"4 to 16", COUNTER(TRIANGLES_UNDER_16), text_count},
                                            {"16 to 64", COUNTER(TRIANGLES_UNDER_64), text_count},
                                            {"over 64", COUNTER(LARGE_TRIANGLES), text_count},
                                            {"sub-pixel", FIGURE(counters.subpixel_share), percent},
                                            {0}};

static const table_column predicted_columns[] = {{"frame, ms", FIGURE(predicted.ms), text_figure},
                                                 {"its error", FIGURE(predicted.time_error), percent},
                                                 {"ratio", FIGURE(predicted.ratio), factor},
                                                 {"its error", FIGURE(predicted.ratio_error), percent},
                                                 {0}};

static const table_column overview_columns[] = {{"FPS", FIGURE(fps.avg), text_figure},
                                                {"1% low", FIGURE(fps.low_1), text_figure},
                                                {"triangles", FIGURE(triangles.mean), text_count},
                                                {"FLIP", FIGURE(quality.flip_mean), fraction},
                                                {"popping", FIGURE(quality.pop), fraction},
                                                {0}};

static const table_column model_columns[] = {{"frame, ms", FIGURE(ms.frame), text_figure},
                                             {"triangles", FIGURE(triangles.mean), text_count},
                                             {"FLIP", FIGURE(quality.flip_mean), fraction},
                                             {0}};

const table_block table_blocks[] = {{"FPS", raw_columns},
                                    {"Steady FPS", steady_columns},
                                    {"Frame time, ms", time_columns},
                                    {"Cost", cost_columns},
                                    {"Work a frame", work_columns},
                                    {"Triangle sizes", size_columns},
                                    {"Image error", quality_columns},
                                    {"Predicted", predicted_columns},
                                    {0}};
const table_block table_overview = {"Run and method", overview_columns};
const table_block table_models = {"Model and method", model_columns};

bool table_shows(const table_column *column, const method_list *methods) {
    bool late = column->figure == FIGURE(late_share), shown = !late && column->figure != FIGURE(shadow_triangles.mean);
    for (size_t i = 0; methods && i < methods->count; i++)
        shown |= late ? methods->items[i].uses_worker : method_figure(&methods->items[i], column->figure) > 0;
    return shown;
}

short_text table_cell(const table_column *column, const method_summary *m, const char *absent) {
    short_text cell;
    snprintf(cell.text, sizeof cell.text, "%s", !column->format && m->bound ? m->bound : absent);
    return !column->format || isnan(method_figure(m, column->figure))
               ? cell
               : column->format(method_figure(m, column->figure));
}

static void print_block(const method_list *methods, const table_block *block, FILE *file) {
    const method_summary *end = methods->items + methods->count;
    if (isnan(method_figure(methods->items, block->columns->figure)))
        return;
    size_t width = strlen("Frame time, ms");
    for (const method_summary *m = methods->items; m < end; m++)
        width = strlen(m->label) + 2 > width ? strlen(m->label) + 2 : width;
    fprintf(file, "\n%-*s", (int)width, block->title);
    for (const table_column *c = block->columns; c->title; c++)
        if (table_shows(c, methods))
            fprintf(file, " %11s", c->title);
    for (const method_summary *m = methods->items; m < end; m++) {
        fprintf(file, "\n  %-*s", (int)width - 2, m->label);
        for (const table_column *c = block->columns; c->title; c++)
            if (table_shows(c, methods))
                fprintf(file, " %11s", table_cell(c, m, "-").text);
    }
    fputc('\n', file);
}

void result_headline(const summary *s, varied_setting varied, char *line, size_t size) {
    const run_settings *settings = &s->settings;
    text_escape(path_name(settings->scene), line, size);
    if (settings->model)
        text_append(line, size, " of %s", text_printable(path_name(settings->model)).text);
    if (settings->animation)
        text_append(line, size, animation_is_none(settings->animation) ? " at rest" : " playing %s",
                    text_printable(settings->animation).text);
    if (settings->camera)
        text_append(line, size, " from %s", text_printable(settings->camera).text);
    if (varied != VARIED_COPIES)
        text_append(line, size, ", %s %s", text_count(settings->copies).text,
                    settings->copies == 1 ? "copy" : "copies");
    text_append(line, size, ", %ux%u", settings->size[0], settings->size[1]);
    if (settings->policy == LOD_POLICY_DISTANCE)
        text_append(line, size, ", detail by distance");
    else if (varied != VARIED_PIXEL_ERROR)
        text_append(line, size, ", %g px error", settings->pixel_error);
    text_append(line, size, "%s%s", settings->instancing ? "" : ", no instancing",
                settings->shadows ? ", shadows" : "");
}

static void print_hitches(const method_summary *m, FILE *file) {
    size_t count = m->hitches.count;
    if (count)
        fprintf(file, "\n%s hitches in every lap at %zu frame%s%s:\n", m->label, count, count == 1 ? "" : "s",
                count > HITCHES_SHOWN ? ", which result.json lists; the first" : "");
    for (size_t i = 0; i < count && i < HITCHES_SHOWN; i++) {
        const hitch *h = &m->hitches.items[i];
        fprintf(file, "  frame %.0f: %s ms among frames of %s, uploading %s\n", h->frame, text_figure(h->ms).text,
                text_figure(h->typical_ms).text, text_bytes(h->upload_bytes).text);
    }
}

static void print_meshes(const method_summary *m, FILE *file) {
    if (m->meshes.count)
        fprintf(file, "\n%s by mesh%s\n  %11s %11s %11s  mesh\n", m->label,
                m->meshes.count > MESHES_SHOWN ? "; result.json and the report have the rest" : "", "image error",
                "triangles", "objects");
    for (size_t i = 0; i < m->meshes.count && i < MESHES_SHOWN; i++) {
        const mesh_share *own = &m->meshes.items[i];
        fprintf(file, "  %11s %11s %11s  %s\n", table_share(own->error_share).text,
                table_share(own->triangle_share).text, text_count(own->objects).text, own->name);
    }
}

void table_print(const summary *s, const char *folder, FILE *file) {
    char line[1600];
    result_headline(s, VARIED_NOTHING, line, sizeof line);
    fprintf(file, "%s: %s objects, %s triangles in full\n", line, text_count(s->scene.objects).text,
            text_count(s->scene.triangles).text);
    fprintf(file, "%s frames each (%.0f whole lap%s%s) on %s\n", text_count(s->methods.items->frames).text,
            s->laps_finished, s->laps_finished == 1 ? "" : "s", s->complete ? "" : ", stopped early",
            s->machine.renderer);
    for (const table_block *block = table_blocks; block->title; block++)
        print_block(&s->methods, block, file);
    for (size_t i = 0; i < s->methods.count; i++)
        print_meshes(&s->methods.items[i], file);
    for (size_t i = 0; i < s->methods.count; i++)
        print_hitches(&s->methods.items[i], file);
    fputc('\n', file);
    table_print_notes(s, file);
    verdict_lines said;
    verdict_lines_write(s, folder, &said);
    for (size_t i = 0; i < said.count; i++)
        fprintf(file, "%s%s\n", i ? "" : "\n", said.lines[i]);
}

void table_print_notes(const summary *s, FILE *file) {
    for (size_t i = 0; i < s->notes.count; i++)
        fprintf(file, "Note: %s\n", s->notes.items[i]);
}
