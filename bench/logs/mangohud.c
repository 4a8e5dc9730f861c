/* MangoHud wrote `frametime` in microseconds until 0.6.8 and writes milliseconds since, under the same header. Its
 * `fps` tells which, however slow or fast the game. */
#include <math.h>
#include <string.h>

#include "logs/tables.h"

#define RATE_SLACK 10.0 /* Early versions average `fps` over many frames, so it may be this many times off. */
#define SPAN_SLACK 0.1  /* Rows are frames if their times add up to the time elapsed, within this share. */
#define START_SLACK_MS 10000.0

typedef struct tally {
    size_t in_ms, in_us;      /* Rows that fit each unit. */
    double first_ns, last_ns; /* `elapsed`. */
    size_t first_line;
} tally;

bool is_mangohud_header(const csv *t) {
    return csv_find(t, "fps") != CSV_NO_COLUMN && csv_find(t, "frametime") != CSV_NO_COLUMN &&
           csv_find(t, "application") == CSV_NO_COLUMN && csv_find(t, "processid") == CSV_NO_COLUMN;
}

static bool is_near(double product, double second) {
    return product > second / RATE_SLACK && product < second * RATE_SLACK;
}

static bool read_rows(csv *t, collector *c, log_stream *stream, tally *seen, problem *p) {
    csv_column rates = {.index = csv_find(t, "fps")}, times = {.index = csv_find(t, "frametime")},
               clock = {.index = csv_find(t, "elapsed")};
    while (csv_next_row(t, p)) {
        double time, fps, ns = 0;
        if (!log_row_time(t, &times, &time, p))
            return false;
        if (time == 0) { /* Its rate is then "inf". */
            collector_skip(c, t->line_number);
            continue;
        }
        if (!log_row_time(t, &rates, &fps, p) || !stream_add(stream, time, p) ||
            (!csv_is_missing(t, clock.index) && !csv_number(t, &clock, (range){0, 1e19, false}, &ns, p)))
            return false;
        seen->in_ms += is_near(fps * time, 1e3);
        seen->in_us += is_near(fps * time, 1e6);
        seen->last_ns = ns;
        if (stream->count == 1) {
            seen->first_ns = ns;
            seen->first_line = t->line_number;
        }
    }
    return !t->failed && csv_column_finish(t, &times, p) && csv_column_finish(t, &rates, p);
}

/* A log that starts with the game may time its first frame from the computer's start. */
static void drop_false_start(const csv *t, log_stream *stream, const tally *seen) {
    if (stream->count < 2 || seen->first_ns == 0 || stream->ms[0] < seen->first_ns / 1e6 + START_SLACK_MS)
        return;
    notes_add(t->warnings, "%s:%zu: the first frame, of %s, began long before the log did, and is left out",
              t->in->name, seen->first_line, text_duration(stream->ms[0] / 1000).text);
    memmove(stream->ms, stream->ms + 1, --stream->count * sizeof *stream->ms);
}

static void check_span(frame_log *log, log_stream *stream, const tally *seen) {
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

bool log_read_mangohud(csv *t, collector *c, problem *p) {
    c->log->format = "mangohud";
    log_stream *stream = collector_only_stream(c, p);
    tally seen = {0};
    if (!stream || !read_rows(t, c, stream, &seen, p))
        return false;
    if (!stream->count)
        return true;
    /* A long hitch under an averaged rate fits the wrong unit, but no more than one row in a hundred is one. */
    bool in_us = seen.in_us > seen.in_ms;
    size_t most = in_us ? seen.in_us : seen.in_ms, other = in_us ? seen.in_ms : seen.in_us;
    if (2 * most <= stream->count || 100 * other > stream->count) {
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
    return true;
}
