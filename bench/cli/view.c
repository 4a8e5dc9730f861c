#include <stdlib.h>

#include "cli/commands.h"
#include "run/session.h"
#include "viewer/viewer.h"

/* What is on show. It must stay in place. */
typedef struct open_view {
    run_config config;
    char dropped[PATH_SIZE];
    session session;
    viewer viewer;
} open_view;

static void destroy(open_view *s) {
    if (!s)
        return;
    viewer_destroy(&s->viewer);
    session_destroy(&s->session);
    free(s);
}

static bool view_open(open_view *s, const viewer_def *common, problem *p) {
    viewer_def def = *common;
    if (!session_read(&s->session, &s->config, p) || !session_open(&s->session, p) || !session_build(&s->session, p))
        return false;
    def.stages = s->session.stages;
    def.stage_count = s->session.stage_count;
    return viewer_create(&def, &s->viewer, p);
}

/* A scene takes the place of the old one, and a model goes into the crowd. The window stays, and so does what was in it
 * if the file cannot be shown. */
static open_view *open_dropped(open_view *old, const run_config *given) {
    open_view *s = calloc(1, sizeof *s);
    if (!s)
        return old;
    s->config = *given;
    snprintf(s->dropped, sizeof s->dropped, "%s", old->viewer.dropped);
    bool is_scene = text_ends_with(s->dropped, ".json");
    s->config.settings.scene = is_scene ? s->dropped : "crowd";
    s->config.settings.model = is_scene ? NULL : s->dropped;
    s->config.settings.up = is_scene ? ASSET_UP_Y : given->settings.up;
    s->config.settings.camera = s->config.settings.animation = NULL;
    s->session.context = old->session.context;
    problem p;
    bool ok = view_open(s, &old->viewer.def, &p);
    open_view *kept = ok ? s : old, *gone = ok ? old : s;
    viewer_say(&kept->viewer, "%s %s", ok ? "Opened" : "Not opened:", ok ? s->dropped : p.message);
    gone->session.context = (context){0};
    destroy(gone);
    return kept;
}

bool command_view(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    a->run.settings.window = true;
    open_view *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    s->config = a->run;
    json_t *saved = json_array();
    bool ok = view_open(
        s, &(viewer_def){.folder = a->run.out ? a->run.out : ".", .interrupt = &call->interrupt, .saved = saved}, p);
    interrupt_defer(&call->interrupt);
    while (ok && (ok = viewer_run(&s->viewer, p)) && !s->viewer.quitting)
        s = open_dropped(s, &a->run);
    json_t *state = ok && a->json ? viewer_describe(&s->viewer) : NULL;
    json_object_set_new(state, "scene", json_path(s->config.settings.scene));
    json_object_set_new(state, "model", json_path(s->config.settings.model));
    destroy(s);
    json_decref(saved);
    return ok && (!a->json || print_json(state, p));
}
