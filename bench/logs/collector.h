/* Sorts a log's frames into streams as they are read. */
#ifndef LOGS_COLLECTOR_H
#define LOGS_COLLECTOR_H

#include "logs/frame_log.h"

/* Frame times, in the log's unit. The bounds keep every sum and rate finite. */
#define LOG_MIN_TIME 1e-6
#define LOG_MAX_TIME 1e12

#define COLLECTOR_SLOTS 32768u /* A power of two, well above LOG_MAX_STREAMS. */

/* Start with `log` set and the rest zero. */
typedef struct collector {
    frame_log *log;
    uint16_t slots[COLLECTOR_SLOTS]; /* A hash table of streams' places plus 1. */
    size_t skipped, first_skipped_line;
    size_t bad_display_times, first_bad_display_line;
} collector;

/* Finds or adds a stream. It stays in place until the next call. NULL on failure. */
log_stream *collector_stream(collector *c, const char *const keys[LOG_KEYS], problem *p);

/* The stream of a log that has only one. */
static inline log_stream *collector_only_stream(collector *c, problem *p) {
    return collector_stream(c, (const char *const[LOG_KEYS]){"", "", "", ""}, p);
}

bool stream_add(log_stream *stream, double time, problem *p);

/* `frame` is the place of its row's frame. A time of 0 is a frame that was dropped, and adds nothing. */
bool stream_add_displayed(log_stream *stream, size_t frame, double time, problem *p);

void log_stream_destroy(log_stream *stream);

/* Counts a display time that is no number in range. Tools write such now and then, and the presents are still good. */
void collector_skip_display(collector *c, size_t line_number);

/* Counts a frame that has no time, for one warning at the end. */
void collector_skip(collector *c, size_t line_number);

/* The readers. */
bool log_read_table(text_stream *in, collector *c, problem *p);
bool log_read_capframex_json(text_stream *in, collector *c, problem *p);

#endif
