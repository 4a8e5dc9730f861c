/* CapFrameX's JSON: Info.ProcessName, and Runs[].CaptureData.MsBetweenPresents[] and MsBetweenDisplayChange[]. Its runs
 * make one stream, as they do in CapFrameX. The text is walked rather than loaded, since a tree of all its sensors'
 * values would take many times the memory of the frame times. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "io/csv.h"
#include "io/numeral.h"
#include "logs/collector.h"

enum {
    MAX_DEPTH = 64
};

/* Where in the document a value is. */
typedef enum place {
    ELSEWHERE,
    ROOT,
    INFO,
    PROCESS_NAME,
    RUNS,
    RUN,
    CAPTURE,
    TIMES,
    TIME,
    DISPLAY_TIMES,
    DISPLAY_TIME
} place;

typedef struct walk {
    text_stream *in;
    collector *collector;
    log_stream *stream;
    problem *problem;
    size_t line;
    size_t runs, lists, values;         /* Runs, their lists of times, and the values in those. */
    size_t display_row, display_values; /* The frame that the next display time goes with, and all so far. */
    char word[LOG_NAME_SIZE];           /* The start of the last string, number or literal. */
} walk;

#define WALK_FAIL(w, ...)                                                                                              \
    (problem_set((w)->problem, STATUS_BAD_INPUT, __VA_ARGS__),                                                         \
     problem_prefix((w)->problem, "%s:%zu", (w)->in->name, (w)->line), false)

/* A NULL key stands for an array's element. */
static place find_place(place parent, const char *key) {
    static const struct {
        place parent;
        const char *key;
        place child;
    } steps[] = {{TIMES, NULL, TIME},
                 {ROOT, "Info", INFO},
                 {INFO, "ProcessName", PROCESS_NAME},
                 {ROOT, "Runs", RUNS},
                 {RUNS, NULL, RUN},
                 {RUN, "CaptureData", CAPTURE},
                 {CAPTURE, "MsBetweenPresents", TIMES},
                 {CAPTURE, "MsBetweenDisplayChange", DISPLAY_TIMES},
                 {DISPLAY_TIMES, NULL, DISPLAY_TIME}};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (steps[i].parent == parent &&
            (key && steps[i].key ? SDL_strcasecmp(key, steps[i].key) == 0 : key == steps[i].key))
            return steps[i].child;
    return ELSEWHERE;
}

/* The next byte that is not a space, without taking it. */
static int peek_token(walk *w) {
    int c;
    for (; (c = text_stream_peek(w->in)) == ' ' || c == '\t' || c == '\r' || c == '\n'; w->in->at++)
        w->line += c == '\n';
    return c;
}

static bool accept(walk *w, char token) {
    bool found = peek_token(w) == token;
    w->in->at += found;
    return found;
}

static bool refuse_token(walk *w, const char *expected) {
    if (text_stream_peek(w->in) != EOF)
        return WALK_FAIL(w, "the JSON needs %s before \"%.20s\"", expected, w->in->at);
    return text_stream_check(w->in, w->problem) && WALK_FAIL(w, "the JSON is cut short");
}

/* After the opening quote. jansson undoes the escapes. */
static bool read_string(walk *w) {
    char quoted[6 * sizeof w->word] = "\"";
    size_t length = 1;
    bool escaped = false;
    for (int c; (c = text_stream_peek(w->in)) != '"' || escaped; w->in->at++) {
        if (c == EOF || c == '\n')
            return refuse_token(w, "a closing quote");
        escaped = !escaped && c == '\\';
        if (length + 2 < sizeof quoted)
            quoted[length++] = (char)c;
    }
    w->in->at++;
    quoted[length] = '"';
    json_t *decoded = strchr(quoted, '\\') ? json_loads(quoted, JSON_DECODE_ANY, NULL) : NULL;
    quoted[length] = '\0';
    snprintf(w->word, sizeof w->word, "%.*s", (int)sizeof w->word - 1,
             decoded ? json_string_value(decoded) : quoted + 1);
    json_decref(decoded);
    return true;
}

static bool read_bare_word(walk *w) {
    size_t length = 0;
    for (int c;
         length + 1 < sizeof w->word && (isalnum(c = text_stream_peek(w->in)) || c == '.' || c == '-' || c == '+');)
        w->word[length++] = *w->in->at++;
    w->word[length] = '\0';
    return length || refuse_token(w, "a value");
}

static bool add_time(walk *w) {
    if (++w->values > CSV_MAX_ROWS)
        return WALK_FAIL(w, "there are more than %s frames, which is the limit", text_count(CSV_MAX_ROWS).text);
    numeral n = {0};
    bool missing = strcmp(w->word, "null") == 0 || strcmp(w->word, "NaN") == 0;
    if (!missing && (!numeral_parse(w->word, &n) || n.mark == ',' || n.value < 0 || n.value > LOG_MAX_TIME))
        return WALK_FAIL(w, "MsBetweenPresents must hold numbers from 0 to %g, not \"%.60s\"", LOG_MAX_TIME, w->word);
    if (n.value >= LOG_MIN_TIME)
        return stream_add(w->stream, n.value, w->problem);
    collector_skip(w->collector, w->line);
    return true;
}

static bool add_display_time(walk *w) {
    if (++w->display_values > CSV_MAX_ROWS)
        return WALK_FAIL(w, "there are more than %s frames, which is the limit", text_count(CSV_MAX_ROWS).text);
    size_t row = w->display_row++;
    numeral n;
    if (numeral_parse(w->word, &n) && n.mark != ',' && n.value >= 0 && n.value <= LOG_MAX_TIME)
        return stream_add_displayed(w->stream, row, n.value, w->problem);
    if (strcmp(w->word, "null") != 0 && strcmp(w->word, "NaN") != 0)
        collector_skip_display(w->collector, w->line);
    return true;
}

static bool read_value(walk *w, place at, unsigned depth);

/* After the opening bracket or brace. */
static bool read_members(walk *w, place at, bool keyed, unsigned depth) {
    if (depth > MAX_DEPTH)
        return WALK_FAIL(w, "the JSON is nested more than %d deep", MAX_DEPTH);
    if (accept(w, keyed ? '}' : ']'))
        return true;
    do {
        if (keyed && !((accept(w, '"') || refuse_token(w, "a key in quotes")) && read_string(w) &&
                       (accept(w, ':') || refuse_token(w, "a colon"))))
            return false;
        if (!read_value(w, find_place(at, keyed ? w->word : NULL), depth + 1))
            return false;
    } while (accept(w, ','));
    return accept(w, keyed ? '}' : ']') || refuse_token(w, "a comma or a closing bracket");
}

static bool read_value(walk *w, place at, unsigned depth) {
    int c = peek_token(w);
    if ((c == '{' || c == '[') && at != TIME) {
        size_t lists = w->lists;
        w->lists += at == TIMES && c == '[';
        w->runs += at == RUN;
        w->display_row = at == RUN ? w->stream->count : w->display_row;
        w->in->at++;
        return read_members(w, at, c == '{', depth) &&
               (at != RUN || w->lists == lists + 1 ||
                WALK_FAIL(w, "run %zu must have one list CaptureData.MsBetweenPresents", w->runs));
    }
    if (!(accept(w, '"') ? read_string(w) : read_bare_word(w)))
        return false;
    if (at == PROCESS_NAME && c == '"')
        memcpy(w->stream->keys[LOG_PROCESS], w->word, LOG_NAME_SIZE);
    return at == TIME ? add_time(w) : at != DISPLAY_TIME || add_display_time(w);
}

bool log_read_capframex_json(text_stream *in, collector *c, problem *p) {
    c->log->format = "capframex";
    walk w = {.in = in, .collector = c, .stream = collector_only_stream(c, p), .problem = p, .line = 1};
    if (!w.stream || !read_value(&w, ROOT, 1) || (peek_token(&w) != EOF && !refuse_token(&w, "its end")))
        return false;
    return text_stream_check(in, p) &&
           (w.runs ||
            FAIL(p, STATUS_BAD_INPUT, "%s is JSON, but not a CapFrameX capture: it has no \"Runs\"", in->name));
}
