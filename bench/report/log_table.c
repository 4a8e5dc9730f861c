#include "report/log_table.h"

#include <math.h>
#include <string.h>

#include "results/summary.h"

enum {
    STREAMS_SHOWN = 16,
    FEW_FRAMES = 10 /* A low that rests on fewer is pointed out. */
};

static const char *key_or_null(const log_stream *stream, size_t key) {
    return stream->keys[key][0] ? stream->keys[key] : NULL;
}

/* NULL if no frame has one. */
static json_t *mean_lod_ms(const log_stream *stream) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < stream->lod_ms.count; i++) {
        sum += isnan(stream->lod_ms.items[i]) ? 0 : stream->lod_ms.items[i];
        count += !isnan(stream->lod_ms.items[i]);
    }
    return count > 0 ? json_real(sum / count) : NULL;
}

static json_t *times_to_json(const frame_stats *s, json_t *lod_ms) {
    return json_pack("{sf so* sf sf sf}", "frame", s->mean_ms, "lod", lod_ms, "p50", s->p50_ms, "p99", s->p99_ms,
                     "p999", s->p999_ms);
}

/* NULL if the log gives none of the stream's frames a display time. */
static json_t *displayed_to_json(log_stream *stream) {
    if (!stream->displayed_ms.count)
        return NULL;
    frame_stats s = stats_summarize(stream->displayed_ms.items, stream->displayed_ms.count);
    return json_pack("{sI so so}", "frames", (json_int_t)stream->displayed_ms.count, "fps", rates_to_json(&s), "ms",
                     times_to_json(&s, NULL));
}

static json_t *stream_to_json(const frame_log *log, log_stream *stream) {
    static const char *const roles[] = {"game", "background", "compositor"};
    char label[LOG_LABEL_SIZE];
    frame_log_label(log, stream, label);
    frame_stats s = stats_summarize(stream->ms, stream->count);
    return json_pack("{so ss ss ss ss? ss? ss? ss? ss sb sI sf so so so* sO}", "source",
                     json_sprintf("%s%s%s", log->path, *label ? ": " : "", label), "file", log->path, "format",
                     log->format, "label", label, "process", key_or_null(stream, LOG_PROCESS), "process_id",
                     key_or_null(stream, LOG_PROCESS_ID), "swap_chain", key_or_null(stream, LOG_SWAP_CHAIN), "method",
                     key_or_null(stream, LOG_METHOD), "role", roles[stream->role], "sampled", log->sampled, "frames",
                     (json_int_t)stream->count, "seconds", stream->seconds, "fps", rates_to_json(&s), "ms",
                     times_to_json(&s, mean_lod_ms(stream)), "displayed", displayed_to_json(stream), "warnings",
                     log->warnings);
}

json_t *log_summarize(frame_log *log) {
    json_t *streams = json_array();
    for (size_t i = 0; i < log->count; i++) {
        if (json_array_append_new(streams, stream_to_json(log, &log->streams[i])) != 0) {
            json_decref(streams);
            return NULL;
        }
    }
    return streams;
}

typedef struct column {
    const char *title, *path;
} column;

static const column rate_columns[] = {{"frames", "frames"},
                                      {"average", "fps.avg"},
                                      {"min", "fps.min"},
                                      {"max", "fps.max"},
                                      {"1% low", "fps.low_1"},
                                      {"0.1% low", "fps.low_01"},
                                      {0}};

static const column low_columns[] = {{"1% pctl", "fps.percentile_low_1"},
                                     {"0.1% pctl", "fps.percentile_low_01"},
                                     {"1% time", "fps.time_weighted_low_1"},
                                     {"0.1% time", "fps.time_weighted_low_01"},
                                     {0}};

static const column time_columns[] = {
    {"mean", "ms.frame"}, {"median", "ms.p50"}, {"99%", "ms.p99"}, {"99.9%", "ms.p999"}, {0}};

/* Returns its length in characters. */
static int name_row(const json_t *stream, char name[LOG_LABEL_SIZE]) {
    const char *label = json_text_at(stream, "label"), *role = json_text_at(stream, "role");
    snprintf(name, LOG_LABEL_SIZE, "  %s", *label ? label : "all frames");
    if (strcmp(role, "game") != 0)
        text_append(name, LOG_LABEL_SIZE, " (%s)", role);
    int length = 0;
    for (const char *c = name; *c; c++)
        length += (*c & 0xc0) != 0x80;
    return length;
}

static void print_figures(const json_t *figures, const column *columns, FILE *file) {
    for (const column *c = columns; c->title; c++) {
        double value = json_number_at(figures, c->path);
        if (json_is_integer(json_at(figures, c->path)))
            fprintf(file, " %10s", text_count(value).text);
        else
            fprintf(file, " %10.*f", (value < 1000) + (value < 10) + (value < 1), value);
    }
}

static void print_block(const json_t *streams, size_t count, const char *title, const column *columns, FILE *file) {
    char name[LOG_LABEL_SIZE];
    int width = (int)strlen("Other lows, FPS");
    for (size_t i = 0; i < count; i++) {
        int length = name_row(json_array_get(streams, i), name);
        width = length > width ? length : width;
    }
    fprintf(file, "\n%-*s", width, title);
    for (const column *c = columns; c->title; c++)
        fprintf(file, " %10s", c->title);
    for (size_t i = 0; i < count; i++) {
        const json_t *stream = json_array_get(streams, i);
        int length = name_row(stream, name);
        fprintf(file, "\n%s%*s", name, width - length, "");
        print_figures(stream, columns, file);
        if (json_at(stream, "displayed")) {
            fprintf(file, "\n%-*s", width, "    displayed");
            print_figures(json_at(stream, "displayed"), columns, file);
        }
    }
    fputc('\n', file);
}

void log_table_print(const frame_log *log, const json_t *streams, FILE *file) {
    size_t shown = log->count < STREAMS_SHOWN ? log->count : STREAMS_SHOWN;
    fprintf(file, "%s (%s): ", log->path, log->format);
    if (log->count > 1)
        fprintf(file, "%zu streams%s\n", log->count,
                log->streams[0].keys[LOG_METHOD][0] ? "" : ", the most likely first");
    else
        fprintf(file, "%s\n", text_duration(log->streams[0].seconds).text);
    print_block(streams, shown, "FPS", rate_columns, file);
    print_block(streams, shown, "Other lows, FPS", low_columns, file);
    print_block(streams, shown, "Frame time, ms", time_columns, file);
    fputs("\nA low is the rate of the slowest frames; \"pctl\" is of the frame at that percentile, and \"time\" of the "
          "frame at which\nthe slowest add up to that share of the time.\n",
          file);
    bool displayed = false;
    for (size_t i = 0; i < shown; i++)
        displayed |= json_at(json_array_get(streams, i), "displayed") != NULL;
    if (displayed)
        fputs(
            "The player saw the \"displayed\" figures. The row above each counts the frames that the game presented.\n",
            file);
    double frames = json_number_at(json_array_get(streams, 0), "fps.low_01_frames");
    if (frames < FEW_FRAMES)
        fprintf(file, "Note: The %s0.1%% low rests on %.0f frame%s; record for longer for a firmer one.\n",
                log->count > 1 ? "first " : "", frames, frames == 1 ? "" : "s");
    if (shown < log->count)
        fprintf(file, "Note: %zu more streams are left out; --json has all, and --process chooses.\n",
                log->count - shown);
}
