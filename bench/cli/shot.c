#include <stdlib.h>

#include "cli/commands.h"
#include "cli/session.h"
#include "stage/tally.h"

static bool check_request(const arguments *a, problem *p) {
    if (a->frame >= a->frames)
        return FAIL(p, STATUS_BAD_INPUT, "--frame must be from 0 to %u, since a lap has %u frames, not %u",
                    a->frames - 1, a->frames, a->frame);
    return arguments_check_output(a, ".png", p);
}

static bool take_shot(stage *s, invocation *call, problem *p) {
    const arguments *a = &call->arguments;
    if (!stage_rewind(s, p) || !stage_seek(s, a->frame, p))
        return false;
    stage_draw(s);
    image picture = {0};
    interrupt_defer(&call->interrupt);
    bool ok = renderer_read(s->def.renderer, &picture, p) && image_save_png(a->output, &picture, p);
    image_destroy(&picture);
    if (!ok)
        return false;
    if (a->json)
        return print_json(json_pack("{so ss sI sI sI sI sI sI}", "file", json_path(a->output), "method",
                                    s->def.spec->text, "frame", (json_int_t)a->frame, "width", (json_int_t)a->size[0],
                                    "height", (json_int_t)a->size[1], "triangles", (json_int_t)stage_triangles(s),
                                    "shadow_triangles", (json_int_t)stage_shadow_triangles(s), "draws",
                                    (json_int_t)s->list.draw_count),
                          p);
    printf("%s: frame %u under %s, %s triangles\n", text_printable(a->output).text, a->frame, s->def.spec->text,
           text_count((double)stage_triangles(s)).text);
    return true;
}

bool command_shot(invocation *call, problem *p) {
    arguments *a = &call->arguments;
    session *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_MEMORY(p);
    bool ok = session_read(s, a, p) && check_request(a, p) && session_open(s, a, p) && session_build(s, a, p) &&
              take_shot(&s->stages[0], call, p);
    session_destroy(s);
    free(s);
    return ok;
}
