#include "logs/roles.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

#define COMPOSED_GAME_FPS 20 /* A window that is slower than this is more likely a tool beside the game. */
#define COVERED_SHARE 0.1    /* A full screen for less of a window's time than this may be only its splash. */

bool same_program(const char *a, const char *b) {
    size_t length = strlen(a) - (text_ends_with(a, ".exe") ? 4 : 0);
    return length == strlen(b) - (text_ends_with(b, ".exe") ? 4 : 0) && SDL_strncasecmp(a, b, length) == 0;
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
                                             "msedgewebview2"};
    for (size_t i = 0; i < COUNT_OF(compositors); i++)
        if (same_program(process, compositors[i]))
            return ROLE_COMPOSITOR;
    for (size_t i = 0; i < COUNT_OF(background); i++)
        if (same_program(process, background[i]))
            return ROLE_BACKGROUND;
    return ROLE_GAME;
}

/* Where they may not read a process's name, tools write <unknown>, <error>, NA, its id or nothing. A program's name on
 * Windows, where all logs with a PresentMode come from, has an ending, though a change of decimal marks may have taken
 * its dot. */
static bool is_unnamed(const log_stream *stream) {
    const char *name = stream->keys[LOG_PROCESS];
    return stream->role == ROLE_GAME && (!(strchr(name, '.') || text_ends_with(name, "exe")) || strpbrk(name, "<>?"));
}

static bool is_full_screen(const log_stream *stream) {
    return 2 * stream->modes.full_screen > stream->count;
}

static bool is_windowed(const log_stream *stream) {
    return 2 * stream->modes.composed > stream->count;
}

/* Without an administrator's rights, dwm.exe has no name either, and it too has the whole screen. It shows itself
 * where windows reach the display and no compositor is named: it alone can have put them there. */
static bool has_unnamed_compositor(const frame_log *log) {
    bool window_shown = false;
    for (const log_stream *s = log->streams; s < log->streams + log->count; s++) {
        if (s->role == ROLE_COMPOSITOR)
            return false;
        window_shown |= s->role == ROLE_GAME && is_windowed(s) && 2 * s->displayed_ms.count > s->count &&
                        (double)s->count > COMPOSED_GAME_FPS * s->seconds;
    }
    return window_shown;
}

void roles_assign(frame_log *log) {
    log_stream *const end = log->streams + log->count;
    bool named_game = false;
    for (log_stream *s = log->streams; s < end; s++) {
        s->role = find_role(s->keys[LOG_PROCESS]);
        named_game |= s->role == ROLE_GAME && !is_unnamed(s);
    }
    bool unnamed_compositor = has_unnamed_compositor(log);
    double covered_seconds = 0; /* For which an unnamed game hid every window. */
    for (log_stream *s = log->streams; s < end; s++) {
        if (!is_unnamed(s))
            continue;
        if (unnamed_compositor && s->modes.like_compositor == s->count) {
            s->role = ROLE_COMPOSITOR;
            notes_add(log->warnings,
                      "%s: \"%s\", id %s, presents as the compositor does; if it is the game, choose it with --process",
                      log->path, s->keys[LOG_PROCESS], s->keys[LOG_PROCESS_ID]);
        } else if (is_full_screen(s)) {
            covered_seconds = fmax(covered_seconds, s->seconds);
        } else if (named_game && is_windowed(s)) {
            s->role = ROLE_BACKGROUND;
        }
    }
    for (log_stream *s = log->streams; s < end; s++)
        if (s->role == ROLE_GAME && is_windowed(s) && covered_seconds >= COVERED_SHARE * s->seconds)
            s->role = ROLE_BACKGROUND;
}

/* Our methods stay in the order of their run. */
int roles_compare(const void *first, const void *second) {
    const log_stream *a = first, *b = second;
    size_t a_count = a->keys[LOG_METHOD][0] ? SIZE_MAX : a->count,
           b_count = b->keys[LOG_METHOD][0] ? SIZE_MAX : b->count;
    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    if (a_count != b_count)
        return a_count > b_count ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}
