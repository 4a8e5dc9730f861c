#include "results/frames_csv.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

#define MAX_BYTES 4000000000u

/* The columns that are read; more follow them. */
enum {
    METHOD,
    LAP,
    FRAME,
    FRAME_MS,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {"method", "lap", "frame", "frame_ms"};

void frames_csv_write(const result *r, FILE *file) {
    fputs(FRAMES_HEADER, file);
    /* Labels are made of checked names and numbers, so they need no quotes. */
    for (const method_result *m = r->methods; m < r->methods + r->method_count; m++) {
        for (size_t i = 0; i < r->frame_count; i++) {
            const sample *s = &m->samples[i];
            fprintf(file, "%s,%zu,%zu,%.6f,%.6f,%" PRIu64 ",%" PRIu32 ",%" PRIu64 "\n", m->label, i / r->lap_frames,
                    i % r->lap_frames, (double)s->frame_ns / 1e6, (double)s->lod_ns / 1e6, s->triangles, s->draws,
                    s->upload_bytes);
        }
    }
}

/* Cuts the first cells out of a line, without the spaces or quotes around them. Missing ones are empty. */
static void split_cells(char *line, char *cells[COLUMNS]) {
    for (int i = 0; i < COLUMNS; i++) {
        char *end = line + strcspn(line, ","), *next = end + (*end != '\0');
        while (end > line && strchr(" \t\"", end[-1]))
            end--;
        *end = '\0';
        cells[i] = line + strspn(line, " \t\"");
        line = next;
    }
}

static size_t count_cells(const char *line) {
    size_t count = 1;
    for (; *line; line++)
        count += *line == ',';
    return count;
}

static bool check_header(char *const cells[COLUMNS], problem *p) {
    for (int i = 0; i < COLUMNS; i++)
        if (strcmp(cells[i], column_names[i]) != 0)
            return FAIL(p, STATUS_BAD_INPUT,
                        "the header must start \"method,lap,frame,frame_ms\", separated by commas");
    return true;
}

static bool read_row(char *const cells[COLUMNS], const json_t *result_json, frame_times *times, problem *p) {
    const json_t *methods = json_at(result_json, "methods");
    name_search search = {.given = cells[METHOD]};
    size_t method = 0;
    while (!name_offer(&search, json_text_at(json_array_get(methods, method), "label")))
        if (++method == json_array_size(methods))
            return name_refuse(&search, "method", p);
    double lap, frame, ms, lap_frames = json_number_at(result_json, "settings.frames");
    if (!range_parse((range){0, 1e9, true}, cells[LAP], "lap", &lap, p) ||
        !range_parse((range){0, lap_frames - 1, true}, cells[FRAME], "frame", &frame, p) ||
        !range_parse((range){1e-6, 1e9, false}, cells[FRAME_MS], "frame_ms", &ms, p))
        return false;
    /* A run killed between saving its two files has one more lap here than in result.json. */
    if (lap * lap_frames + frame >= (double)times->counts[method])
        return true;
    double *slot = &times->ms[method][(size_t)(lap * lap_frames + frame)];
    if (*slot > 0)
        return FAIL(p, STATUS_BAD_INPUT, "lap %.0f, frame %.0f of %s is there twice", lap, frame, cells[METHOD]);
    *slot = ms;
    return true;
}

static bool read_rows(char *text, const char *path, const json_t *result_json, frame_times *times, problem *p) {
    size_t header_cells = 0;
    for (size_t number = 1; *text; number++) {
        char *line = text, *end = line + strcspn(line, "\r\n"), *cells[COLUMNS];
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (line[strspn(line, " \t,")] == '\0')
            continue;
        size_t count = count_cells(line);
        split_cells(line, cells);
        bool ok = !header_cells || count == header_cells ||
                  FAIL(p, STATUS_BAD_INPUT, "the row has %zu commas and the header %zu; numbers must have none",
                       count - 1, header_cells - 1);
        if (!ok || (header_cells ? !read_row(cells, result_json, times, p) : !check_header(cells, p))) {
            problem_prefix(p, "%s:%zu", path, number);
            return false;
        }
        header_cells = count;
    }
    return true;
}

static bool refuse_missing(const char *path, const json_t *method, problem *p) {
    return FAIL(p, STATUS_BAD_INPUT, "%s lacks some of the %.0f frames that result.json gives for %s", path,
                json_number_at(method, "frames"), json_text_at(method, "label"));
}

static bool read_text(file_data *data, const char *path, const json_t *result_json, frame_times *times, problem *p) {
    size_t index;
    const json_t *method;
    json_array_foreach (json_at(result_json, "methods"), index, method) {
        double count = json_number_at(method, "frames");
        if (count < 0 || count > (double)data->size)
            return refuse_missing(path, method, p);
        times->counts[index] = (size_t)count;
        times->ms[index] = calloc(times->counts[index] + 1, sizeof(double));
        if (!times->ms[index])
            return FAIL_MEMORY(p);
    }
    if (!read_rows(data->bytes, path, result_json, times, p))
        return false;
    json_array_foreach (json_at(result_json, "methods"), index, method)
        for (size_t i = 0; i < times->counts[index]; i++)
            if (times->ms[index][i] == 0)
                return refuse_missing(path, method, p);
    return true;
}

bool frames_csv_read(const char *path, const json_t *result_json, frame_times *times, problem *p) {
    *times = (frame_times){0};
    file_data data;
    bool ok = file_read_text(path, MAX_BYTES, &data, p) && read_text(&data, path, result_json, times, p);
    free(data.bytes);
    return ok;
}

void frame_times_destroy(frame_times *times) {
    for (size_t i = 0; i < RESULT_MAX_METHODS; i++)
        free(times->ms[i]);
    *times = (frame_times){0};
}
