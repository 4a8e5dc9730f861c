#include "logs/frame_log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "logs/collector.h"
#include "logs/roles.h"

#define TRIM_SLACK_MS 1e-3 /* For the rounding in a sum of frame times. */

static void clean_name(char name[LOG_NAME_SIZE]) {
    char utf8[2 * LOG_NAME_SIZE];
    text_name_to_utf8(name, utf8, sizeof utf8);
    text_escape(utf8, name, LOG_NAME_SIZE);
}

static void finish_stream(log_stream *stream) {
    for (size_t k = 0; k < LOG_KEYS; k++)
        clean_name(stream->keys[k]);
    double total = 0;
    for (size_t i = 0; i < stream->count; i++)
        total += stream->ms[i];
    if (stream->seconds == 0)
        stream->seconds = total / 1000;
}

/* Times in seconds or microseconds look like any others, except for their size. */
static void doubt_unit(frame_log *log) {
    const log_stream *stream = &log->streams[0];
    size_t slow = 0, fast = 0;
    for (size_t i = 0; i < stream->count; i++) {
        slow += stream->ms[i] > 1000;
        fast += stream->ms[i] < 0.05;
    }
    if (2 * slow > stream->count || 2 * fast > stream->count)
        notes_add(log->warnings, "%s: most frames take %s; check that the times are milliseconds", log->path,
                  slow > fast ? "over a second" : "under 0.05 ms");
}

static bool finish(const collector *c, problem *p) {
    frame_log *log = c->log;
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        finish_stream(&log->streams[i]);
        if (log->streams[i].count)
            log->streams[kept++] = log->streams[i];
        else
            log_stream_destroy(&log->streams[i]);
    }
    log->count = kept;
    if (!kept)
        return FAIL(p, STATUS_BAD_INPUT, "%s has no frames%s", log->path, c->skipped ? " with a time above 0" : "");
    roles_assign(log);
    qsort(log->streams, kept, sizeof *log->streams, roles_compare);
    if (c->skipped)
        notes_add(log->warnings, "%s:%zu: a frame with no time, or a time of 0, is left out (%s in all)", log->path,
                  c->first_skipped_line, text_count((double)c->skipped).text);
    if (c->bad_display_times)
        notes_add(log->warnings, "%s:%zu: a display time that is no number of milliseconds is left out (%s in all)",
                  log->path, c->first_bad_display_line, text_count((double)c->bad_display_times).text);
    if (log->streams[0].role == ROLE_COMPOSITOR)
        notes_add(log->warnings, "%s has only the frames of the compositor, %s, and none of a game", log->path,
                  log->streams[0].keys[LOG_PROCESS]);
    doubt_unit(log);
    return true;
}

static bool read_any(text_stream *in, collector *c, problem *p) {
    if (text_stream_peek(in) == EOF)
        return text_stream_check(in, p) && FAIL(p, STATUS_BAD_INPUT, "%s is empty", in->name);
    if (strncmp(in->at, "PK\3\4", 4) == 0 || strncmp(in->at, "\x1f\x8b", 2) == 0 ||
        strncmp(in->at, "\xd0\xcf\x11", 3) == 0)
        return FAIL(p, STATUS_BAD_INPUT, "%s is a workbook or an archive; save it as CSV, or unpack it", in->name);
    bool is_json = in->at[strspn(in->at, " \t\r\n")] == '{';
    return is_json ? log_read_capframex_json(in, c, p) : log_read_table(in, c, p);
}

bool frame_log_read(FILE *file, const char *name, frame_log *log, problem *p) {
    *log = (frame_log){.path = text_copy(text_printable(name).text), .warnings = json_array()};
    if (!log->path || !log->warnings)
        return FAIL_MEMORY(p);
    text_stream in = {.file = file, .name = log->path};
    collector c = {.log = log};
    return read_any(&in, &c, p) && finish(&c, p);
}

bool frame_log_load(const char *path, frame_log *log, problem *p) {
    *log = (frame_log){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL_ERRNO(p, errno, "cannot read", path);
    bool ok = frame_log_read(file, path, log, p);
    fclose(file);
    return ok;
}

void frame_log_destroy(frame_log *log) {
    for (size_t i = 0; i < log->count; i++)
        log_stream_destroy(&log->streams[i]);
    free(log->streams);
    free(log->path);
    json_decref(log->warnings);
    *log = (frame_log){0};
}

static const char *stream_name(const log_stream *stream) {
    const char *name = stream->keys[stream->keys[LOG_METHOD][0] ? LOG_METHOD : LOG_PROCESS];
    return *name ? name : stream->keys[LOG_PROCESS_ID];
}

static bool is_chosen(const log_stream *stream, const char *process) {
    return *process &&
           (same_program(stream_name(stream), process) || strcmp(stream->keys[LOG_PROCESS_ID], process) == 0);
}

/* Each once, as many as fit. */
static void list_names(const frame_log *log, char *list, size_t size) {
    for (size_t i = 0; i < log->count; i++) {
        char item[LOG_NAME_SIZE + 2];
        snprintf(item, sizeof item, "\"%s\"", stream_name(&log->streams[i]));
        if (strlen(item) > 2 && !strstr(list, item))
            text_append(list, size, "%s%s", *list ? ", " : "", item);
    }
}

bool frame_log_select(frame_log *log, const char *process, problem *p) {
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++)
        kept += is_chosen(&log->streams[i], process);
    if (!kept) {
        char names[700] = "";
        list_names(log, names, sizeof names);
        if (*names)
            return FAIL(p, STATUS_BAD_INPUT, "%s has no process \"%.100s\"; it has %s", log->path, process, names);
        notes_add(log->warnings, "%s names no process, so --process does not apply to it", log->path);
        return true;
    }
    kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        if (is_chosen(&log->streams[i], process))
            log->streams[kept++] = log->streams[i];
        else
            log_stream_destroy(&log->streams[i]);
    }
    log->count = kept;
    return true;
}

/* Keeps the frames from `first` up to `end`, and the display times in their rows. */
static void keep_frames(log_stream *s, size_t first, size_t end) {
    size_t kept = 0;
    for (size_t i = 0; i < s->displayed_ms.count; i++) {
        size_t frame = s->displayed_frames.items[i];
        if (frame >= first && (frame < end || end == s->count)) {
            s->displayed_frames.items[kept] = (uint32_t)(frame - first);
            s->displayed_ms.items[kept++] = s->displayed_ms.items[i];
        }
    }
    s->displayed_ms.count = s->displayed_frames.count = kept;
    s->count = end - first;
    memmove(s->ms, s->ms + first, s->count * sizeof *s->ms);
    if (s->sample_ms.count) {
        s->sample_ms.count = s->count;
        memmove(s->sample_ms.items, s->sample_ms.items + first, s->count * sizeof *s->ms);
    }
    if (s->lod_ms.count) {
        s->lod_ms.count = s->count;
        memmove(s->lod_ms.items, s->lod_ms.items + first, s->count * sizeof *s->ms);
    }
}

static void trim_stream(log_stream *s, double from_ms, double to_ms) {
    size_t first = 0, end = 0;
    double clock = s->start_ms, start_ms = 0, end_ms = 0;
    for (size_t i = 0; i < s->count; i++) {
        double begun = s->sample_ms.count ? s->sample_ms.items[i] : clock;
        clock = s->sample_ms.count ? begun : clock + s->ms[i];
        if (begun < from_ms - TRIM_SLACK_MS) {
            first = end = i + 1;
        } else if (clock <= to_ms + TRIM_SLACK_MS) {
            start_ms = end == first ? begun : start_ms;
            end_ms = clock;
            end = i + 1;
        }
    }
    keep_frames(s, first, end);
    s->seconds = s->count == 1 ? s->ms[0] / 1000 : (end_ms - start_ms) / 1000;
}

bool frame_log_trim(frame_log *log, double from, double to, problem *p) {
    const log_stream *likeliest = &log->streams[0];
    double start = likeliest->start_ms / 1000, end = start + likeliest->seconds;
    for (size_t i = 0; i < log->count; i++)
        trim_stream(&log->streams[i], 1000 * from, 1000 * to);
    bool game_left = false; /* The desktop's figures must not pass for the game's. */
    for (size_t i = 0; i < log->count; i++)
        game_left |= log->streams[i].count && log->streams[i].role == likeliest->role;
    if (!game_left)
        return FAIL(p, STATUS_BAD_INPUT, "%s has no whole frame between --from and --to; %s runs from %.6g to %.6g s",
                    log->path, *stream_name(likeliest) ? stream_name(likeliest) : "it", start, end);
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        if (log->streams[i].count)
            log->streams[kept++] = log->streams[i];
        else
            log_stream_destroy(&log->streams[i]);
    }
    log->count = kept;
    return true;
}

void frame_log_label(const frame_log *log, const log_stream *stream, char label[LOG_LABEL_SIZE]) {
    bool other_id = false, other_chain = false;
    for (const log_stream *other = log->streams; other < log->streams + log->count; other++) {
        if (other != stream && strcmp(stream_name(other), stream_name(stream)) == 0) {
            bool same_id = strcmp(other->keys[LOG_PROCESS_ID], stream->keys[LOG_PROCESS_ID]) == 0;
            other_id = other_id || !same_id;
            other_chain = other_chain || same_id;
        }
    }
    snprintf(label, LOG_LABEL_SIZE, "%s", stream_name(stream));
    if (other_id)
        text_append(label, LOG_LABEL_SIZE, ", id %s", stream->keys[LOG_PROCESS_ID]);
    if (other_chain)
        text_append(label, LOG_LABEL_SIZE, "%sswap chain %s", *label ? ", " : "", stream->keys[LOG_SWAP_CHAIN]);
}
