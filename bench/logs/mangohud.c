/* MangoHud wrote `frametime` in microseconds until 0.6.8 and writes milliseconds since, under the same header. Its
 * `fps` tells which, however slow or fast the game. The earliest versions have no `frametime`, and give `elapsed` in
 * microseconds rather than nanoseconds. */
#include <math.h>
#include <string.h>

#include "io/numeral.h"
#include "logs/tables.h"

#define RATE_SLACK 10.0 /* Early versions average `fps` over many frames, so it may be this many times off. */
#define SPAN_SLACK 0.1  /* Rows are frames if their times add up to the time elapsed, within this share. */
#define START_SLACK_MS 10000.0
#define EARLY_COLUMNS 4u /* fps, the loads of CPU and GPU, any sensors, and the time elapsed. */

typedef struct row_counts {
    size_t rated, in_ms, in_us; /* Rows that have a rate, and those that fit each unit. */
    double first_ns, last_ns;   /* `elapsed`. */
    size_t first_line;
} row_counts;

typedef struct columns {
    csv_column rates, times, clock;
} columns;

static bool has(const csv *t, const char *name) {
    return csv_find(t, name) != CSV_NO_COLUMN;
}

bool is_mangohud_header(const csv *t) {
    return has(t, "fps") && (has(t, "frametime") || (has(t, "cpuload") && has(t, "elapsed"))) &&
           !has(t, "application") && !has(t, "processid");
}

bool is_mangohud_preamble(const csv *t) {
    return has(t, "os") && has(t, "cpu") && has(t, "gpu") && has(t, "kernel");
}

/* C prints a rate over no time, and the time of a rate of 0, as "inf", and 0 / 0 as "nan" or "-nan". */
static bool is_not_finite(const char *cell) {
    cell += *cell == '-' || *cell == '+';
    return SDL_strcasecmp(cell, "inf") == 0 || SDL_strcasecmp(cell, "infinity") == 0 ||
           SDL_strcasecmp(cell, "nan") == 0;
}

bool is_mangohud_row(const csv *t) {
    for (size_t i = 0; i < t->header.filled; i++)
        if (!numeral_parse(t->header.cells[i], &(numeral){0}) && !is_not_finite(t->header.cells[i]))
            return false;
    return t->header.filled >= EARLY_COLUMNS;
}

static bool is_near(double product, double second) {
    return product > second / RATE_SLACK && product < second * RATE_SLACK;
}

static bool read_finite(csv *t, csv_column *column, double *value, problem *p) {
    *value = 0;
    return is_not_finite(csv_cell(t, column->index)) || log_row_time(t, column, value, p);
}

static bool read_row(csv *t, collector *c, columns *in, log_stream *stream, row_counts *seen, problem *p) {
    bool early = in->times.index == CSV_NO_COLUMN;
    double time, fps, elapsed = seen->last_ns / (early ? 1000 : 1);
    if (!read_finite(t, &in->times, &time, p) || !read_finite(t, &in->rates, &fps, p))
        return false;
    time = early && fps > 0 ? 1000 / fps : time;
    if (time == 0) {
        collector_skip(c, t->line_number);
        return true;
    }
    if (!csv_is_missing(t, in->clock.index) && !is_not_finite(csv_cell(t, in->clock.index)) &&
        !csv_number(t, &in->clock, (range){0, 1e19, false}, &elapsed, p))
        return false;
    seen->rated += fps > 0;
    seen->in_ms += is_near(fps * time, 1e3);
    seen->in_us += is_near(fps * time, 1e6);
    seen->last_ns = early ? 1000 * elapsed : elapsed;
    if (!stream->count) {
        seen->first_ns = seen->last_ns;
        seen->first_line = t->line_number;
    }
    return stream_add(stream, time, p) &&
           (LIST_ADD(stream->sample_ms, (seen->last_ns - seen->first_ns) / 1e6) || FAIL_MEMORY(p));
}

static bool read_rows(csv *t, collector *c, columns *in, log_stream *stream, row_counts *seen, problem *p) {
    while (csv_next_row(t, p))
        if (!read_row(t, c, in, stream, seen, p))
            return false;
    return !t->failed && csv_column_finish(t, &in->times, p) && csv_column_finish(t, &in->rates, p);
}

/* A log that starts with the game may time its first frame from the computer's start. */
static void drop_false_start(const csv *t, log_stream *stream, const row_counts *seen) {
    if (stream->count < 2 || seen->first_ns == 0 || stream->ms[0] < seen->first_ns / 1e6 + START_SLACK_MS)
        return;
    notes_add(t->warnings, "%s:%zu: the first frame, of %s, began long before the log did, and is left out",
              t->in->name, seen->first_line, text_duration(stream->ms[0] / 1000).text);
    memmove(stream->ms, stream->ms + 1, --stream->count * sizeof *stream->ms);
    memmove(stream->sample_ms.items, stream->sample_ms.items + 1, --stream->sample_ms.count * sizeof(double));
}

static void check_span(frame_log *log, log_stream *stream, const row_counts *seen) {
    double span_ms = (seen->last_ns - seen->first_ns) / 1e6, total = 0;
    for (size_t i = 1; i < stream->count; i++)
        total += stream->ms[i];
    if (span_ms < LOG_MIN_TIME || fabs(total - span_ms) <= SPAN_SLACK * span_ms)
        return;
    log->sampled = true;
    stream->seconds = span_ms / 1000;
    notes_add(log->warnings,
              "%s has one row every %.4g ms, not one per frame, so the figures rest on samples and can miss "
              "hitches; log with log_interval=0",
              log->path, span_ms / (double)(stream->count - 1));
}

static bool read_log(csv *t, collector *c, columns in, problem *p) {
    c->log->format = "mangohud";
    log_stream *stream = collector_only_stream(c, p);
    row_counts seen = {0};
    if (!stream || !read_rows(t, c, &in, stream, &seen, p))
        return false;
    if (!stream->count)
        return true;
    /* A long hitch under an averaged rate fits the wrong unit, but no more than one row in a hundred is one. */
    bool in_us = seen.in_us > seen.in_ms;
    size_t most = in_us ? seen.in_us : seen.in_ms, other = in_us ? seen.in_ms : seen.in_us;
    if (2 * most <= seen.rated || 100 * other > seen.rated) {
        problem_set(p, STATUS_BAD_INPUT,
                    "the unit of frametime, %.10g here, is ambiguous: of %zu rows, fps shows milliseconds in %zu and "
                    "microseconds in %zu",
                    stream->ms[0], stream->count, seen.in_ms, seen.in_us);
        return csv_blame(t, seen.first_line, p);
    }
    for (size_t i = 0; in_us && i < stream->count; i++)
        stream->ms[i] /= 1000;
    check_span(c->log, stream, &seen);
    drop_false_start(t, stream, &seen);
    if (!c->log->sampled)
        stream->sample_ms.count = 0;
    return true;
}

bool log_read_mangohud(csv *t, collector *c, problem *p) {
    return read_log(t, c,
                    (columns){.rates.index = csv_find(t, "fps"),
                              .times.index = csv_find(t, "frametime"),
                              .clock.index = csv_find(t, "elapsed")},
                    p);
}

bool log_read_early_mangohud(csv *t, collector *c, problem *p) {
    size_t count = t->header.filled;
    csv_start_rows(t, "fps");
    return read_log(t, c, (columns){.rates.index = 0, .times.index = CSV_NO_COLUMN, .clock.index = count - 1}, p);
}
