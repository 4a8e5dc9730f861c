#include "report/text/log_table.h"

#include <math.h>
#include <string.h>

#include "results/result_json.h"
#include "results/summarize.h"

enum {
    STREAMS_SHOWN = 16,
    FEW_FRAMES = 10 /* A low that rests on fewer is pointed out. */
};

/* Of a stream's presents, and of its displayed frames, of which there may be none. Only frames, fps and ms are set. */
typedef struct stream_figures {
    method_summary rows[2];
} stream_figures;

static method_summary summarize_frames(double *ms, size_t count, double lod_ms) {
    frame_stats s = stats_summarize(ms, count);
    return (method_summary){.frames = (double)count, .fps = summarize_rates(&s), .ms = summarize_times(&s, lod_ms)};
}

/* It sorts the stream's times. */
static stream_figures summarize_stream(log_stream *stream) {
    double lod_ms = 0, count = 0;
    for (size_t i = 0; i < stream->lod_ms.count; i++) {
        lod_ms += isnan(stream->lod_ms.items[i]) ? 0 : stream->lod_ms.items[i];
        count += !isnan(stream->lod_ms.items[i]);
    }
    return (stream_figures){{summarize_frames(stream->ms, stream->count, count > 0 ? lod_ms / count : NAN),
                             summarize_frames(stream->displayed_ms.items, stream->displayed_ms.count, NAN)}};
}

static const char *const role_names[] = {"game", "background", "compositor"};

static const char *key_or_null(const log_stream *stream, size_t key) {
    return stream->keys[key][0] ? stream->keys[key] : NULL;
}

static json_t *figures_to_json(const method_summary *m) {
    return json_pack("{sI so so}", "frames", (json_int_t)m->frames, "fps", schema_write(&rates_schema, &m->fps), "ms",
                     schema_write(&frame_ms_schema, &m->ms));
}

static json_t *stream_to_json(const frame_log *log, log_stream *stream) {
    char label[LOG_LABEL_SIZE];
    frame_log_label(log, stream, label);
    stream_figures figures = summarize_stream(stream);
    json_t *json = json_pack(
        "{so ss ss ss ss? ss? ss? ss? ss sb sf so* sO}", "source",
        json_sprintf("%s%s%s", log->path, *label ? ": " : "", label), "file", log->path, "format", log->format, "label",
        label, "process", key_or_null(stream, LOG_PROCESS), "process_id", key_or_null(stream, LOG_PROCESS_ID),
        "swap_chain", key_or_null(stream, LOG_SWAP_CHAIN), "method", key_or_null(stream, LOG_METHOD), "role",
        role_names[stream->role], "sampled", log->sampled, "seconds", stream->seconds, "displayed",
        figures.rows[1].frames > 0 ? figures_to_json(&figures.rows[1]) : NULL, "warnings", log->warnings);
    if (json_object_update_new(json, figures_to_json(&figures.rows[0])) == 0)
        return json;
    json_decref(json);
    return NULL;
}

bool log_summarize(frame_log *log, json_t *streams) {
    bool ok = true;
    for (size_t i = 0; ok && i < log->count; i++)
        ok = json_array_append_new(streams, stream_to_json(log, &log->streams[i])) == 0;
    return ok;
}

typedef struct column {
    const char *title;
    figure_id figure;
} column;

static const column rate_columns[] = {{"frames", FIGURE(frames)},
                                      {"average", FIGURE(fps.avg)},
                                      {"min", FIGURE(fps.min)},
                                      {"max", FIGURE(fps.max)},
                                      {"1% low", FIGURE(fps.low_1)},
                                      {"0.1% low", FIGURE(fps.low_01)},
                                      {0}};

static const column low_columns[] = {{"1% pctl", FIGURE(fps.percentile_low_1)},
                                     {"0.1% pctl", FIGURE(fps.percentile_low_01)},
                                     {"1% time", FIGURE(fps.time_weighted_low_1)},
                                     {"0.1% time", FIGURE(fps.time_weighted_low_01)},
                                     {0}};

static const column time_columns[] = {
    {"mean", FIGURE(ms.frame)}, {"median", FIGURE(ms.p50)}, {"99%", FIGURE(ms.p99)}, {"99.9%", FIGURE(ms.p999)}, {0}};

typedef struct table_row {
    char name[LOG_LABEL_SIZE + 32];
    method_summary figures;
} table_row;

static void print_block(const table_row *rows, size_t count, const char *title, const column *columns, FILE *file) {
    int width = (int)strlen("Other lows, FPS");
    for (size_t i = 0; i < count; i++)
        width = text_width(rows[i].name) > width ? text_width(rows[i].name) : width;
    fprintf(file, "\n%-*s", width, title);
    for (const column *c = columns; c->title; c++)
        fprintf(file, " %10s", c->title);
    for (size_t i = 0; i < count; i++) {
        fprintf(file, "\n%s%*s", rows[i].name, width - text_width(rows[i].name), "");
        for (const column *c = columns; c->title; c++)
            fprintf(file, " %10s",
                    (c->figure == FIGURE(frames) ? text_count : text_figure)(method_figure(&rows[i].figures, c->figure))
                        .text);
    }
    fputc('\n', file);
}

void log_table_print(frame_log *log, FILE *file) {
    size_t shown = log->count < STREAMS_SHOWN ? log->count : STREAMS_SHOWN, count = 0;
    table_row rows[2 * STREAMS_SHOWN] = {0};
    for (log_stream *stream = log->streams; stream < log->streams + shown; stream++) {
        char label[LOG_LABEL_SIZE];
        frame_log_label(log, stream, label);
        stream_figures figures = summarize_stream(stream);
        table_row *row = &rows[count++];
        row->figures = figures.rows[0];
        snprintf(row->name, sizeof row->name, "  %s", *label ? label : "all frames");
        if (stream->role != ROLE_GAME)
            text_append(row->name, sizeof row->name, " (%s)", role_names[stream->role]);
        if (figures.rows[1].frames > 0)
            rows[count++] = (table_row){"    displayed", figures.rows[1]};
    }
    fprintf(file, "%s (%s): ", log->path, log->format);
    if (log->count > 1)
        fprintf(file, "%zu streams%s\n", log->count,
                log->streams[0].keys[LOG_METHOD][0] ? "" : ", the most likely first");
    else
        fprintf(file, "%s\n", text_duration(log->streams[0].seconds).text);
    print_block(rows, count, "FPS", rate_columns, file);
    print_block(rows, count, "Other lows, FPS", low_columns, file);
    print_block(rows, count, "Frame time, ms", time_columns, file);
    fputs("\nA low is the rate of the slowest frames; \"pctl\" is of the frame at that percentile, and \"time\" of the "
          "frame at which\nthe slowest add up to that share of the time.\n",
          file);
    if (count > shown)
        fputs(
            "The player saw the \"displayed\" figures. The row above each counts the frames that the game presented.\n",
            file);
    double frames = rows[0].figures.fps.low_01_frames;
    if (frames < FEW_FRAMES)
        fprintf(file, "Note: The %s0.1%% low rests on %.0f frame%s; record for longer for a firmer one.\n",
                log->count > 1 ? "first " : "", frames, frames == 1 ? "" : "s");
    if (shown < log->count)
        fprintf(file, "Note: %zu more streams are left out; --json has all, and --process chooses.\n",
                log->count - shown);
}
