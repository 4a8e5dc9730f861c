#include "report/asset_table.h"

#include <stdlib.h>
#include <string.h>

#include "results/series.h"

static const char *model_of(const saved_result *r) {
    return json_text_at(r->json, "settings.model");
}

static double mean_of(const saved_result *runs, size_t count, size_t method, const char *figure) {
    double sum = 0;
    for (const saved_result *r = runs; r < runs + count; r++)
        sum += json_number_at(json_array_get(json_at(r->json, "methods"), method), figure);
    return sum / (double)count;
}

static json_t *make_row(const saved_result *runs, size_t count) {
    json_t *methods = json_array();
    const json_t *method;
    const char *fastest = "";
    double first_ms = mean_of(runs, count, 0, "ms.frame"), least = 0;
    size_t index;
    json_array_foreach (json_at(runs->json, "methods"), index, method) {
        double ms = mean_of(runs, count, index, "ms.frame");
        json_array_append_new(
            methods,
            json_pack("{ss sf sf so*}", "label", json_text_at(method, "label"), "ms", ms, "triangles",
                      mean_of(runs, count, index, "triangles.mean"), "flip_mean",
                      json_at(method, "quality") ? json_real(mean_of(runs, count, index, "quality.flip_mean")) : NULL));
        if (index <= 1 || ms < least) {
            least = ms;
            fastest = index == 0 || ms < first_ms ? json_text_at(method, "label") : fastest;
        }
    }
    return json_pack("{si ss sO? ss sf so}", "rank", 0, "model", model_of(runs), "triangles",
                     json_at(runs->json, "scene.model_triangles"), "fastest", fastest, "ratio",
                     first_ms > 0 ? least / first_ms : 1, "methods", methods);
}

static bool ranks_before(const json_t *a, const json_t *b) {
    double x = json_number_at(a, "ratio"), y = json_number_at(b, "ratio");
    if (x != y)
        return x < y;
    return json_number_at(json_array_get(json_at(a, "methods"), 0), "ms") >
           json_number_at(json_array_get(json_at(b, "methods"), 0), "ms");
}

json_t *asset_table_rank(const saved_results *set) {
    json_t *rows = json_array(), *row;
    for (size_t first = 0, end = 0; first < set->count; first = end) {
        while (end < set->count && strcmp(model_of(&set->items[end]), model_of(&set->items[first])) == 0)
            end++;
        row = make_row(&set->items[first], end - first);
        size_t place = json_array_size(rows);
        while (place > 0 && ranks_before(row, json_array_get(rows, place - 1)))
            place--;
        json_array_insert_new(rows, place, row);
    }
    size_t index;
    json_array_foreach (rows, index, row)
        json_object_set_new(row, "rank", json_integer((json_int_t)index + 1));
    return rows;
}

static const char *short_name(const json_t *row, const char *folder) {
    const char *model = json_text_at(row, "model");
    return strncmp(model, folder, strlen(folder)) == 0 ? model + strlen(folder) + (model[strlen(folder)] == '/')
                                                       : model;
}

/* In characters, so that accents do not push a row out of line. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void print_row(const json_t *row, const char *name, int name_width, const json_t *columns, FILE *file) {
    fprintf(file, "%4.0f  %s%*s %11s %6.3f", json_number_at(row, "rank"), name, name_width - width_of(name), "",
            text_count(json_number_at(row, "triangles")).text, json_number_at(row, "ratio"));
    size_t index;
    const json_t *column, *methods = json_at(row, "methods");
    json_array_foreach (columns, index, column) {
        const json_t *method = json_array_get(methods, methods_find(methods, json_text_at(column, "label")));
        char cell[64] = "";
        if (method)
            text_append(cell, sizeof cell, "%.2f ms", json_number_at(method, "ms"));
        if (json_at(method, "flip_mean"))
            text_append(cell, sizeof cell, ", %.4f", json_number_at(method, "flip_mean"));
        fprintf(file, " %21s", method ? cell : "-");
    }
    fputc('\n', file);
}

void asset_table_print(const json_t *rows, const char *folder, FILE *file) {
    json_t *columns = json_array(), *row, *method;
    int name_width = width_of("model");
    size_t index, m;
    json_array_foreach (rows, index, row) {
        name_width = width_of(short_name(row, folder)) > name_width ? width_of(short_name(row, folder)) : name_width;
        json_array_foreach (json_at(row, "methods"), m, method)
            if (methods_find(columns, json_text_at(method, "label")) == json_array_size(columns))
                json_array_append(columns, method);
    }
    fprintf(file, "rank  %-*s %11s %6s", name_width, "model", "triangles", "ratio");
    json_array_foreach (columns, m, method)
        fprintf(file, " %21s", json_text_at(method, "label"));
    fputc('\n', file);
    json_array_foreach (rows, index, row)
        print_row(row, short_name(row, folder), name_width, columns, file);
    method = json_array_get(columns, 0);
    fprintf(file, "\nEach method has its mean frame time%s.\n",
            json_at(method, "flip_mean") ? " and its image error (FLIP)" : "");
    if (json_array_size(columns) > 1)
        fprintf(file,
                "The ratio is the fastest other method's time over %s's, at the same pixel error.\nFor a verdict at "
                "equal image quality: lodbench compare --model FILE\n",
                json_text_at(method, "label"));
    json_decref(columns);
}
