#include "results/frames_csv.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "io/csv_numbers.h"

/* The columns that are read. */
enum {
    METHOD,
    LAP,
    FRAME,
    FRAME_MS,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {"method", "lap", "frame", "framems"};

void frames_csv_write(const measurements *r, FILE *file) {
    fputs(FRAMES_HEADER, file);
    /* Labels are made of checked names and numbers, so they need no quotes. */
    for (const method_measurements *m = r->methods; m < r->methods + r->method_count; m++) {
        for (size_t i = 0; i < r->frame_count; i++) {
            const sample *s = &m->samples[i];
            fprintf(file, "%s,%zu,%zu,%.6f,%.6f,%" PRIu64 ",%" PRIu32 ",%" PRIu64 ",%" PRIu64 ",%d\n", m->known.label,
                    i / r->lap_frames, i % r->lap_frames, (double)s->frame_ns / 1e6, (double)s->lod_ns / 1e6,
                    s->triangles, s->draws, s->upload_bytes, s->shadow_triangles, s->late);
        }
    }
}

static bool is_header(const csv *t) {
    for (size_t i = 0; i < COLUMNS; i++)
        if (csv_find(t, column_names[i]) == CSV_NO_COLUMN)
            return false;
    return true;
}

static bool read_row(csv *t, csv_column columns[COLUMNS], const summary *s, frame_times *times, problem *p) {
    name_search search = {.given = csv_cell(t, columns[METHOD].index)};
    const method_summary *found = methods_find(&s->methods, search.given);
    if (!found) {
        for (size_t i = 0; i < s->methods.count; i++)
            name_offer(&search, s->methods.items[i].label);
        name_refuse(&search, "method", p);
        return csv_blame(t, t->line_number, p);
    }
    size_t method = (size_t)(found - s->methods.items);
    double lap, frame, ms, lap_frames = s->settings.frames;
    if (!csv_number(t, &columns[LAP], (range){0, 1e9, true}, &lap, p) ||
        !csv_number(t, &columns[FRAME], (range){0, lap_frames - 1, true}, &frame, p) ||
        !csv_number(t, &columns[FRAME_MS], (range){1e-6, 1e9, false}, &ms, p))
        return false;
    /* A run killed between saving its two files has one more lap here than in result.json. */
    if (lap * lap_frames + frame >= (double)times->counts[method])
        return true;
    double *slot = &times->ms[method][(size_t)(lap * lap_frames + frame)];
    if (*slot > 0)
        return CSV_FAIL(t, p, "lap %.0f, frame %.0f of %s is there twice", lap, frame, search.given);
    *slot = ms;
    return true;
}

static bool read_rows(csv *t, const summary *s, frame_times *times, problem *p) {
    do {
        if (!csv_next_title(t, p))
            return !t->failed &&
                   FAIL(p, STATUS_BAD_INPUT, "%s has no header with method, lap, frame and frame_ms", t->in->name);
    } while (!csv_try_header(t, is_header));
    csv_column columns[COLUMNS];
    for (size_t i = 0; i < COLUMNS; i++)
        columns[i] = (csv_column){.index = csv_find(t, column_names[i])};
    while (csv_next_row(t, p))
        if (!read_row(t, columns, s, times, p))
            return false;
    return !t->failed && csv_column_finish(t, &columns[FRAME_MS], p);
}

static bool read_table(csv *t, const summary *s, frame_times *times, problem *p) {
    double total = 0;
    for (size_t index = 0; index < s->methods.count; index++) {
        double count = s->methods.items[index].frames;
        total += count;
        if (total > CSV_MAX_ROWS)
            return FAIL(p, STATUS_BAD_INPUT, "%s should have more than %s rows, which is the limit", t->in->name,
                        text_count(CSV_MAX_ROWS).text);
        times->counts[index] = (size_t)count;
        times->ms[index] = calloc(times->counts[index] + 1, sizeof(double));
        if (!times->ms[index])
            return FAIL_MEMORY(p);
    }
    if (!read_rows(t, s, times, p))
        return false;
    for (size_t index = 0; index < s->methods.count; index++) {
        /* The last frame of all goes with a line that was cut short, for which there is a warning. */
        size_t *count = &times->counts[index];
        if (t->cut_short && *count && times->ms[index][*count - 1] == 0) {
            t->cut_short = false;
            --*count;
        }
        for (size_t i = 0; i < *count; i++)
            if (times->ms[index][i] == 0)
                return FAIL(p, STATUS_BAD_INPUT, "%s lacks some of the %.0f frames that result.json gives for %s",
                            t->in->name, s->methods.items[index].frames, s->methods.items[index].label);
    }
    return true;
}

bool frames_csv_read(const char *path, const summary *s, frame_times *times, problem *p) {
    *times = (frame_times){0};
    text_stream in = {.file = fopen(path, "rb"), .name = path};
    if (!in.file)
        return FAIL_ERRNO(p, errno, "cannot read", path);
    json_t *warnings = json_array();
    csv *t = csv_create(&in, warnings);
    bool ok = t ? read_table(t, s, times, p) : FAIL_MEMORY(p);
    warnings_print(warnings);
    json_decref(warnings);
    free(t);
    fclose(in.file);
    return ok;
}

void frame_times_destroy(frame_times *times) {
    for (size_t i = 0; i < RESULT_MAX_METHODS; i++)
        free(times->ms[i]);
    *times = (frame_times){0};
}
