#include "logs/collector.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

_Static_assert(LOG_MAX_STREAMS < COLLECTOR_SLOTS / 2, "probes must stay short");

static bool has_keys(const log_stream *stream, const char *const keys[LOG_KEYS]) {
    for (size_t k = 0; k < LOG_KEYS; k++)
        if (strcmp(stream->keys[k], keys[k]) != 0)
            return false;
    return true;
}

static bool add_stream(frame_log *log, const char *const keys[LOG_KEYS], problem *p) {
    if (log->count == LOG_MAX_STREAMS)
        return FAIL(p, STATUS_BAD_INPUT, "there are more than %s streams, which is the limit",
                    text_count(LOG_MAX_STREAMS).text);
    if (log->count == log->capacity) {
        log_stream *streams = realloc(log->streams, (2 * log->capacity + 1) * sizeof *streams);
        if (!streams)
            return FAIL_MEMORY(p);
        log->streams = streams;
        log->capacity = 2 * log->capacity + 1;
    }
    log_stream *stream = &log->streams[log->count];
    *stream = (log_stream){.order = log->count};
    for (size_t k = 0; k < LOG_KEYS; k++)
        if (snprintf(stream->keys[k], LOG_NAME_SIZE, "%s", keys[k]) >= (int)LOG_NAME_SIZE)
            return FAIL(p, STATUS_BAD_INPUT, "the name that starts \"%.40s\" is longer than %u bytes", keys[k],
                        LOG_NAME_SIZE - 1);
    log->count++;
    return true;
}

log_stream *collector_stream(collector *c, const char *const keys[LOG_KEYS], problem *p) {
    frame_log *log = c->log;
    if (log->count && has_keys(&log->streams[log->count - 1], keys))
        return &log->streams[log->count - 1];
    uint64_t hash = 0;
    for (size_t k = 0; k < LOG_KEYS; k++)
        hash = hash_bytes(hash, keys[k], strlen(keys[k]));
    size_t slot = hash % COLLECTOR_SLOTS;
    for (; c->slots[slot]; slot = (slot + 1) % COLLECTOR_SLOTS)
        if (has_keys(&log->streams[c->slots[slot] - 1], keys))
            return &log->streams[c->slots[slot] - 1];
    if (!add_stream(log, keys, p))
        return NULL;
    c->slots[slot] = (uint16_t)log->count;
    return &log->streams[log->count - 1];
}

bool stream_add(log_stream *stream, double time, problem *p) {
    if (stream->count == stream->capacity) {
        size_t capacity = stream->capacity ? 2 * stream->capacity : 16;
        double *ms = realloc(stream->ms, capacity * sizeof *ms);
        if (!ms)
            return FAIL_MEMORY(p);
        stream->ms = ms;
        stream->capacity = capacity;
    }
    stream->ms[stream->count++] = time;
    return true;
}

void collector_skip(collector *c, size_t line_number) {
    if (c->skipped++ == 0)
        c->first_skipped_line = line_number;
}

void collector_skip_display(collector *c, size_t line_number) {
    if (c->bad_display_times++ == 0)
        c->first_bad_display_line = line_number;
}

bool stream_add_displayed(log_stream *stream, size_t frame, double time, problem *p) {
    return time < LOG_MIN_TIME ||
           (LIST_ADD(stream->displayed_ms, time) && LIST_ADD(stream->displayed_frames, (uint32_t)frame)) ||
           FAIL_MEMORY(p);
}

void log_stream_destroy(log_stream *stream) {
    free(stream->ms);
    free(stream->lod_ms.items);
    free(stream->displayed_ms.items);
    free(stream->displayed_frames.items);
    free(stream->sample_ms.items);
}
