/* Finds a log's header, and reads the logs that give each frame's milliseconds in its row. */
#include "logs/tables.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/numeral.h"

enum {
    MAX_HEADINGS = 10,  /* Above a plain column. After more, a lone number is part of some other file. */
    CLOCK_FRAMES = 100, /* Enough to find the unit of a log's clock. */
    FEWEST_RISING = 5   /* Fewer times may all rise by chance. */
};

/* The columns that hold a frame's time, or two that add up to it, in order of preference. */
static const char *const time_names[][2] = {{"msbetweenpresents"},
                                            {"frametime"},
                                            {"msbetweenappstart"},
                                            {"cpuframetime"},
                                            {"cpubusy", "cpuwait"},
                                            {"mscpubusy", "mscpuwait"},
                                            {"framems"},
                                            {"frametimems"},
                                            {"frametimes"},
                                            {"frametimesms"},
                                            {"ms"}};

/* The columns that hold how long a frame was on the display, in order of preference. */
static const char *const display_names[] = {"msbetweendisplaychangeactual", "msbetweendisplaychange", "displayedtime",
                                            "msdisplayedtime", "displayduration"};

/* The columns that hold when a frame was presented, and from the fourth on, when it was begun. */
static const char *const clock_names[] = {"timeinseconds",    "timeinms",    "qpctime",         "cpustarttime",
                                          "cpustarttimeinms", "cpustartqpc", "cpustartqpctime", "cpustartqpctimeinms"};
#define FIRST_START_CLOCK 3u

static bool has(const csv *t, const char *name) {
    return csv_find(t, name) != CSV_NO_COLUMN;
}

/* NULL if there are none. */
static const char *const *find_time_names(const csv *t) {
    for (size_t i = 0; i < COUNT_OF(time_names); i++)
        if (has(t, time_names[i][0]) && (!time_names[i][1] || has(t, time_names[i][1])))
            return time_names[i];
    return NULL;
}

/* The first of the names that the table has, or the last. */
static size_t choose_name(const csv *t, const char *const *names, size_t count) {
    size_t i = 0;
    while (i + 1 < count && !has(t, names[i]))
        i++;
    return i;
}

static bool is_header(const csv *t) {
    /* "Frame times" alone is as likely a title; a plain column is found without it. */
    return t->header.filled > 1 && (is_fraps_header(t) || is_mangohud_header(t) || find_time_names(t));
}

bool log_row_time(csv *t, csv_column *column, double *time, problem *p) {
    *time = 0;
    if (!csv_is_missing(t, column->index) && !csv_number(t, column, (range){0, LOG_MAX_TIME, false}, time, p))
        return false;
    *time = *time < LOG_MIN_TIME ? 0 : *time;
    return true;
}

typedef struct frame_columns {
    size_t keys[LOG_KEYS];
    csv_column time, more_time, lod, displayed;
    size_t dropped, present_mode, sync_interval, clock;
} frame_columns;

/* 0 for a frame that never reached the display. */
static bool read_display_time(csv *t, frame_columns *columns, collector *c, double *time, problem *p) {
    *time = 0;
    if (csv_is_missing(t, columns->displayed.index) || strcmp(csv_cell(t, columns->dropped), "1") == 0)
        return true;
    numeral n;
    if (numeral_parse(csv_cell(t, columns->displayed.index), &n) && n.value >= 0 && n.value <= LOG_MAX_TIME)
        return log_row_time(t, &columns->displayed, time, p);
    collector_skip_display(c, t->line_number);
    return true;
}

static bool add_frame(const csv *t, const frame_columns *columns, double time, double lod, log_stream *stream,
                      problem *p) {
    numeral stamp;
    if (stream->count < CLOCK_FRAMES && numeral_parse(csv_cell(t, columns->clock), &stamp)) {
        stream->first_stamp = stream->count ? stream->first_stamp : stamp.value;
        stream->last_stamp = stamp.value;
    }
    const char *mode = csv_cell(t, columns->present_mode);
    stream->modes.full_screen += SDL_strncasecmp(mode, "Hardware", strlen("Hardware")) == 0;
    stream->modes.composed += SDL_strncasecmp(mode, "Composed", strlen("Composed")) == 0;
    stream->modes.like_compositor +=
        strcmp(csv_cell(t, columns->sync_interval), "1") == 0 && SDL_strcasecmp(mode, "Hardware: Legacy Flip") == 0;
    return stream_add(stream, time, p) &&
           (columns->lod.index == CSV_NO_COLUMN ||
            LIST_ADD(stream->lod_ms, csv_is_missing(t, columns->lod.index) ? NAN : lod) || FAIL_MEMORY(p));
}

static bool read_frame(csv *t, frame_columns *columns, collector *c, problem *p) {
    double time, more, lod, displayed;
    if (!log_row_time(t, &columns->time, &time, p) || !log_row_time(t, &columns->more_time, &more, p) ||
        !log_row_time(t, &columns->lod, &lod, p) || !read_display_time(t, columns, c, &displayed, p))
        return false;
    bool half = columns->more_time.index != CSV_NO_COLUMN &&
                (csv_is_missing(t, columns->time.index) || csv_is_missing(t, columns->more_time.index));
    bool timed = time + more > 0 && !half;
    if (!timed)
        collector_skip(c, t->line_number);
    if (!timed && displayed == 0) /* A generated frame may have a display time alone. */
        return true;
    const char *keys[LOG_KEYS];
    for (size_t k = 0; k < LOG_KEYS; k++)
        keys[k] = csv_cell(t, columns->keys[k]);
    log_stream *stream = collector_stream(c, keys, p);
    return (stream && stream_add_displayed(stream, stream->count, displayed, p) &&
            (!timed || add_frame(t, columns, time + more, lod, stream, p))) ||
           csv_blame(t, t->line_number, p);
}

static bool read_frames(csv *t, frame_columns *columns, collector *c, problem *p) {
    while (csv_next_row(t, p))
        if (!read_frame(t, columns, c, p))
            return false;
    return !t->failed && csv_column_finish(t, &columns->time, p) && csv_column_finish(t, &columns->more_time, p) &&
           csv_column_finish(t, &columns->lod, p) && csv_column_finish(t, &columns->displayed, p);
}

static void doubt_rising(const collector *c) {
    const log_stream *stream = c->log->streams;
    size_t rising = 1;
    while (c->log->count && rising < stream->count && stream->ms[rising] > stream->ms[rising - 1])
        rising++;
    if (rising >= FEWEST_RISING && rising == stream->count)
        notes_add(c->log->warnings,
                  "%s: the numbers only rise, as timestamps do; each is taken for the time of one frame", c->log->path);
}

/* A run saves as many frames of every method. */
static void doubt_counts(frame_log *log) {
    for (const log_stream *first = log->streams, *other = first; log->count && other < first + log->count; other++) {
        if (other->count != first->count) {
            notes_add(log->warnings, "%s: \"%.60s\" has %zu frames but \"%.60s\" has %zu; rows are missing or renamed",
                      log->path, first->keys[LOG_METHOD], first->count, other->keys[LOG_METHOD], other->count);
            return;
        }
    }
}

/* Finds when each stream began. The clock's unit differs between versions, and is always a power of ten of the frame
 * times' own. */
static void align_streams(frame_log *log, bool stamps_end_frames) {
    double span = 0, span_ms = 0, earliest = INFINITY;
    for (const log_stream *s = log->streams; s < log->streams + log->count; s++) {
        span += s->last_stamp - s->first_stamp;
        for (size_t i = 1; i < s->count && i < CLOCK_FRAMES; i++)
            span_ms += s->ms[i - !stamps_end_frames];
    }
    double unit_ms = pow(10, round(log10(span_ms / span)));
    if (!isnormal(unit_ms))
        return;
    for (log_stream *s = log->streams; s < log->streams + log->count; s++) {
        s->start_ms = s->count ? s->first_stamp * unit_ms - (stamps_end_frames ? s->ms[0] : 0) : INFINITY;
        earliest = fmin(earliest, s->start_ms);
    }
    for (log_stream *s = log->streams; s < log->streams + log->count; s++)
        s->start_ms -= earliest;
}

static bool read_named_columns(csv *t, collector *c, problem *p) {
    const char *const *names = find_time_names(t);
    size_t clock = choose_name(t, clock_names, COUNT_OF(clock_names));
    frame_columns columns = {
        .keys = {[LOG_PROCESS] = csv_find(t, has(t, "application") ? "application" : "processname"),
                 [LOG_PROCESS_ID] = csv_find(t, "processid"),
                 [LOG_SWAP_CHAIN] = csv_find(t, "swapchainaddress"),
                 [LOG_METHOD] = csv_find(t, "method")},
        .time.index = csv_find(t, names[0]),
        .more_time.index = names[1] ? csv_find(t, names[1]) : CSV_NO_COLUMN,
        .lod.index = csv_find(t, "lodms"),
        .displayed.index = csv_find(t, display_names[choose_name(t, display_names, COUNT_OF(display_names))]),
        .dropped = csv_find(t, "dropped"),
        .present_mode = csv_find(t, "presentmode"),
        .sync_interval = csv_find(t, "syncinterval"),
        .clock = csv_find(t, clock_names[clock])};
    bool ours = has(t, "framems") && has(t, "lap");
    bool presents = has(t, "msbetweenpresents") || has(t, "application") || has(t, "processid") || has(t, "cpubusy");
    c->log->format = ours ? "lodbench" : presents ? "presentmon" : "milliseconds";
    if (ours && !has(t, "method"))
        return CSV_FAIL(t, p, "the header has no \"method\", so the methods' frames cannot be told apart");
    if (has(t, "swapchainaddress") && columns.keys[LOG_PROCESS] == CSV_NO_COLUMN && !has(t, "processid"))
        notes_add(t->warnings, "%s has no Application column, so the compositor cannot be told from a game",
                  t->in->name);
    /* OCAT describes the computer in its last columns, in the first row alone and not always in quotes. */
    size_t system = csv_find(t, "motherboard");
    if (system != CSV_NO_COLUMN && system > columns.time.index) {
        t->least_cells = system;
        t->ragged = true;
    }
    if (!read_frames(t, &columns, c, p))
        return false;
    if (c->log->count > 1)
        align_streams(c->log, clock < FIRST_START_CLOCK);
    if (ours)
        doubt_counts(c->log);
    else if (!presents)
        doubt_rising(c);
    return true;
}

/* Whether one of the text's words is in a list such as " a b ". */
static bool mentions(const char *text, const char *words) {
    while (*text) {
        char word[LOG_NAME_SIZE + 2] = " ";
        size_t length = 1;
        for (;
             length < LOG_NAME_SIZE && (isalpha((unsigned char)*text) || *text == '\'' || (unsigned char)*text >= 0x80);
             text++)
            word[length++] = (char)tolower((unsigned char)*text);
        word[length] = ' ';
        if (strstr(words, word))
            return true;
        text += length == 1;
    }
    return false;
}

/* `heading` is the line above, or "". */
static bool read_plain_column(csv *t, const char *heading, size_t heading_line, collector *c, problem *p) {
    bool in_ms = mentions(heading, " ms milliseconds msbetweenpresents ");
    if (!in_ms && mentions(heading, " fps hz s sec seconds us \xc2\xb5s \xce\xbcs microseconds ns nanoseconds ")) {
        problem_set(p, STATUS_BAD_INPUT, "the column is headed \"%.60s\", but it must hold each frame's milliseconds",
                    heading);
        return csv_blame(t, heading_line, p);
    }
    if (*heading && (strpbrk(heading, "0123456789") || !(in_ms || mentions(heading, " frametime frametimes frame "))))
        notes_add(t->warnings, "%s:%zu: \"%.60s\" is taken for a heading, and the numbers under it for milliseconds",
                  t->in->name, heading_line, heading);
    c->log->format = "milliseconds";
    csv_start_column(t, *heading && !strpbrk(heading, "0123456789") ? heading : "a frame time");
    frame_columns columns = {.keys = {CSV_NO_COLUMN, CSV_NO_COLUMN, CSV_NO_COLUMN, CSV_NO_COLUMN},
                             .more_time.index = CSV_NO_COLUMN,
                             .lod.index = CSV_NO_COLUMN,
                             .displayed.index = CSV_NO_COLUMN,
                             .dropped = CSV_NO_COLUMN,
                             .present_mode = CSV_NO_COLUMN,
                             .sync_interval = CSV_NO_COLUMN,
                             .clock = CSV_NO_COLUMN};
    if (!read_frames(t, &columns, c, p))
        return false;
    doubt_rising(c);
    return true;
}

static bool read_table(csv *t, collector *c, problem *p) {
    char heading[LOG_NAME_SIZE] = "", first[64] = "";
    bool mangohud = false, bare_rows = false;
    for (size_t headings = 0, heading_line = 0; csv_next_title(t, p); headings++) {
        if (csv_try_header(t, is_header))
            return is_fraps_header(t)      ? log_read_fraps(t, c, p)
                   : is_mangohud_header(t) ? log_read_mangohud(t, c, p)
                                           : read_named_columns(t, c, p);
        if (mangohud && csv_try_header(t, is_mangohud_row))
            return log_read_early_mangohud(t, c, p);
        bare_rows = bare_rows || (!headings && csv_try_header(t, is_mangohud_row));
        mangohud = mangohud || csv_try_header(t, is_mangohud_preamble);
        const char *cell = csv_cell(t, 0);
        if (*cell == '{')
            return CSV_FAIL(t, p, "JSON starts here; delete the lines above it");
        numeral n;
        /* Under "a,b", "1,16" is two cells. */
        if (headings <= MAX_HEADINGS && numeral_parse(cell, &n) && !(strchr(cell, ',') && strchr(heading, ',')))
            return read_plain_column(t, heading, heading_line, c, p);
        snprintf(heading, sizeof heading, "%.263s", cell);
        heading_line = t->line_number;
        if (!headings)
            snprintf(first, sizeof first, "%.63s", t->line);
    }
    return !t->failed &&
           FAIL(
               p, STATUS_BAD_INPUT,
               "%s is not a log of frame times: it starts \"%s\", and has neither a plain column of milliseconds nor a "
               "header with MsBetweenPresents, FrameTime, frame_ms, or Frame and Time (ms)%s",
               t->in->name, first,
               bare_rows ? "; an early MangoHud log needs its first line, os,cpu,gpu,ram,kernel,driver"
               : mentions(first, " avg average ") ? "; for a summary, give the log that was saved beside it"
                                                  : "");
}

bool log_read_table(text_stream *in, collector *c, problem *p) {
    csv *t = csv_create(in, c->log->warnings);
    bool ok = t ? read_table(t, c, p) : FAIL_MEMORY(p);
    free(t);
    return ok;
}
