#include "logs/frame_log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "logs/collector.h"

/* Without regard to case or to ".exe". */
static bool same_program(const char *a, const char *b) {
    size_t length = strlen(a) - (text_ends_with(a, ".exe") ? 4 : 0);
    return length == strlen(b) - (text_ends_with(b, ".exe") ? 4 : 0) && strncasecmp(a, b, length) == 0;
}

static stream_role find_role(const char *process) {
    static const char *const compositors[] = {"dwm",       "csrss",       "vrcompositor", "OVRServer_x64",
                                              "gamescope", "gnome-shell", "kwin_wayland", "kwin_x11",
                                              "Xorg",      "Xwayland"};
    static const char *const background[] = {"explorer",
                                             "ApplicationFrameHost",
                                             "ShellExperienceHost",
                                             "SearchHost",
                                             "StartMenuExperienceHost",
                                             "TextInputHost",
                                             "Taskmgr",
                                             "WindowsTerminal",
                                             "GameBar",
                                             "steam",
                                             "steamwebhelper",
                                             "EpicGamesLauncher",
                                             "EpicWebHelper",
                                             "Battle.net",
                                             "Discord",
                                             "obs64",
                                             "NVIDIA Overlay",
                                             "NVIDIA Share",
                                             "RadeonSoftware",
                                             "PresentMon",
                                             "CapFrameX",
                                             "OCAT",
                                             "FrameView_x64",
                                             "chrome",
                                             "firefox",
                                             "msedge",
                                             "msedgewebview2",
                                             "<error>",
                                             "<unknown>"};
    for (size_t i = 0; i < COUNT_OF(compositors); i++)
        if (same_program(process, compositors[i]))
            return ROLE_COMPOSITOR;
    for (size_t i = 0; i < COUNT_OF(background); i++)
        if (same_program(process, background[i]))
            return ROLE_BACKGROUND;
    return ROLE_GAME;
}

/* Bytes that are not UTF-8 are taken for Latin-1, as Windows programs write accents in the West. Terminals obey the
 * controls from U+0080 to U+009F too. */
static void clean_name(char name[LOG_NAME_SIZE]) {
    char printable[LOG_NAME_SIZE], clean[2 * LOG_NAME_SIZE];
    text_make_printable(memcpy(printable, name, LOG_NAME_SIZE));
    size_t length = 0;
    for (size_t i = 0; name[i]; i++) {
        unsigned char byte = (unsigned char)name[i];
        if (printable[i] == '?' && byte >= 0xa0) {
            length += utf8_encode(byte, clean + length);
        } else if (byte == 0xc2 && (unsigned char)name[i + 1] < 0xa0) {
            clean[length++] = ' ';
            i++;
        } else {
            clean[length++] = printable[i];
        }
    }
    snprintf(name, LOG_NAME_SIZE, "%.*s", (int)length, clean);
    text_make_printable(name); /* The end may have been cut. */
}

/* Our methods stay in the order of their run. */
static int compare_likelihood(const void *first, const void *second) {
    const log_stream *a = first, *b = second;
    size_t a_count = a->keys[LOG_METHOD][0] ? SIZE_MAX : a->count,
           b_count = b->keys[LOG_METHOD][0] ? SIZE_MAX : b->count;
    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    if (a_count != b_count)
        return a_count > b_count ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void finish_stream(log_stream *stream) {
    for (size_t k = 0; k < LOG_KEYS; k++)
        clean_name(stream->keys[k]);
    stream->role = find_role(stream->keys[LOG_PROCESS]);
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
            free(log->streams[i].ms);
    }
    log->count = kept;
    if (!kept)
        return FAIL(p, STATUS_BAD_INPUT, "%s has no frames%s", log->path, c->skipped ? " with a time above 0" : "");
    qsort(log->streams, kept, sizeof *log->streams, compare_likelihood);
    if (c->skipped)
        notes_add(log->warnings, "%s:%zu: a frame with no time, or a time of 0, is left out (%s in all)", log->path,
                  c->first_skipped_line, text_count((double)c->skipped).text);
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
    *log = (frame_log){.path = strdup(name), .warnings = json_array()};
    if (!log->path || !log->warnings)
        return FAIL_MEMORY(p);
    text_make_printable(log->path);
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
        free(log->streams[i].ms);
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
            free(log->streams[i].ms);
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
