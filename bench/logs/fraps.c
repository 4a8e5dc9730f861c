/* Fraps's "frametimes" file gives the moment at which each frame ended, so n rows make n - 1 frames. */
#include "logs/tables.h"

bool is_fraps_header(const csv *t) {
    return csv_find(t, "frame") != CSV_NO_COLUMN && csv_find(t, "timems") != CSV_NO_COLUMN;
}

bool log_read_fraps(csv *t, collector *c, problem *p) {
    c->log->format = "fraps";
    csv_column frames = {.index = csv_find(t, "frame")}, times = {.index = csv_find(t, "timems")};
    log_stream *stream = collector_only_stream(c, p);
    if (!stream)
        return false;
    double last_frame = 0, last_time = 0;
    size_t gaps = 0, first_gap = 0;
    while (csv_next_row(t, p)) {
        double frame, time;
        if (!csv_number(t, &frames, (range){0, 1e12, true}, &frame, p) ||
            !csv_number(t, &times, (range){0, LOG_MAX_TIME, false}, &time, p))
            return false;
        if (frame != last_frame + 1 || t->row_count == 1) {
            if (t->row_count > 1 && gaps++ == 0)
                first_gap = t->line_number;
        } else if (time < last_time) {
            return CSV_FAIL(t, p, "the time \"%.40s\" is before the last row's; Fraps's times count from the start",
                            csv_cell(t, times.index));
        } else if (time - last_time < LOG_MIN_TIME) {
            collector_skip(c, t->line_number);
        } else if (!stream_add(stream, time - last_time, p)) {
            return false;
        }
        last_frame = frame;
        last_time = time;
    }
    if (gaps)
        notes_add(t->warnings, "%s:%zu: the frame numbers jump, so the time between is left out (%s in all)",
                  t->in->name, first_gap, text_count((double)gaps).text);
    return !t->failed && csv_column_finish(t, &times, p);
}
