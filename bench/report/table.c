#include "report/table.h"

#include <string.h>

#include "base/files.h"

typedef struct column {
    const char *title, *path;
    short_text (*format)(double value);
} column;

/* At least three significant digits. */
static short_text figure(double value) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%.*f", (value < 1000) + (value < 10) + (value < 1), value);
    return result;
}

static short_text seconds(double ms) {
    short_text result;
    snprintf(result.text, sizeof result.text, "%.2f s", ms / 1000);
    return result;
}

static const column raw_columns[] = {{"average", "fps.avg", figure},     {"min", "fps.min", figure},
                                     {"max", "fps.max", figure},         {"1% low", "fps.low_1", figure},
                                     {"0.1% low", "fps.low_01", figure}, {0}};

static const column steady_columns[] = {
    {"average", "steady_fps.avg", figure},     {"min", "steady_fps.min", figure},
    {"max", "steady_fps.max", figure},         {"1% low", "steady_fps.low_1", figure},
    {"0.1% low", "steady_fps.low_01", figure}, {0}};

static const column time_columns[] = {{"mean", "ms.frame", figure},   {"median", "ms.p50", figure},
                                      {"99%", "ms.p99", figure},      {"99.9%", "ms.p999", figure},
                                      {"LOD work", "ms.lod", figure}, {0}};

static const column cost_columns[] = {
    {"triangles", "triangles.mean", text_count}, {"upload/lap", "upload_bytes", text_bytes},
    {"memory", "memory_bytes", text_bytes},      {"build", "build_ms", seconds},
    {"measuring", "measure_ms", seconds},        {0}};

static void print_block(const json_t *methods, const char *title, const column *columns, FILE *file) {
    if (!json_at(json_array_get(methods, 0), columns[0].path))
        return;
    size_t index, width = strlen("Frame time, ms");
    const json_t *method;
    json_array_foreach (methods, index, method) {
        size_t length = strlen(json_text_at(method, "label")) + 2;
        width = length > width ? length : width;
    }
    fprintf(file, "\n%-*s", (int)width, title);
    for (const column *c = columns; c->title; c++)
        fprintf(file, " %11s", c->title);
    json_array_foreach (methods, index, method) {
        fprintf(file, "\n  %-*s", (int)width - 2, json_text_at(method, "label"));
        for (const column *c = columns; c->title; c++)
            fprintf(file, " %11s", c->format(json_number_at(method, c->path)).text);
    }
    fputc('\n', file);
}

void result_headline(const json_t *result_json, bool with_copies, char *line, size_t size) {
    const json_t *settings = json_at(result_json, "settings");
    double copies = json_number_at(settings, "copies");
    snprintf(line, size, "%s", path_name(json_text_at(settings, "scene")));
    if (*json_text_at(settings, "model"))
        text_append(line, size, " of %s", path_name(json_text_at(settings, "model")));
    if (with_copies)
        text_append(line, size, ", %s %s", text_count(copies).text, copies == 1 ? "copy" : "copies");
    text_append(line, size, ", %.0fx%.0f", json_number_at(settings, "width"), json_number_at(settings, "height"));
    if (strcmp(json_text_at(settings, "policy"), "distance") == 0)
        text_append(line, size, ", detail by distance");
    else
        text_append(line, size, ", %g px error", json_number_at(settings, "pixel_error"));
}

void table_print(const json_t *result_json, FILE *file) {
    const json_t *methods = json_at(result_json, "methods");
    char headline[512];
    result_headline(result_json, true, headline, sizeof headline);
    double laps = json_number_at(result_json, "laps_finished");
    fprintf(file, "%s: %s objects, %s triangles in full\n", headline,
            text_count(json_number_at(result_json, "scene.objects")).text,
            text_count(json_number_at(result_json, "scene.triangles")).text);
    fprintf(file, "%s frames each (%.0f whole lap%s%s) on %s\n",
            text_count(json_number_at(json_array_get(methods, 0), "frames")).text, laps, laps == 1 ? "" : "s",
            json_is_true(json_at(result_json, "complete")) ? "" : ", stopped early",
            json_text_at(result_json, "machine.renderer"));
    print_block(methods, "FPS", raw_columns, file);
    print_block(methods, "Steady FPS", steady_columns, file);
    print_block(methods, "Frame time, ms", time_columns, file);
    print_block(methods, "Cost", cost_columns, file);
    fputc('\n', file);
    table_print_notes(result_json, file);
}

void table_print_notes(const json_t *result_json, FILE *file) {
    size_t index;
    const json_t *note;
    json_array_foreach (json_at(result_json, "notes"), index, note)
        fprintf(file, "Note: %s\n", json_string_value(note));
}
