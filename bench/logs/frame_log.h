/* Frame times from other tools' logs, and from our own frames.csv. docs/logs.md describes the formats. */
#ifndef LOGS_FRAME_LOG_H
#define LOGS_FRAME_LOG_H

#include "base/list.h"
#include "io/notes.h"
#include "io/text_stream.h"

#define LOG_MAX_STREAMS 10000u
#define LOG_NAME_SIZE 264u /* Windows's longest file name fits. */

/* Frames that differ in any of these are never mixed. Each is "" where the log does not give it. */
enum {
    LOG_PROCESS,
    LOG_PROCESS_ID,
    LOG_SWAP_CHAIN,
    LOG_METHOD,
    LOG_KEYS
};

/* From the most likely to be meant. */
typedef enum stream_role {
    ROLE_GAME,
    ROLE_BACKGROUND, /* A launcher, an overlay, a browser or part of the desktop. */
    ROLE_COMPOSITOR
} stream_role;

/* Counts of frames, where the log has a PresentMode. */
typedef struct present_modes {
    size_t full_screen, composed; /* Straight to the display, and through the compositor. */
    size_t like_compositor;       /* As dwm.exe presents: a legacy flip at every refresh. */
} present_modes;

typedef struct log_stream {
    char keys[LOG_KEYS][LOG_NAME_SIZE]; /* Printable UTF-8, once the log is read. */
    stream_role role;
    size_t order; /* Of its first row among the streams'. */
    double *ms;   /* At least one, all above 0, in the log's order. */
    size_t count, capacity;
    double seconds;                  /* That the frames span. */
    LIST(double) lod_ms;             /* Of each frame, or NaN; only frames.csv has any. */
    LIST(double) displayed_ms;       /* How long each frame that reached the display was on it, where the log says. */
    LIST(uint32_t) displayed_frames; /* For each of those, the place in `ms` of its row's frame, or of the next. */
    LIST(double) sample_ms;          /* In a sampled log, the moment of each sample, counted from the first. */
    present_modes modes;
    double first_stamp, last_stamp; /* Of its first few rows, in the unit of the log's clock, if that has one. */
    double start_ms;                /* Of its first frame, after the log's first. */
} log_stream;

typedef struct frame_log {
    char *path;
    const char *format;
    bool sampled;        /* The rows are not all of the frames. */
    log_stream *streams; /* At least one; the most likely first. */
    size_t count, capacity;
    json_t *warnings;
} frame_log;

/* Destroy the log even if these fail. The format is found from the content. */
bool frame_log_load(const char *path, frame_log *log, problem *p);
bool frame_log_read(FILE *file, const char *name, frame_log *log, problem *p);
void frame_log_destroy(frame_log *log);

/* Keeps the streams of a process, given by name or by id, or of one of our methods. */
bool frame_log_select(frame_log *log, const char *process, problem *p);

/* Keeps the frames that lie wholly between two times, in seconds from the start of the log. */
bool frame_log_trim(frame_log *log, double from, double to, problem *p);

#define LOG_LABEL_SIZE (LOG_KEYS * LOG_NAME_SIZE + 64)

/* The process or method, with as much else as tells the stream from the log's others. It may be "". */
void frame_log_label(const frame_log *log, const log_stream *stream, char label[LOG_LABEL_SIZE]);

#endif
