#include "report/charts/charts.h"

#include <string.h>

#include "report/charts/chart_data.h"
#include "report/charts/gnuplot.h"
#include "stats/frame_stats.h"

enum {
    LABEL_BYTES = 44, /* Two fit side by side in the key. */
    MAX_LINES = CHART_COLORS
};

/* The streams that share one set of charts. */
typedef struct chart_lines {
    const frame_log *logs[MAX_LINES];
    log_stream *streams[MAX_LINES];
    size_t count;
    unsigned number; /* Sets drawn so far. */
    const log_charts *request;
} chart_lines;

/* The file's name; with folders before it, if another log has the same. */
static const char *short_path(const log_charts *request, const frame_log *log) {
    const char *start = path_name(log->path);
    for (size_t i = 0; i < request->count; i++)
        while (start > log->path && &request->logs[i] != log && text_ends_with(request->logs[i].path, start) &&
               text_ends_with(path_name(start), path_name(request->logs[i].path)))
            for (start--; start > log->path && start[-1] != '/';)
                start--;
    return start;
}

/* Keeps both ends, since capture tools' names differ only in the time at the end. */
static void append_short(char *label, size_t size, const char *text, size_t most) {
    size_t length = strlen(text), head = most / 2 - 1, tail = length - head;
    if (length <= most) {
        text_append(label, size, "%s", text);
        return;
    }
    while (head > 0 && (text[head] & 0xc0) == 0x80)
        head--;
    while ((text[tail] & 0xc0) == 0x80)
        tail++;
    text_append(label, size, "%.*s...%s", (int)head, text, text + tail);
}

static json_t *name_line(const chart_lines *l, size_t index) {
    const frame_log *log = l->logs[index];
    char stream[LOG_LABEL_SIZE], label[4 * LABEL_BYTES] = "";
    frame_log_label(log, l->streams[index], stream);
    bool alone = l->request->count == 1, shared = false;
    for (size_t i = 0; i < l->count; i++)
        shared = shared || (i != index && l->logs[i] == log);
    bool by_stream = *stream && (alone || shared || l->streams[index]->keys[LOG_METHOD][0]),
         by_file = !alone || !by_stream;
    size_t most = by_stream && by_file ? LABEL_BYTES * 2 / 3 : LABEL_BYTES;
    if (by_file)
        append_short(label, sizeof label, short_path(l->request, log), most);
    if (by_stream) {
        text_append(label, sizeof label, "%s", by_file ? ": " : "");
        append_short(label, sizeof label, stream, most);
    }
    text_append(label, sizeof label, "%s", log->sampled ? " (samples)" : "");
    return json_printable(label);
}

static void write_series(FILE *file, const chart_lines *l) {
    for (size_t i = 0; i < l->count; i++)
        chart_data_series(file, l->streams[i]->ms, l->streams[i]->count, l->streams[i]->seconds);
}

static void write_rates(FILE *file, const chart_lines *l) {
    static const char *const groups[] = {"average", "1% low", "0.1% low"};
    double rates[COUNT_OF(groups)][MAX_LINES];
    for (size_t i = 0; i < l->count; i++) {
        frame_stats s = stats_summarize(l->streams[i]->ms, l->streams[i]->count);
        rates[0][i] = s.avg_fps;
        rates[1][i] = s.low_1.mean;
        rates[2][i] = s.low_01.mean;
    }
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        fprintf(file, "\"%s\"", groups[g]);
        for (size_t i = 0; i < l->count; i++)
            fprintf(file, " %g", rates[g][i]);
        fputc('\n', file);
    }
}

static void write_percentiles(FILE *file, const chart_lines *l) {
    for (size_t i = 0; i < l->count; i++)
        chart_data_percentiles(file, l->streams[i]->ms, l->streams[i]->count);
}

static void describe(const chart_lines *l, char *text, size_t size) {
    double frames = 0;
    for (size_t i = 0; i < l->count; i++)
        frames += (double)l->streams[i]->count;
    if (l->request->count == 1)
        append_short(text, size, path_name(l->logs[0]->path), 2 * (size_t)LABEL_BYTES);
    else
        text_append(text, size, "%zu %s", l->count, l->count == 1 ? "stream" : "streams");
    text_append(text, size, ", %s frames%s", text_count(frames).text, l->count > 1 ? " in all" : "");
}

/* Empties the set of lines. */
static bool draw(chart_lines *l, json_t *written, problem *p) {
    /* The rates sort the times, so the series comes before them and the percentiles after. */
    static const struct {
        const char *name, *heading;
        void (*write)(FILE *file, const chart_lines *l);
    } kinds[] = {{"frametime", "Frame time through the log", write_series},
                 {"fps", "Average and low frame rates", write_rates},
                 {"percentiles", "Frame time by percentile", write_percentiles}};
    char subheading[256] = "", number[16] = "";
    describe(l, subheading, sizeof subheading);
    if (++l->number > 1)
        snprintf(number, sizeof number, "-%u", l->number);
    json_t *labels = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < l->count; i++)
        ok = json_array_append_new(labels, name_line(l, i)) == 0 || FAIL_MEMORY(p);
    for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
        char name[64], path[PATH_SIZE];
        snprintf(name, sizeof name, "%s%s%s", l->request->beside_results ? "logs_" : "", kinds[i].name, number);
        chart c;
        ok = path_join(path, l->request->folder, name, p) && chart_open(&c, kinds[i].heading, subheading, p);
        if (ok) {
            chart_set_labels(&c, labels);
            fputs("in_seconds = 1\n$data << EOD\n", c.file);
            kinds[i].write(c.file, l);
            fputs("EOD\n", c.file);
            ok = chart_finish(&c, kinds[i].name, path, written, p);
        }
    }
    json_decref(labels);
    l->count = 0;
    return ok;
}

bool charts_draw_logs(const log_charts *request, json_t *written, problem *p) {
    chart_lines l = {.request = request};
    for (const frame_log *log = request->logs; log < request->logs + request->count; log++) {
        size_t most = log->streams[0].keys[LOG_METHOD][0] ? RESULT_MAX_METHODS : request->chosen ? MAX_LINES : 1;
        for (size_t i = 0; i < log->count && i < most; i++) {
            l.logs[l.count] = log;
            l.streams[l.count++] = &log->streams[i];
            if (l.count == MAX_LINES && !draw(&l, written, p))
                return false;
        }
        if (log->count > most)
            inform("note: the charts leave out %zu of the %zu streams in %s; choose with --process", log->count - most,
                   log->count, log->path);
    }
    return !l.count || draw(&l, written, p);
}
