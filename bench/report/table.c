#include "report/table.h"

#include <string.h>

#include "base/files.h"
#include "results/findings.h"

enum {
    HITCHES_SHOWN = 5
};

/* At least three significant digits. */
static short_text figure(double value) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.*f", (value < 1000) + (value < 10) + (value < 1), value);
    return digits;
}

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

static short_text fine_percent(double share) {
    short_text digits;
    snprintf(digits.text, sizeof digits.text, "%.1f%%", 100 * share);
    return digits;
}

static const table_column quality_columns[] = {
    {"mean FLIP", "quality.flip_mean", fraction},   {"worst frame", "quality.flip_max", fraction},
    {"popping", "quality.pop", fraction},           {"worst pop", "quality.pop_max", fraction},
    {"coverage", "quality.coverage", fine_percent}, {0}};

static const table_column raw_columns[] = {{"average", "fps.avg", figure},
                                           {"min", "fps.min", figure},
                                           {"max", "fps.max", figure},
                                           {"1% low", "fps.low_1", figure},
                                           {"0.1% low", "fps.low_01", figure},
                                           {"late", "late_share", fine_percent},
                                           {0}};

static const table_column steady_columns[] = {
    {"average", "steady_fps.avg", figure},     {"min", "steady_fps.min", figure},
    {"max", "steady_fps.max", figure},         {"1% low", "steady_fps.low_1", figure},
    {"0.1% low", "steady_fps.low_01", figure}, {0}};

static const table_column time_columns[] = {{"mean", "ms.frame", figure},
                                            {"median", "ms.p50", figure},
                                            {"99%", "ms.p99", figure},
                                            {"99.9%", "ms.p999", figure},
                                            {"LOD work", "ms.lod", figure},
                                            {"geometry", "geometry_share", percent},
                                            {0}};

static const table_column cost_columns[] = {{"triangles", "triangles.mean", text_count},
                                            {"in shadows", "shadow_triangles.mean", text_count},
                                            {"upload/lap", "upload_bytes", text_bytes},
                                            {"memory", "memory_bytes", text_bytes},
                                            {"build", "build_ms", seconds},
                                            {"measuring", "measure_ms", seconds},
                                            {0}};

static const table_column overview_columns[] = {{"FPS", "fps.avg", figure},
                                                {"1% low", "fps.low_1", figure},
                                                {"triangles", "triangles.mean", text_count},
                                                {"FLIP", "quality.flip_mean", fraction},
                                                {"popping", "quality.pop", fraction},
                                                {0}};

static const table_column model_columns[] = {
    {"frame, ms", "ms", figure}, {"triangles", "triangles", text_count}, {"FLIP", "flip_mean", fraction}, {0}};

const table_block table_blocks[] = {
    {"FPS", raw_columns},   {"Steady FPS", steady_columns},   {"Frame time, ms", time_columns},
    {"Cost", cost_columns}, {"Image error", quality_columns}, {0}};
const table_block table_overview = {"Run and method", overview_columns};
const table_block table_models = {"Model and method", model_columns};

bool table_shows(const table_column *column, const json_t *methods) {
    bool late = strcmp(column->path, "late_share") == 0,
         shown = !late && strcmp(column->path, "shadow_triangles.mean") != 0;
    size_t index;
    const json_t *method;
    json_array_foreach (methods, index, method)
        shown |= late ? json_is_true(json_at(method, "uses_worker")) : json_number_at(method, column->path) > 0;
    return shown;
}

static void print_block(const json_t *methods, const char *title, const table_column *columns, FILE *file) {
    if (!json_at(json_array_get(methods, 0), columns[0].path))
        return;
    size_t index, width = strlen("Frame time, ms");
    const json_t *method;
    json_array_foreach (methods, index, method) {
        size_t length = strlen(json_text_at(method, "label")) + 2;
        width = length > width ? length : width;
    }
    fprintf(file, "\n%-*s", (int)width, title);
    for (const table_column *c = columns; c->title; c++)
        if (table_shows(c, methods))
            fprintf(file, " %11s", c->title);
    json_array_foreach (methods, index, method) {
        fprintf(file, "\n  %-*s", (int)width - 2, json_text_at(method, "label"));
        for (const table_column *c = columns; c->title; c++)
            if (table_shows(c, methods))
                fprintf(file, " %11s",
                        json_at(method, c->path) ? c->format(json_number_at(method, c->path)).text : "-");
    }
    fputc('\n', file);
}

void result_headline(const json_t *result_json, const char *varied, char *line, size_t size) {
    const json_t *settings = json_at(result_json, "settings");
    double copies = json_number_at(settings, "copies");
    snprintf(line, size, "%s", text_printable(path_name(json_text_at(settings, "scene"))).text);
    if (*json_text_at(settings, "model"))
        text_append(line, size, " of %s", text_printable(path_name(json_text_at(settings, "model"))).text);
    if (!varied || strcmp(varied, "copies") != 0)
        text_append(line, size, ", %s %s", text_count(copies).text, copies == 1 ? "copy" : "copies");
    text_append(line, size, ", %.0fx%.0f", json_number_at(settings, "width"), json_number_at(settings, "height"));
    if (strcmp(json_text_at(settings, "policy"), "distance") == 0)
        text_append(line, size, ", detail by distance");
    else if (!varied || strcmp(varied, "pixel_error") != 0)
        text_append(line, size, ", %g px error", json_number_at(settings, "pixel_error"));
    if (strcmp(json_text_at(settings, "instancing"), "off") == 0)
        text_append(line, size, ", no instancing");
    if (json_is_true(json_at(settings, "shadows")))
        text_append(line, size, ", shadows");
}

bool verdict_line(const json_t *result_json, size_t index, char *line, size_t size) {
    const json_t *headline = findings_headline(result_json), *plain = json_at(result_json, "comparison");
    const json_t *c = index == 0 ? headline : index == 1 && plain != headline ? plain : NULL;
    if (!c)
        return false;
    findings_terms(c, line, size);
    text_append(line, size, ": %s. %s.", json_text_at(c, "verdict"), json_text_at(c, "sentence"));
    if (json_at(c, "advice"))
        text_append(line, size, " %s", json_text_at(c, "advice"));
    return true;
}

static void print_hitches(const json_t *method, FILE *file) {
    const json_t *hitches = json_at(method, "hitches");
    size_t count = json_array_size(hitches);
    if (count)
        fprintf(file, "\n%s hitches in every lap at %zu frame%s%s:\n", json_text_at(method, "label"), count,
                count == 1 ? "" : "s", count > HITCHES_SHOWN ? ", which result.json lists; the first" : "");
    for (size_t i = 0; i < count && i < HITCHES_SHOWN; i++) {
        const json_t *hitch = json_array_get(hitches, i);
        fprintf(file, "  frame %.0f: %s ms among frames of %s, uploading %s\n", json_number_at(hitch, "frame"),
                figure(json_number_at(hitch, "ms")).text, figure(json_number_at(hitch, "typical_ms")).text,
                text_bytes(json_number_at(hitch, "upload_bytes")).text);
    }
}

void table_print(const json_t *result_json, FILE *file) {
    const json_t *methods = json_at(result_json, "methods");
    char headline[512];
    result_headline(result_json, NULL, headline, sizeof headline);
    double laps = json_number_at(result_json, "laps_finished");
    fprintf(file, "%s: %s objects, %s triangles in full\n", headline,
            text_count(json_number_at(result_json, "scene.objects")).text,
            text_count(json_number_at(result_json, "scene.triangles")).text);
    fprintf(file, "%s frames each (%.0f whole lap%s%s) on %s\n",
            text_count(json_number_at(json_array_get(methods, 0), "frames")).text, laps, laps == 1 ? "" : "s",
            json_is_true(json_at(result_json, "complete")) ? "" : ", stopped early",
            json_text_at(result_json, "machine.renderer"));
    for (const table_block *block = table_blocks; block->title; block++)
        print_block(methods, block->title, block->columns, file);
    for (size_t i = 0; i < json_array_size(methods); i++)
        print_hitches(json_array_get(methods, i), file);
    fputc('\n', file);
    table_print_notes(result_json, file);
    char line[1600];
    for (size_t i = 0; verdict_line(result_json, i, line, sizeof line); i++)
        fprintf(file, "%s%s\n", i ? "" : "\n", line);
}

void table_print_notes(const json_t *result_json, FILE *file) {
    size_t index;
    const json_t *note;
    json_array_foreach (json_at(result_json, "notes"), index, note)
        fprintf(file, "Note: %s\n", json_string_value(note));
}
