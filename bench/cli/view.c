#include <stdlib.h>

#include "cli/commands.h"
#include "cli/session.h"
#include "viewer/viewer.h"

/* What is on show. It must stay in place. */
typedef struct showing {
    arguments arguments; /* A copy that shares the command's strings. */
    char dropped[PATH_SIZE];
    session session;
    viewer viewer;
} showing;

static void destroy(showing *s) {
    if (!s)
        return;
    viewer_destroy(&s->viewer);
    session_destroy(&s->session);
    free(s);
}

static bool open_showing(showing *s, const viewer_def *common, problem *p) {
    viewer_def def = *common;
    if (!session_read(&s->session, &s->arguments, p) || !session_open(&s->session, &s->arguments, p) ||
        !session_build(&s->session, &s->arguments, p))
        return false;
    def.stages = s->session.stages;
    def.stage_count = s->session.stage_count;
    return viewer_create(&def, &s->viewer, p);
}

/* A scene takes the place of the old one, and a model goes into the crowd. The window stays, and so does what was in it
 * if the file cannot be shown. */
static showing *open_dropped(showing *old, const arguments *given) {
    showing *s = calloc(1, sizeof *s);
    if (!s)
        return old;
    s->arguments = *given;
    snprintf(s->dropped, sizeof s->dropped, "%s", old->viewer.dropped);
    bool is_scene = text_ends_with(s->dropped, ".json");
    s->arguments.scene = is_scene ? s->dropped : "crowd";
    s->arguments.model = is_scene ? NULL : s->dropped;
    s->arguments.up = is_scene ? ASSET_UP_Y : given->up;
    s->session.context = old->session.context;
    problem p;
    bool ok = open_showing(s, &old->viewer.def, &p);
    showing *kept = ok ? s : old, *gone = ok ? old : s;
    viewer_say(&kept->viewer, "%s %s", ok ? "Opened" : "Not opened:", ok ? s->dropped : p.message);
    gone->session.context = (context){0};
    destroy(gone);
    return kept;
}

bool command_view(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    a->window = true;
    showing *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    s->arguments = *a;
    json_t *saved = json_array();
    bool ok = open_showing(
        s, &(viewer_def){.folder = a->out ? a->out : ".", .interrupt = &call->interrupt, .saved = saved}, p);
    interrupt_defer(&call->interrupt);
    while (ok && (ok = viewer_run(&s->viewer, p)) && !s->viewer.quitting)
        s = open_dropped(s, a);
    json_t *state = ok && a->json ? viewer_describe(&s->viewer) : NULL;
    json_object_set_new(state, "scene", json_path(s->arguments.scene));
    json_object_set_new(state, "model", json_path(s->arguments.model));
    destroy(s);
    json_decref(saved);
    return ok && (!a->json || print_json(state, p));
}
